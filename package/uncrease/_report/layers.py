"""What the page's script shows of each unit: its colour and value in every view, and its rows."""

import json
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import NDArray

from uncrease._report.survey import MOST_CARRIED, Survey, cell_texts, short
from uncrease.plot._keys import Key, class_key, key_for, number_key
from uncrease_ref import Indices

MOST_ROWS = 50  # listed for a unit
ROW_BYTES = 3_000_000  # for all listed rows


def as_hex(colours: Any) -> list[str]:
    return [bytes(colour).hex() for colour in np.rint(255 * colours[:, :3]).astype(np.uint8)]


def layer(name: str, values: NDArray[Any], key: Key) -> dict[str, Any]:
    texts, codes = np.unique([short(value) for value in values.tolist()], return_inverse=True)
    view: dict[str, Any] = {
        "name": short(name),
        "colours": as_hex(key.colours),
        "texts": texts.tolist(),
    }
    view |= {"codes": codes.tolist(), "classes": [(short(n), c) for n, c in key.classes]}
    if key.scale is not None:
        ends = key.scale.norm.vmin, key.scale.norm.vmax
        ramp = [to_hex(key.scale.cmap(share)) for share in np.linspace(0, 1, 9)]
        view |= {"ramp": ramp, "ends": [short(end) for end in map(float, ends)]}  # type: ignore[arg-type]
    return view


def cluster_key(survey: Survey) -> Key:
    return class_key(survey.groups)


def map_layers(survey: Survey) -> list[dict[str, Any]]:
    model, ridges = survey.model, survey.model.som_.u_matrix().ravel()
    layers = [
        layer(survey.group, survey.groups, cluster_key(survey)),
        layer("rows", survey.hits, number_key(survey.hits, "Blues")),
        layer("distance to neighbours", ridges, number_key(ridges, "bone_r")),
    ]
    if (labels := model.unit_labels_) is not None:
        layers.insert(0, layer(survey.label or "label", labels, class_key(labels)))
    return layers


def column_layers(survey: Survey) -> list[dict[str, Any]]:
    profiles, layers = survey.model._profiles(), []
    categories = {column.name for column in survey.coded.columns if column.levels}
    for name in survey.shown:
        values = profiles[name]
        layers.append(layer(name, values, (class_key if name in categories else key_for)(values)))
    return layers


def naming_columns(survey: Survey) -> list[str]:
    """Give the label, and a few carried columns by which to know a row: ids first."""
    kinds = survey.model.columns_
    carried = [
        name for name in survey.frame if kinds.get(name) in (None, "id", "ignored", "text", "date")
    ]
    carried.sort(key=lambda name: kinds.get(name) != "id")
    return carried[:MOST_CARRIED] + ([survey.label] if survey.label else [])


def listed(survey: Survey, rows: Indices, columns: list[str]) -> list[tuple[str, ...]]:
    """Give these rows as text, after their index."""
    frame = survey.frame.iloc[rows]
    cells = [frame.index.to_series(), *(frame[name] for name in columns)]
    return list(zip(*map(cell_texts, cells), strict=True))


def unit_rows(survey: Survey) -> dict[str, Any]:
    """List as many of each unit's first rows as the page has room for."""
    units, columns = survey.placed.units, naming_columns(survey) + survey.shown
    order = np.argsort(units, kind="stable")[np.count_nonzero(units < 0) :]
    ranks = np.arange(len(order)) - (survey.hits.cumsum() - survey.hits)[units[order]]
    rows: list[list[Any]] = [[] for _ in survey.hits]
    size = 0
    for rank in range(MOST_ROWS):
        chosen = order[ranks == rank]
        texts = listed(survey, chosen, columns)
        size += len(json.dumps(texts))
        if size > ROW_BYTES:
            break
        for row, cells in zip(chosen, texts, strict=True):
            rows[units[row]].append([*cells, f"{survey.placed.distances[row]:.3g}"])
    header = [str(survey.frame.index.name or "index"), *columns, "distance"]
    return {"header": list(map(short, header)), "rows": rows, "most": max(map(len, rows))}

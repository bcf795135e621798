"""What the page's script shows of each unit: its colour and value in every view, and its rows."""

import json
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import NDArray

from uncrease._tables.columns import CategoryColumn
from uncrease._tables.placing import unit_cells
from uncrease._tables.report.survey import MOST_CARRIED, Survey, cell_texts, short, shown
from uncrease.plot._keys import Key, class_key, number_key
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
    columns = {column.name: column for column in survey.coded.columns}
    cells, layers = unit_cells(survey.model.encoder_.learnt_, survey.model.som_), []
    for name in survey.planes:
        column, own = columns[name], cells[name]
        texts = np.array([shown(column, cell) for cell in own.tolist()], object)
        if isinstance(column, CategoryColumn):
            layers.append(layer(name, texts, class_key(texts)))
        else:
            ends = [texts[own.argmin()], texts[own.argmax()]]
            layers.append(layer(name, texts, number_key(own)) | {"ends": ends})
    return layers


def naming_columns(survey: Survey) -> list[str]:
    """Return the label, and a few carried columns that identify a row: ids first.

    A column that was ignored, or that the fit did not see, is never shown.
    """
    kinds = survey.model.columns_
    carried = [name for name in survey.table.columns if kinds.get(name) in ("id", "text", "date")]
    carried.sort(key=lambda name: kinds[name] != "id")
    return carried[:MOST_CARRIED] + ([survey.label] if survey.label else [])


def listed(survey: Survey, rows: Indices, columns: list[str]) -> list[tuple[str, ...]]:
    """Return these rows as text, after their index."""
    if not len(rows):
        return []
    cells = [survey.table.names_of_rows(rows)[1]]
    cells += [survey.table.columns[name].series[rows].to_list() for name in columns]
    return list(zip(*map(cell_texts, cells), strict=True))


def unit_rows(survey: Survey) -> dict[str, Any]:
    """List as many of each unit's first rows as the page has room for."""
    units, columns = survey.placed.units, naming_columns(survey) + survey.planes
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
    header = [survey.table.names_of_rows(order[:0])[0], *columns, "distance"]
    return {"header": list(map(short, header)), "rows": rows, "most": max(map(len, rows))}

"""What sets a group of rows apart from all the others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from uncrease._io.text import whole_name
from uncrease._pages.shared.chance import FALSE_ALARMS, p_of_score, p_of_shares
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.map.formatting import percent, resting_on, written, written_apart
from uncrease._tables.map.group_sums import CELLS, FEATURES, SQUARES, averages, counts_of
from uncrease._tables.map.profiled_columns import rated_level
from uncrease_ref import Floats

LEAST_EFFECT = 0.2  # in standard deviations; by Cohen's rule, less is negligible
LEAST_KNOWN = 0.5  # A column that most of a group's rows lack says nothing of the group.


class Contrast(NamedTuple):
    """One column in each group, and in all the rows outside that group."""

    column: Column
    effects: Floats  # 0 where the column is no trait
    places: list[int]  # of the level or of the mean, in the tallies
    means: Floats  # inside and outside, for each group
    counts: Floats  # of the cells that they rest on


def contrast(column: Column, tallies: Floats, sizes: Floats, least: int, level: float) -> Contrast:
    """Find the strongest difference whose p-value is below `level`.

    Each level of a category is measured by its own variance, and a number on its encoded feature.
    """
    total = tallies.sum(0)
    both = np.vstack([tallies, total - tallies])
    counts = counts_of(column, both).reshape(2, -1)
    means = np.nan_to_num(averages(column, both)).reshape(2, len(tallies), -1)
    excess, [whole] = means[0] - means[1], np.nan_to_num(averages(column, total[None]))
    if isinstance(column, CategoryColumn):
        effects = excess / np.sqrt(np.maximum(whole * (1 - whole), 1e-12))
        p = p_of_shares(tallies, counts[0, :, None], total - tallies, counts[1, :, None])
        effects[p > level] = 0
        rated = rated_level(column)
        places = effects.argmax(1).tolist() if rated is None else [rated] * len(tallies)
        effects = effects.max(1)
    else:
        variance = whole[SQUARES] - whole[FEATURES] ** 2
        effects = np.abs(excess[:, FEATURES]) / np.sqrt(variance if variance > 1e-12 else np.inf)
        p = p_of_score(effects / np.sqrt((1 / np.maximum(counts, 1)).sum(0)))
        # The text gives true means, in which a few extreme cells may contradict the rest.
        effects[(p > level) | ((excess[:, FEATURES] > 0) != (excess[:, CELLS] > 0))] = 0
        places = [CELLS] * len(tallies)
    rests_on_enough = (counts.min(0) >= least) & (counts[0] >= LEAST_KNOWN * sizes)
    effects *= rests_on_enough & (effects >= LEAST_EFFECT)
    return Contrast(column, effects, places, means, counts)


def trait_text(found: Contrast, group: int, sizes: Floats) -> str:
    column, at = found.column, found.places[group]
    inside, outside = found.means[:, group, at].tolist()
    rows = sizes[group], sizes.sum() - sizes[group]
    own, other = map(resting_on, found.counts[:, group], rows)
    if isinstance(column, CategoryColumn):
        level = written(column, at)
        subject = f"is {level}" if level[:1].isdigit() else level  # or "1 in 14%" would puzzle
        return f"{subject} in {percent(inside)}{own}, against {percent(outside)}{other}"
    side, (ours, theirs) = (
        "high" if inside > outside else "low",
        written_apart(column, inside, outside),
    )
    return f"{side}: {ours}{own}, against {theirs}{other}"


def strongest_traits(
    columns: Sequence[tuple[Column, Floats]], sizes: Floats, least: int, most: int
) -> list[list[Contrast]]:
    """List each group's traits from the strongest. `sizes` counts its rows.

    Of several columns with the very same figures, which say one thing, only the first is listed.
    """
    tests = len(sizes) * sum(len(getattr(column, "levels", [0])) for column, _ in columns)
    found = [contrast(*own, sizes, least, FALSE_ALARMS / tests) for own in columns]

    def of_group(group: int) -> list[Contrast]:
        distinct: dict[bytes, Contrast] = {}
        for own in sorted(found, key=lambda own: -own.effects[group]):
            if own.effects[group] and len(distinct) < most:
                distinct.setdefault(own.means[:, group, own.places[group]].tobytes(), own)
        return list(distinct.values())

    return list(map(of_group, range(len(sizes))))


def trait_texts(found: list[list[Contrast]], sizes: Floats) -> list[list[tuple[str, str]]]:
    return [
        [(whole_name(own.column.name), trait_text(own, group, sizes)) for own in traits]
        for group, traits in enumerate(found)
    ]

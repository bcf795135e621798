"""What sets a group of rows apart from all the others."""

from typing import NamedTuple

import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.map.formatting import percent, short, shown
from uncrease._tables.map.group_sums import CELLS, FEATURES, SQUARES, averages, counts_of
from uncrease_ref import Floats

LEAST_EFFECT = 0.2  # in standard deviations; by Cohen's rule, less is negligible
LEAST_ERRORS = 3  # A difference of this many standard errors is seldom chance.


class Trait(NamedTuple):
    effect: float
    column: str
    text: str


def trait(column: Column, tallies: Floats, group: int, least: int) -> Trait | None:
    """The text gives true means. The effect is measured on the encoded feature."""
    both = np.array([tallies[group], np.delete(tallies, group, 0).sum(0)])
    sizes = counts_of(column, both)
    if sizes.min() < least:
        return None
    (inside, outside), [whole] = averages(column, both), averages(column, both.sum(0)[None])
    if isinstance(column, CategoryColumn):
        at, variance = int((inside - outside).argmax()), (1 - whole @ whole) / 2
        text = f"{shown(column, at)} in {percent(inside[at])}, against {percent(outside[at])}"
    else:
        at, variance = FEATURES, whole[SQUARES] - whole[FEATURES] ** 2
        if (inside[at] > outside[at]) != (inside[CELLS] > outside[CELLS]):
            return None  # a few extreme cells contradict the rest
        side = "high" if inside[at] > outside[at] else "low"
        text = f"{side}: {shown(column, inside[CELLS])}, against {shown(column, outside[CELLS])}"
    effect = abs(inside[at] - outside[at]) / np.sqrt(variance) if variance > 1e-12 else 0.0
    is_clear = effect >= max(LEAST_EFFECT, LEAST_ERRORS * np.sqrt((1 / sizes).sum()))
    return Trait(float(effect), short(column.name), text) if is_clear else None


def traits(columns: list[tuple[Column, Floats]], group: int, least: int) -> list[tuple[str, str]]:
    """Return the name and the text of each trait, the strongest first."""
    found = filter(None, (trait(column, tallies, group, least) for column, tallies in columns))
    return [own[1:] for own in sorted(found, reverse=True)]


def summary(column: Column, tallies: Floats, group: int, least: int) -> list[str]:
    """Give a group's mean, or the shares of its three commonest levels."""
    own = averages(column, tallies, least)[group]
    if np.isnan(own).any():
        return []
    if not isinstance(column, CategoryColumn):
        return [shown(column, own[CELLS])]
    leaders = np.sort(np.argsort(-own, kind="stable")[:3]).tolist()
    return [f"{shown(column, at)} {percent(own[at])}" for at in leaders if own[at]]

"""How far each cluster's figures are from those of all rows, as a heat map shows it."""

from typing import NamedTuple

import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.map.group_sums import CELLS, FEATURES, SQUARES, averages, counts_of
from uncrease._tables.map.profile import PROFILED_LEVELS, Figure
from uncrease._tables.map.profiled_columns import rated_level
from uncrease_ref import Floats

STRONGEST = 1.5  # standard deviations, at which the colours end


class Heat(NamedTuple):
    figure: Figure  # in each cluster, and last in all rows
    excess: Floats  # of each cluster, in standard deviations; NaN if it has too few cells


def heat_of(column: Column, tallies: Floats, least: int) -> list[Heat]:
    """Give a line for a number, for a flag's rate, or for each common level of a category."""
    tallies = np.vstack([tallies, tallies.sum(0)])
    means, counts = averages(column, tallies, least), counts_of(column, tallies)

    def line(name: str, shown: int, measured: int, mean_square: float) -> Heat:
        own, whole = means[:-1, measured], means[-1, measured]
        variance = mean_square - whole * whole
        excess = (own - whole) / np.sqrt(variance if variance > 1e-12 else np.inf)
        return Heat(Figure(name, column, means[:, shown], counts), excess)

    if not isinstance(column, CategoryColumn):
        return [line(column.name, CELLS, FEATURES, means[-1, SQUARES])]
    count, rated = len(column.levels), rated_level(column)
    # Of two levels, the rarer one says it all.
    places = range(count == 2, min(count, PROFILED_LEVELS)) if rated is None else [rated]
    return [line(column.feature_names[at], at, at, means[-1, at]) for at in places]


def hottest(
    columns: list[tuple[Column, Floats]], sizes: Floats, least: int, most: int
) -> list[Heat]:
    """Choose the lines that differ most among the clusters, and order them by where they peak.

    Each cluster first gets the line in which it stands out most. A line that repeats another is
    left out.
    """
    lines = [line for own in columns for line in heat_of(*own, least)]
    excess = np.nan_to_num([line.excess for line in lines]).reshape(len(lines), len(sizes))
    order = np.argsort(-(excess * excess * sizes).sum(1), kind="stable").tolist()
    order = [*np.abs(excess).argmax(0).tolist(), *order] if lines else []
    distinct: dict[bytes, int] = {}
    for at in order:
        distinct.setdefault((excess[at].round(9) + 0.0).tobytes(), at)
    chosen = list(distinct.values())[:most]
    return [
        lines[at] for at in sorted(chosen, key=lambda at: (excess[at].argmax(), -excess[at].max()))
    ]

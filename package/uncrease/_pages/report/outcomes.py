"""An outcome, which is the label or the compared column, and the columns that go with it."""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from uncrease._io.text import whole_name
from uncrease._pages.report.groupings import Grouping, class_tallies, explained_share, grouping_of
from uncrease._pages.report.survey import Survey
from uncrease._pages.shared.chance import FALSE_ALARMS, p_of_shares, p_of_sums
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.map.formatting import percent, written
from uncrease._tables.map.profiled_columns import label_level
from uncrease_ref import Floats, Indices

RANGES = 5  # of a number, as a reader can take them in
# A column that explains this much of the outcome may have been recorded after it, or computed from
# it. Finer ranges show that for a number.
GIVES_AWAY, FINE_RANGES = 0.9, 32
MOST_DRIVERS, MOST_LEVELS = 12, 6
LEAST_GROUP = 5  # rows; the outcome of fewer is never called clear


class Level(NamedTuple):
    """The outcome in one group of rows."""

    place: int
    label: str
    rows: int
    value: float
    text: str
    side: int  # 1 or -1 if the value is clearly above or below that of the other rows
    bar: float  # the value, as a share of the longest bar


class Driver(NamedTuple):
    name: str
    explained: float
    levels: list[Level]
    n_more: int  # levels that are not listed


class Outcome:
    """It is a mean, the rate of one of two levels, or else the shares of several."""

    def __init__(self, column: Column, cells: Floats, placed: Indices, least: int) -> None:
        self.column, self.least, self.rows = column, least, placed[~np.isnan(cells[placed])]
        self.cells, self.level = cells[self.rows], label_level(column)
        self.name = whole_name(column.name)
        self.width = len(column.levels) if isinstance(column, CategoryColumn) else 0
        if self.width:
            self.classes = self.cells.astype(np.int64)
            if self.level is not None:
                self.name += f" = {written(column, self.level)}"
        else:
            self.scores = rankdata(self.cells) - (len(self.cells) + 1) / 2
            unit = self.cells / (np.abs(self.cells).max(initial=0) or 1)
            self.centred = unit - unit.sum() / max(len(unit), 1)

    @property
    def is_one_figure(self) -> bool:
        return not self.width or self.level is not None

    def tallies(self, groups: Grouping) -> Floats:
        codes, count = groups.codes[self.rows], len(groups.labels)
        if self.width:
            return class_tallies(codes, count, self.classes, self.width)
        return np.column_stack([np.bincount(codes, own, count) for own in (None, self.centred)])

    def explained(self, groups: Grouping) -> float:
        squares = len(self.rows) if self.width else np.square(self.centred).sum()
        return explained_share(self.tallies(groups), squares)

    def write(self, value: float, level: int) -> str:
        if not self.width:
            return written(self.column, value)
        return f"{written(self.column, level)}: " * (self.level is None) + percent(value)

    def overall(self) -> str:
        if not self.is_one_figure or len(self.rows) < self.least:
            return ""
        return self.write(
            float(np.mean(self.classes == self.level if self.width else self.cells)), 0
        )

    def measure(self, groups: Grouping) -> tuple[Floats, Floats, Indices, Floats, Floats]:
        """Give each group's rows, value, class that stands out, excess and p-value."""
        tallies, count = self.tallies(groups), len(groups.labels)
        sizes, total = tallies[:, 0], len(self.rows)
        if not self.width:
            codes = groups.codes[self.rows]
            means = np.bincount(codes, self.cells, count) / np.maximum(sizes, 1)
            ranks = np.bincount(codes, self.scores, count).astype(np.float64)
            # A few extreme cells may move a mean against the ranks.
            p = np.where(ranks * tallies[:, 1] > 0, p_of_sums(ranks, sizes, self.scores), 1.0)
            return sizes, means, np.zeros(count, np.int64), ranks, p
        counts, own = tallies[:, 1:], sizes[:, None]
        excess = counts - own * counts.sum(0) / total
        tops = excess.argmax(1) if self.level is None else np.full(count, self.level)
        some = counts[range(count), tops]
        p = p_of_shares(some, sizes, counts.sum(0)[tops] - some, total - sizes)
        return sizes, some / np.maximum(sizes, 1), tops, excess[range(count), tops], p

    def driver(self, groups: Grouping, tests: int, most: int = MOST_LEVELS) -> Driver | None:
        """Return None unless a group differs by more than chance, among so many groups in all."""
        sizes, values, tops, excess, p = self.measure(groups)
        is_clear = p <= FALSE_ALARMS / tests / (1 if self.is_one_figure else self.width)
        is_clear &= np.minimum(sizes, sizes.sum() - sizes) >= max(LEAST_GROUP, self.least)
        if not is_clear.any():
            return None
        sides = np.sign(excess).astype(np.int64) * is_clear
        usable = np.flatnonzero(sizes >= self.least)
        listed = np.sort(usable[np.lexsort((p[usable], ~is_clear[usable]))[:most]])
        low, high = (0, 1) if self.width else (min(values[listed].min(), 0), values[listed].max())
        bars = (values - low) / ((high - low) or 1)
        levels = [
            Level(
                at,
                groups.labels[at],
                int(sizes[at]),
                values[at],
                self.write(values[at], tops[at]),
                int(sides[at]),
                bars[at],
            )
            for at in listed.tolist()
        ]
        more = len(usable) - len(listed)
        return Driver(whole_name(groups.name), self.explained(groups), levels, more)


class Explanation(NamedTuple):
    outcome: Outcome
    segments: Driver | None
    drivers: list[Driver]  # from the strongest
    n_more: int
    n_tested: int
    giveaways: list[str]


def presence_of(survey: Survey) -> list[Grouping]:
    """Divide the rows by whether they have a date or a text, as only those who left may."""
    kinds = survey.model.columns_
    return [
        Grouping(name, ["(given)", "(missing)"], (cells.text == "").to_numpy().astype(np.int64))
        for name, cells in survey.table.columns.items()
        if kinds.get(name) in ("date", "text") and (cells.text == "").any()
    ]


def explain(survey: Survey, column: Column, cells: Floats) -> Explanation:
    outcome = Outcome(column, cells, np.flatnonzero(survey.units >= 0), survey.least)
    others = [own for own in zip(*survey.candidates, strict=True) if own[0].name != column.name]
    if len(outcome.rows) < 2 * LEAST_GROUP:
        return Explanation(outcome, None, [], 0, len(others), [])
    groupings = [grouping_of(*own, RANGES) for own in others]
    groupings += [own for own in presence_of(survey) if own.name != column.name]
    count = survey.counts[survey.fitted]
    segments = Grouping("", [""] * count, survey.clusters[survey.fitted])
    tests = sum(len(own.labels) for own in groupings) + count
    found = [
        (at, driver) for at, own in enumerate(groupings) if (driver := outcome.driver(own, tests))
    ]
    found.sort(key=lambda pair: -pair[1].explained)
    finer = (
        (driver.name, grouping_of(*others[at], FINE_RANGES) if at < len(others) else groupings[at])
        for at, driver in found[:MOST_DRIVERS]
    )
    return Explanation(
        outcome,
        outcome.driver(segments, tests, count),
        [driver for _, driver in found[:MOST_DRIVERS]],
        max(len(found) - MOST_DRIVERS, 0),
        len(groupings),
        [name for name, groups in finer if outcome.explained(groups) >= GIVES_AWAY],
    )

"""Says how the columns and the label of new rows differ from the fitted ones."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from uncrease._io.text import whole_name
from uncrease._pages.report.survey import Survey
from uncrease._pages.shared.chance import FALSE_ALARMS, p_of_shares
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.map.baseline import (
    BEYOND,
    KNOWN,
    LIMITS,
    MEAN,
    column_figures,
    count_unseen,
    level_figures,
    number_figures,
)
from uncrease._tables.map.formatting import percent, resting_on, shown, written, written_apart
from uncrease._tables.map.profiled_columns import label_level, rated_level, read_extra
from uncrease._tables.schema.declared import declared_by
from uncrease._tables.schema.levels import UNSEEN, match_levels
from uncrease_ref import Floats

MOST_CHANGES, MOST_COLUMNS = 4, 60  # that get a sentence at the top, and a line in the table
SIDES = "below", "above", "above"  # of a number's limits


class Pair(NamedTuple):
    """The figures of a column, as a `Baseline` has them."""

    column: Column
    figures: Floats  # in the new rows, and in the fitted ones
    is_label: bool = False

    def shares(self, rows: Floats) -> tuple[Floats, Floats]:
        """Return the counts to compare, and what each is a share of. Missing values come first."""
        if isinstance(self.column, CategoryColumn):
            counts, known = self.figures, self.figures.sum(1)
        else:
            counts, known = self.figures[:, BEYOND], self.figures[:, KNOWN]
        wholes = np.column_stack([rows, known[:, None].repeat(counts.shape[1], 1)])
        return np.column_stack([rows - known, counts]), wholes


class Drift(NamedTuple):
    """A line of the table. Each pair has the fitted rows' figure, and then the new rows'."""

    name: str
    measure: str
    figures: tuple[str, str]
    missing: tuple[str, str]
    size: float  # the largest clear change of a share, or 0
    told: list[str]


class Changes(NamedTuple):
    sentences: list[str]  # on the label first, and then on the largest changes
    n_more: int
    compares_label: bool
    table: list[Drift]  # the worst first
    n_columns: int


def label_pair(survey: Survey) -> Pair | None:
    """Read the label as the fit did. Return None if these rows lack it, or have another type."""
    baseline, declared = survey.model._baseline_, declared_by(survey.model.encoder_)
    if baseline.label is None or not survey.labels:
        return None
    cells = survey.table.columns[survey.labels[0]]
    if levels := baseline.label_levels:
        places = match_levels(cells, levels, declared)
        new = level_figures(
            places[places >= 0].astype(float), len(levels), int((places == UNSEEN).sum())
        )
        return Pair(CategoryColumn(cells.name, levels, 1.0), np.array([new, baseline.label]), True)
    column, values = read_extra(survey.table, cells, declared, is_label=True)
    if isinstance(column, CategoryColumn):
        return None
    [new] = number_figures(values[None], baseline.label[None, LIMITS])
    return Pair(column, np.array([new, baseline.label]), True)


def statement(pair: Pair, at: int) -> str:
    """Say what holds for the rows that one of a column's counts is of."""
    column = pair.column
    if at == 0:
        return "is missing"
    if not isinstance(column, CategoryColumn):
        return f"is {SIDES[at - 1]} {shown(column, pair.figures[1, LIMITS][at - 1])}"
    if at <= len(column.levels):
        return f"is {written(column, at - 1)}"
    return "has a new or rare level" if pair.figures[1, -1] else "has a new level"


def sentence(pair: Pair, at: int, rows: Floats) -> str:
    counts, wholes = (own[:, at] for own in pair.shares(rows))
    shares, column = (counts / wholes).tolist(), pair.column
    new, old = map(percent, shares)
    if new == old:
        new, old = map("{:.3%}".format, shares)
    own, other = map(resting_on, wholes, rows)
    subject = f"{whole_name(column.name)} {statement(pair, at)}"
    text = f"{subject} in {new} of these rows{own}, against {old} of the fitted rows{other}."
    if at == 0 or isinstance(column, CategoryColumn) or column.form == "ordered":
        return text
    new, old = written_apart(column, *pair.figures[:, MEAN].tolist())
    return f"{text} Its mean is {new}, against {old}."


def telling(pair: Pair, sizes: Floats, least: int) -> Iterator[tuple[float, int]]:
    """Yield the size and the place of a change in the missing values, and of one in the others."""
    if sizes[0]:
        yield sizes[0], 0
    column, sizes = pair.column, np.r_[0, sizes[1:]]
    if isinstance(column, CategoryColumn):
        sizes[1:-1] *= pair.figures[:, :-1].max(0) >= least  # a rare level is not named
        # One of two levels says it all: a flag's rate, or else the share of the rarer one.
        at = 1 + (label_level(column) or 0)
        if len(column.levels) == 2 and sizes[at] and not sizes[-1]:
            yield sizes[at], at
            return
    if sizes.any():
        yield sizes.max(), len(sizes) - 1 - int(sizes[::-1].argmax())


def drift_of(pair: Pair, rows: Floats, found: list[tuple[float, int]], least: int) -> Drift:
    """Give a number's means, or the shares of the level that has changed most."""
    column, (counts, wholes) = pair.column, pair.shares(rows)
    shares, known = counts / np.maximum(wholes, 1), wholes[:, 1]
    if isinstance(column, CategoryColumn):
        moves = np.abs(shares[0] - shares[1])[1:-1] + 1e-9 * (shares[1, 1:-1] < 0.5)
        is_named = counts[:, 1:-1].max(0) >= least
        at = (
            int(np.where(is_named, moves, -1).argmax())
            if (rated := rated_level(column)) is None
            else rated
        )
        measure, texts = f"share of {written(column, at)}", list(map(percent, shares[:, 1 + at]))
        if not is_named[at]:
            measure, texts = "", ["", ""]
    else:
        measure = "mean"
        texts = list(written_apart(column, *np.nan_to_num(pair.figures[:, MEAN]).tolist()))
    new, old = (
        "" if count < least or not text else text + resting_on(count, size) * bool(2 * count < size)
        for text, count, size in zip(texts, known, rows, strict=True)
    )
    return Drift(
        whole_name(column.name) + " (the label)" * pair.is_label,
        measure,
        (old, new),
        (percent(shares[1, 0]), percent(shares[0, 0])),
        max((size for size, _ in found), default=0.0),
        [
            f"{statement(pair, at).removeprefix('is ')}: "
            + " → ".join(map(percent, shares[::-1, at]))
            for _, at in found
        ],
    )


def find_changes(survey: Survey) -> Changes | None:
    """Test every count, allowing for their number. Return None if the model has no baseline."""
    model, coded = survey.model, survey.coded
    if (baseline := model._baseline_) is None:
        return None
    fitted, label = baseline.by_column(coded.columns), label_pair(survey)
    new = column_figures(coded, count_unseen(model.encoder_, survey.table), fitted)
    rows = np.array([len(survey.units), baseline.rows], np.float64)
    pairs = [Pair(c, np.array(own)) for c, *own in zip(coded.columns, new, fitted, strict=True)]
    pairs += [label] if label else []
    if rows[0] == rows[1] and all(a.tobytes() == b.tobytes() for _, (a, b), _ in pairs):
        return Changes([], 0, label is not None, [], 0)  # the fitted rows need no test
    parts = [pair.shares(rows) for pair in pairs]
    counts, wholes = map(np.hstack, zip(*parts, strict=True))
    p = p_of_shares(counts[0], wholes[0], counts[1], wholes[1])
    is_clear = (p <= FALSE_ALARMS / len(p)) & (wholes.min(0) >= survey.least)
    sizes = np.abs(np.subtract(*counts / np.maximum(wholes, 1))) * is_clear
    ends = np.cumsum([own.shape[1] for own, _ in parts])
    told = [
        (pair, list(telling(pair, own, survey.least)) if own.any() else [])
        for pair, own in zip(pairs, np.split(sizes, ends[:-1]), strict=True)
    ]
    told.sort(key=lambda own: (-max(own[1], default=(0,))[0], not own[0].is_label))
    found = [(pair, size, at) for pair, own in told for size, at in own]
    found.sort(key=lambda own: (not own[0].is_label, -own[1]))
    sentences = [sentence(pair, at, rows) for pair, _, at in found[:MOST_CHANGES]]
    listed = [own for at, own in enumerate(told) if at < MOST_COLUMNS or own[0].is_label]
    table = [drift_of(pair, rows, own, survey.least) for pair, own in listed]
    return Changes(sentences, len(found) - len(sentences), label is not None, table, len(pairs))

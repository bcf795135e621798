"""Finds columns that nearly repeat each other, and so count twice in the map."""

from itertools import combinations

import numpy as np
from scipy.stats import rankdata

from uncrease._io.text import whole_name
from uncrease._pages.report.groupings import Grouping, class_tallies, explained_share, grouping_of
from uncrease._pages.report.survey import Survey
from uncrease._tables.encoder.columns import NumberColumn
from uncrease_ref import Floats

NEARLY = 0.95  # a rank correlation, or the share of each column that the other explains
LEAST_ROWS = 20  # with fewer, so strong a likeness may be chance
SAMPLE = 2000  # rows, on which the pairs are screened
RANGES = 100  # of a number that may be a code for a category
MOST_NOTES = 8


def rank_correlation(first: Floats, second: Floats) -> float:
    both = ~np.isnan(first + second)
    ranks = rankdata([first[both], second[both]], axis=1) - (both.sum() + 1) / 2
    lengths = np.sqrt(np.square(ranks).sum(1)).prod()
    return float(ranks.prod(0).sum() / lengths) if lengths and both.sum() >= LEAST_ROWS else 0.0


def tells(first: Grouping, second: Grouping) -> bool:
    """Tell whether the first column gives the second, in the rows that have both."""
    count, width = len(first.labels) - 1, len(second.labels) - 1
    both = (first.codes < count) & (second.codes < width)
    tallies = class_tallies(first.codes[both], count, second.codes[both], width)
    is_repeated = tallies[:, 0].sum() >= max(LEAST_ROWS, 2 * np.count_nonzero(tallies[:, 0]))
    return bool(is_repeated and explained_share(tallies, both.sum()) >= NEARLY)


def repeated_columns(survey: Survey) -> list[str]:
    """Give a sentence for each column that repeats an earlier one."""
    step, notes = 1 + len(survey.units) // SAMPLE, dict[str, str]()
    columns = [
        (column, cells, grouping_of(column, cells[::step], RANGES))
        for column, cells in zip(*survey.profiles.columns, strict=True)
        if column.name not in survey.labels and not np.isnan(cells[::step]).all()
    ]
    for (a, first, of_a), (b, second, of_b) in combinations(columns, 2):
        if b.name in notes or len(notes) == MOST_NOTES:
            continue
        pair = f"{whole_name(b.name)} nearly repeats {whole_name(a.name)}"
        if not (isinstance(a, NumberColumn) and isinstance(b, NumberColumn)):
            if tells(of_a, of_b) and tells(of_b, of_a):
                notes[b.name] = f"{pair}: the one almost always tells the other."
        elif all(
            abs(correlation := rank_correlation(first[::own], second[::own])) >= least
            for own, least in ((step, NEARLY - 0.02), (1, NEARLY))
        ):
            notes[b.name] = f"{pair}: their rank correlation is {correlation:.2f}."
    return list(notes.values())

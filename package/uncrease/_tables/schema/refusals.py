"""The errors for cells that cannot be read, with the options that help."""

from collections.abc import Sequence

from uncrease._io.text import shortened
from uncrease._tables.schema.cells import Cells
from uncrease._tables.schema.frames import Table
from uncrease_ref import Indices

# One error describes this many columns, and offers an option that lists this many.
MOST_PROBLEMS, MOST_NAMES = 8, 50


class BadCell(ValueError):
    """Some cells of a column of numbers or vectors cannot be read as such."""

    def __init__(self, table: Table, cells: Cells, rows: Indices, problem: str) -> None:
        self.cells, self.rows, first = cells, rows, int(rows[0])
        super().__init__(
            f"{table.place(first, cells.name)}: {shortened(cells.word(first))!r} {problem}"
        )

    def words(self) -> list[str]:
        """Return the distinct cells that cannot be read, in the order of their first rows."""
        return list(dict.fromkeys(self.cells.text[self.rows].to_list()))


class OtherDecimalMark(BadCell):
    """The first cell that cannot be read is a number with the other decimal mark."""

    def with_advice(self, advice: str) -> "OtherDecimalMark":
        self.args = (f"{self}. {advice}",)
        return self


def describe_problems(problems: Sequence[object]) -> str:
    """Put the first few problems, each of one column, into one sentence."""
    shown = "; ".join(map(str, problems[:MOST_PROBLEMS]))
    more = len(problems) - MOST_PROBLEMS
    return f"{shown}; and {more:,} more columns" if more > 0 else shown


def bad_column_names(problems: list[BadCell]) -> list[str]:
    return [problem.cells.name for problem in problems[:MOST_NAMES]]


def refusal(table: Table, problems: list[BadCell]) -> ValueError:
    """Build one error that names each column's first bad cell, and the options that help.

    Each option is offered only if it would settle all the problems.
    """
    names, ways = bad_column_names(problems), []
    if all(problem.cells.storage != "vector" for problem in problems):
        words = list(dict.fromkeys(word for problem in problems for word in problem.words()))
        if len(words) <= MOST_PROBLEMS:
            ways.append(f"{table.option('na_values', words)} if that marks a missing value")
        ways.append(f"{table.option('categories', names)} to learn from it as words")
    ways.append(f"{table.option('ignore', names)} to leave the column out")
    return ValueError(f"{describe_problems(problems)}. Correct it, or pass {', or '.join(ways)}")

"""Which of a table's columns a command learns from, and which it carries to its output."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from uncrease._tables.kinds import LEARNT, kind_of
from uncrease._tables.words import CODE, ID_NAME, NUMBER_GAPS, is_number
from uncrease.cli.data import Data, say
from uncrease.cli.reading import checks
from uncrease.cli.reading.cells import as_text
from uncrease.cli.reading.numbers import looks_numeric, numbers
from uncrease.cli.reading.table import Table, read_table
from uncrease_ref import Floats

CARRY = "--id {0!r} to carry it through as text"
CARRY_OR_CATEGORY = CARRY + ", or --category {0!r} to learn from it as words"


@contextmanager
def opened(arguments: Namespace, known: list[str]) -> Iterator[Table]:
    try:
        table = read_table(arguments, known)
        if lines := table.skipped:
            listed = ", ".join(map(str, lines[:8])) + f" and {len(lines) - 8:,} more" * (
                len(lines) > 8
            )
            say(f"skipped as a title or a comment: line {listed}")
        yield table
    except (LookupError, ValueError, pa.ArrowException) as error:
        raise ValueError(f"{arguments.input}: {str(error).strip()}") from error


def words(table: Table, column: int) -> NDArray[Any]:
    cells: NDArray[Any] = as_text(table.cells.columns[column]).to_numpy()
    return cells


def is_code(table: Table, column: int) -> bool:
    cells = [row.cells[column] for row in table.head if row.cells[column]]
    return all(map(str.isdigit, cells)) and any(map(CODE.fullmatch, cells))


def is_id(table: Table, column: int) -> bool:
    """Go by the name, which the row names of pandas and R lack."""
    name, indexed = table.names[column], column == 0 or not table.separator
    return ID_NAME.fullmatch(name) is not None or (indexed and not name and any(table.names))


def leads_with_text(table: Table) -> bool:
    cells = [row.cells[0] for row in table.head if row.cells[0].lower() not in NUMBER_GAPS]
    lettered = sum(cell.lstrip('#"')[:1].isalpha() or cell[0] == "#" for cell in cells)
    return is_code(table, 0) or (2 * lettered > len(cells) and not any(map(is_number, cells)))


def checked_numbers(
    table: Table, columns: list[int], texts: list[int], decimal: str | None, gaps: bool, advice: str
) -> Floats:
    checks.check_widths(table, max([min(2, len(columns) + len(texts)) - 1, *columns]) + 1)
    for column in texts if table.separator else []:
        checks.check_quotes(table, column, len(columns) + len(texts) - 1 - column)
    values = numbers(table, columns, decimal, gaps, advice)
    for column in texts:
        checks.check_totals(table, column, values)
    return values


def read_numbers(arguments: Namespace, label: str | None, features: list[str], gaps: bool) -> Data:
    """Read rows of numbers: all that are no ids, or the `features` of a fitted model."""
    with opened(arguments, features) as table:
        used = checks.used_columns(table)
        labelled = [] if label is None else [table.find(label)]
        aside = {*table.find_all(arguments.id), *labelled, *[0] * leads_with_text(table)}
        if features and any(table.names):
            columns = [table.find(name, by_position=False) for name in features]
        else:
            columns = [c for c in used if c not in aside and not is_id(table, c)]
            features = [table.names[column] for column in columns]
        if not columns:
            raise ValueError("it has no column of numbers; if the columns run together, pass --sep")
        texts = sorted({*used} - {*columns})
        values = checked_numbers(table, columns, texts, arguments.decimal, gaps, CARRY)
        for column in labelled:
            checks.check_spellings(table, column)
        named = len(set(filter(None, features))) == len(columns)
        return Data(
            pd.DataFrame(values, columns=features, copy=False) if named else values,
            [(table.names[column] or "id", words(table, column)) for column in texts],
            words(table, labelled[0]) if labelled else None,
            table.cells.lines,
        )


def frame_names(table: Table, used: list[int]) -> dict[int, str]:
    taken = set(table.names)
    names = {
        c: table.names[c] or ("id" if is_id(table, c) and "id" not in taken else f"column {c + 1}")
        for c in used
    }
    if len(set(names.values())) < len(names):
        for name in filter(None, table.names):
            table.find(name)  # which refuses one that is repeated
    return names


def frame_of(
    table: Table, names: dict[int, str], numeric: list[int], decimal: str | None, advice: str
) -> pd.DataFrame:
    """Give numbers and words, with the lines for an index."""
    texts = sorted({*names} - {*numeric})
    values = checked_numbers(table, numeric, texts, decimal, True, advice)
    cells = dict(zip(numeric, values.T, strict=True)) | {c: words(table, c) for c in texts}
    lines = pd.Index(table.cells.lines, name="line")
    return pd.DataFrame({name: cells[column] for column, name in names.items()}, lines, copy=False)


def read_mixed(arguments: Namespace) -> tuple[pd.DataFrame, str | None, dict[str, Any]]:
    """Give a frame to map, its label's name, and the options of TableMap that name columns."""
    with opened(arguments, []) as table:
        names = frame_names(table, checks.used_columns(table))
        labelled = [] if arguments.label is None else [table.find(arguments.label)]
        ids, categories = table.find_all(arguments.id), table.find_all(arguments.category)
        categories += [c for c, name in names.items() if name in table.categorical]
        chosen = table.find_all(arguments.columns)
        if empty := {*labelled, *ids, *categories, *chosen} - {*names}:
            raise ValueError(f"column {min(empty) + 1} is empty")
        learnt = {*(chosen or [c for c in names if not is_id(table, c)]), *categories}
        learnt -= {*ids, *labelled}
        numeric = [
            c
            for c in sorted(learnt - {*categories})
            if looks_numeric(table, c) and not is_code(table, c)
        ]
        frame = frame_of(table, names, numeric, arguments.decimal, CARRY_OR_CATEGORY)
        for column in sorted({*labelled, *learnt} - {*numeric, *categories}):
            if column in labelled or kind_of(frame[names[column]].iloc[:5000], False) in LEARNT:
                advice = (
                    f"; spell them alike, or pass --category {names[column]!r} if they do differ"
                )
                checks.check_spellings(table, column, advice)
        options = {
            "columns": [names[column] for column in sorted(learnt)] if chosen else None,
            "ignore": [names[column] for column in ids],
        }
        frame = frame.astype({names[column]: "category" for column in categories})
        return frame, names[labelled[0]] if labelled else None, options


def read_as_fitted(arguments: Namespace, kinds: dict[str, str]) -> pd.DataFrame:
    """Give a frame whose learnt columns have the names and the kinds that a TableMap knows."""
    learnt = [name for name, kind in kinds.items() if kind in LEARNT]
    with opened(arguments, learnt) as table:
        names = frame_names(table, checks.used_columns(table))
        named = table._replace(names=[names.get(c, "") for c in range(len(table.names))])
        if not any(table.names) and len(names) == len(kinds):
            named = table._replace(names=[*kinds])
            names = dict(enumerate(kinds))
        found = {named.find(name, by_position=False): name for name in learnt}
        numeric = [column for column, name in found.items() if kinds[name] == "number"]
        return frame_of(table, names | found, numeric, arguments.decimal, "a file without it")

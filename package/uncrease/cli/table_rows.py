"""Which of a file's columns a command learns from, and which it carries to its output."""

from argparse import Namespace
from typing import Any

import numpy as np
import pandas as pd

import uncrease
from uncrease._tables.schema.kinds import ColumnOptions, Reading, read_schema
from uncrease._tables.schema.levels import refuse_near_spellings
from uncrease._tables.schema.notes import describe, notes_on
from uncrease._tables.schema.numbers import (
    BadCell,
    bad_column_names,
    declared_by,
    describe_problems,
    read_numbers,
)
from uncrease.cli.data import Data, say
from uncrease.cli.table_file import FileTable, opened
from uncrease_ref import Floats


def encoder_options(table: FileTable, arguments: Namespace, label: list[str]) -> dict[str, Any]:
    """Turn the command's options into those of TableEncoder."""
    weights: dict[str, float] = {}
    for item in arguments.weight:
        name, _, factor = item.rpartition("=")
        try:
            weight = float(factor)
        except ValueError:
            name = ""
        if not name:
            raise ValueError(f"--weight {item}: give COLUMN=NUMBER, such as income=2")
        weights |= dict.fromkeys(table.find_all([name]), weight)
    return {
        "columns": table.find_all(arguments.columns) or None,
        "ignore": table.find_all(arguments.id) + label,
        "categories": table.find_all(arguments.category),
        "weights": weights or None,
        "na_values": tuple(arguments.na_values),
        "compress": {"yes": True, "no": False}.get(arguments.compress, "auto"),
        "decimal": arguments.decimal,
        "sentinels": not arguments.keep_sentinels,
    }


def checked_schema(
    table: FileTable, arguments: Namespace, options: dict[str, Any], flat: bool = True
) -> dict[str, Reading]:
    """Infer the kinds of the columns, and refuse rows of totals.

    If the metric is not `flat`, the numbers are coordinates on a manifold, so none of them is
    taken for an id or a sentinel.
    """
    columns, ignore, categories = ({*(options[name] or ())} for name in ColumnOptions._fields[:3])
    chosen = ColumnOptions(columns or None, ignore, categories, options["sentinels"] and flat)
    readings = read_schema(table, declared_by(arguments), chosen)
    table.refuse_totals(readings)
    ids = [] if flat else [name for name, own in readings.items() if own.numbers is not None]
    return readings | {name: readings[name]._replace(kind="number") for name in ids}


def refuse_missing(table: FileTable, columns: dict[str, Floats], sentinels: dict[str, Any]) -> None:
    problems, keep = [], ""
    for name, values in columns.items():
        if np.isnan(values).any():
            row = int(np.isnan(values).argmax())
            word = table.columns[name].word(row)
            problem = f"{word[:40]!r} is not a number" if word else "the cell is empty"
            if sentinels.get(name) and any(map(str.isdigit, word)):
                problem, keep = f"{word} is a code for a missing value", ", or --keep-sentinels"
            problems.append(f"{table.place(row, name)}: {problem}")
    if problems:
        raise ValueError(
            f"{describe_problems(problems)}. Correct it, or pass --missing ignore"
            f" when fitting, to allow missing values{keep}"
        )


def as_numbers(table: FileTable, arguments: Namespace, names: list[str]) -> dict[str, Floats]:
    """Read columns that the schema takes for words, such as 01 and 02, for a model of numbers."""
    columns, problems = {}, list[BadCell]()
    for name in names:
        try:
            columns[name] = read_numbers(table, table.columns[name], declared_by(arguments))[0]
        except BadCell as problem:  # noqa: PERF203
            problems.append(problem)
    if problems:
        raise ValueError(
            f"{describe_problems(problems)}. Correct it, or pass"
            f" {table.option('ignore', bad_column_names(problems))} to carry"
            " it through as text. Only map, and embed in a flat metric, learn from categories"
        )
    return columns


def encoded_rows(table: FileTable, options: dict[str, Any]) -> tuple[Floats, Any, list[str]]:
    """Return the usable rows' features and indices, sorted by content, and the learnt columns."""
    encoder = uncrease.TableEncoder(**options).fit(table)
    table.refuse_repeated_names(names := [column.name for column in encoder.learnt_])
    say("the table is encoded so that each column weighs the same")
    for note in (describe(encoder.columns_), *encoder.notes_):
        say(note)
    coded = encoder.cells(table)
    rows = coded.in_order_of_content()
    return coded.features(rows), rows, names


def plain_rows(
    table: FileTable,
    arguments: Namespace,
    readings: dict[str, Reading],
    words: list[str],
    allow_missing: bool,
) -> dict[str, Floats]:
    """Return the columns of numbers as they are. `words` must be readable as numbers too."""
    found = {
        name: r.numbers for name, r in readings.items() if r.numbers is not None and r.kind != "id"
    }
    found |= as_numbers(table, arguments, words)
    columns = {name: found[name] for name in table.columns if name in found}
    if not columns:
        raise ValueError("it has no column of numbers; if the columns run together, pass --sep")
    if not allow_missing:
        refuse_missing(
            table, columns, {name: reading.sentinels for name, reading in readings.items()}
        )
    for note in notes_on(table, readings):
        say(note)
    return columns


def as_features(table: FileTable, columns: dict[str, Floats]) -> Any:
    """Return a frame if the file has a name for each column, and otherwise an array."""
    names = {table.file.names[at] for at, name in table.names.items() if name in columns}
    frame = pd.DataFrame(columns, copy=False)
    return frame if len(names - {""}) == len(columns) else frame.to_numpy()


def data_of(
    table: FileTable, features: Any, learnt: Any, label: list[str], rows: Any = None
) -> Data:
    carried = [(name, table.words(name)) for name in table.columns if name not in learnt]
    return Data(features, carried, table.words(label[0]) if label else None, table.file.lines, rows)


def read_for_training(
    arguments: Namespace, allow_missing: bool, flat: bool, may_encode: bool, classes: bool
) -> Data:
    """Read the numbers as they are, or a table with categories through TableEncoder."""
    with opened(arguments) as table:
        label = table.find_all([arguments.label])[:1] if arguments.label else []
        options = encoder_options(table, arguments, label)
        readings = checked_schema(table, arguments, options, flat)
        words = [n for n, r in readings.items() if r.kind == "category" or r.form == "ordered"]
        first = next(iter(table.columns))
        asked = options["weights"] or options["categories"] or options["columns"]
        if may_encode and flat and (options["weights"] or (words and (asked or words != [first]))):
            features, rows, learnt = encoded_rows(table, options)
            return data_of(table, features, learnt, label, rows)

        if first in words and not asked:  # a first column of words names the rows
            readings[words.pop(0)] = Reading("id")
        for name in (name for name, reading in readings.items() if reading.kind == "empty"):
            raise ValueError(
                f"the column {name!r} has no value;"
                f" pass {table.option('ignore', [name])} to carry it through"
            )
        if classes:
            refuse_near_spellings(table, table.columns[label[0]])
        columns = plain_rows(table, arguments, readings, words, allow_missing)
        return data_of(table, as_features(table, columns), columns, label)


def read_for_prediction(
    arguments: Namespace, fitted: list[str], allow_missing: bool, flat: bool
) -> Data:
    """Read a model's columns by name. Without names, read all numeric columns in order."""
    with opened(arguments, fitted) as table:
        named = bool(fitted) and any(table.file.names)
        options = encoder_options(table, arguments, [])
        options |= {"columns": fitted, "ignore": ()} if named else {}
        readings = checked_schema(table, arguments, options, flat)
        if named:
            words = [name for name in fitted if readings[name].numbers is None]
        else:
            words = [n for n in list(readings)[1:] if readings[n].kind in ("category", "empty")]
        columns = plain_rows(table, arguments, readings, words, allow_missing)
        columns = {name: columns[name] for name in fitted} if named else columns
        return data_of(table, as_features(table, columns), columns, [])

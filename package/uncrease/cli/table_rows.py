"""Which of a file's columns a command learns from, and which it carries to its output."""

from argparse import Namespace
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import uncrease
from uncrease._io.text import shortened
from uncrease._tables.encoder.parameters import column_options
from uncrease._tables.schema.declared import Declared, declared_by
from uncrease._tables.schema.identifiers import is_named_like_an_id
from uncrease._tables.schema.kinds import LEARNT, Reading, read_schema
from uncrease._tables.schema.levels import BLANK, read_levels
from uncrease._tables.schema.notes import describe, note_on_spellings, notes_on
from uncrease._tables.schema.numbers import read_numbers
from uncrease._tables.schema.refusals import BadCell, bad_column_names, describe_problems
from uncrease.cli.data import Columns, Data, say
from uncrease.cli.fitted_columns import FittedColumn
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
    chosen = column_options(table, options | {"sentinels": options["sentinels"] and flat})
    readings = read_schema(table, declared_by(arguments), chosen)
    table.refuse_totals(readings)
    numeric = [] if flat else [name for name, own in readings.items() if own.numbers is not None]
    return readings | {name: readings[name]._replace(kind="number") for name in numeric}


def holds_words(reading: Reading) -> bool:
    """Return whether a column is a category that cannot stand as numbers, as one of 0 and 1 can."""
    if reading.kind != "category" or reading.levels is None:
        return reading.form == "ordered"
    return reading.numbers is None or BLANK in reading.levels.values


def refuse_missing(table: FileTable, columns: dict[str, Floats], sentinels: dict[str, Any]) -> None:
    problems, keep = [], ""
    for name, values in columns.items():
        if np.isnan(values).any():
            row = int(np.nonzero(np.isnan(values))[0][0])
            word = table.columns[name].word(row)
            problem = f"{shortened(word)!r} is not a number" if word else "the cell is empty"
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
    names = [name for name, kind in encoder.columns_.items() if kind in LEARNT]
    table.refuse_repeated_names(names)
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
    """Return the numbers and vectors as they are. `words` must be readable as numbers too."""
    found: dict[str, Any] = {
        name: r.numbers if r.vectors is None else r.vectors
        for name, r in readings.items()
        if (r.numbers is not None or r.vectors is not None) and r.kind != "id"
    }
    found |= as_numbers(table, arguments, words)
    columns = {name: found[name] for name in table.columns if name in found}
    if not columns:
        raise ValueError("it has no column of numbers; if the columns run together, pass --sep")
    if not allow_missing:
        refuse_missing(
            table, columns, {name: reading.sentinels for name, reading in readings.items()}
        )
    used = {
        name: readings[name]._replace(kind="number", levels=None)
        for name, values in columns.items()
        if values.ndim == 1
    }
    for note in notes_on(table, readings | used, declared_by(arguments)):
        say(note.sentence())
    return columns


def are_named(table: FileTable, columns: Collection[str]) -> bool:
    """Return whether the file gives each of these columns a name of its own."""
    names = {table.file.names[at] for at, name in table.names.items() if name in columns}
    return len(names - {""}) == len(columns)


def plain_data(table: FileTable, columns: dict[str, Floats], labels: NDArray[Any] | None) -> Data:
    """The features are a frame if the file has a name for each, and otherwise an array."""
    carried, parts = carried_columns(table, columns), list(columns.values())
    if any(part.ndim == 2 for part in parts):
        features = parts[0] if len(parts) == 1 else np.column_stack(parts)
        return Data(features, carried, labels, table.file.lines, may_scale=False)
    frame = pd.DataFrame(columns, copy=False)
    features = frame if are_named(table, columns) else frame.to_numpy()
    return Data(features, carried, labels, table.file.lines, may_scale=True)


def carried_columns(table: FileTable, learnt: Collection[str]) -> Columns:
    """The text stays in Arrow's arrays, which are smaller than Python's strings, until written."""
    return [
        (name, pd.arrays.ArrowExtensionArray(cells.text.to_native()))
        for name, cells in table.columns.items()
        if name not in learnt
    ]


def as_ids(readings: dict[str, Reading], names: list[str]) -> list[str]:
    """Carry the categories that are named like ids, such as batch_id. Return the other names."""
    ids = set(filter(is_named_like_an_id, names))
    readings |= dict.fromkeys(ids, Reading("id"))
    return [name for name in names if name not in ids]


def class_labels(table: FileTable, name: str) -> NDArray[Any]:
    """Return a classifier's labels, with one spelling for each class."""
    labels, merged = (
        table.words(name).copy(),
        read_levels(table.columns[name], Declared(), False).merged,
    )
    for word, first in merged:
        labels[labels == word] = first
    if merged:
        say(note_on_spellings(name, merged).sentence())
    return labels


def read_for_training(
    arguments: Namespace, allow_missing: bool, flat: bool, may_encode: bool, classes: bool
) -> Data:
    """Read the numbers as they are, or a table with categories through TableEncoder."""
    with opened(arguments) as table:
        label = table.find_all([arguments.label])[:1] if arguments.label else []
        labels = (
            (class_labels(table, *label) if classes else table.words(*label)) if label else None
        )
        options = encoder_options(table, arguments, label)
        readings = checked_schema(table, arguments, options, flat)
        words = [name for name, reading in readings.items() if holds_words(reading)]
        first, may_encode = next(iter(table.columns)), may_encode and flat
        asked = options["weights"] or options["categories"] or options["columns"]
        if may_encode and (options["weights"] or (words and (asked or words != [first]))):
            features, rows, learnt = encoded_rows(table, options)
            return Data(features, carried_columns(table, learnt), labels, table.file.lines, rows)

        if not asked:
            if first in words:  # a first column of words names the rows
                readings[words.pop(0)] = Reading("id")
            words = as_ids(readings, words)
        for name in (name for name, reading in readings.items() if reading.kind == "empty"):
            if not may_encode:  # the model would be saved without a column that its user expects
                raise ValueError(
                    f"the column {name!r} has no value;"
                    f" pass {table.option('ignore', [name])} to carry it through"
                )
            readings[name] = Reading("empty")  # without its numbers, so that it is carried
        allow_missing |= may_encode and arguments.missing is None  # the command fills them
        columns = plain_rows(table, arguments, readings, words, allow_missing)
        data = plain_data(table, columns, labels)
        if arguments.saves_model and are_named(table, columns):
            data = data._replace(
                columns=tuple(FittedColumn.of(table, n, readings[n]) for n in columns)
            )
        return data


def read_as_fitted(table: FileTable, fitted: list[FittedColumn], allow_missing: bool) -> Data:
    columns = table.in_either_notation(lambda: {own.name: own.read(table) for own in fitted})
    numbers = {name: Reading("number", own) for name, own in columns.items() if own.ndim == 1}
    others = dict.fromkeys(table.columns, Reading("text" if numbers else "carried"))
    table.refuse_totals(others | numbers)
    if not allow_missing:
        refuse_missing(table, columns, {own.name: own.sentinels for own in fitted})
    return plain_data(table, columns, None)


def read_for_prediction(arguments: Namespace, model: Any, allow_missing: bool, flat: bool) -> Data:
    """Read a model's columns by name. Without names, read all numeric columns in order."""
    saved = list(map(FittedColumn.from_file, getattr(model, "_file_columns_", ())))
    saved = [] if arguments.columns else saved
    fitted = [own.name for own in saved] or list(getattr(model, "feature_names_in_", ()))
    with opened(arguments, fitted) as table:
        named = bool(fitted) and any(table.file.names)
        if named and saved:
            return read_as_fitted(table, saved, allow_missing)
        options = encoder_options(table, arguments, [])
        options |= {"columns": fitted, "ignore": ()} if named else {}
        readings = checked_schema(table, arguments, options, flat)
        if named:
            words = [name for name in fitted if readings[name].numbers is None]
        else:
            others = list(readings)[1:]
            words = [n for n in others if holds_words(readings[n]) or readings[n].kind == "empty"]
            words = as_ids(readings, words)
        columns = plain_rows(table, arguments, readings, words, allow_missing)
        return plain_data(
            table, {name: columns[name] for name in fitted} if named else columns, None
        )

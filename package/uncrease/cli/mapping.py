"""``uncrease map``, and ``report`` and ``predict`` with the model that it saves."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

import uncrease
from uncrease._tables.map.profiled_columns import names_of_kind
from uncrease._tables.schema.frames import distinct_name
from uncrease._tables.schema.kinds import LEARNT, Reading
from uncrease._tables.schema.notes import describe
from uncrease.cli import files
from uncrease.cli.data import Data, say
from uncrease.cli.names_file import read_names
from uncrease.cli.table_file import FileTable, opened
from uncrease.cli.table_rows import checked_schema, encoder_options


def write_rows(path: Path, model: Any, table: FileTable) -> None:
    """Write the columns that the model does not learn from, followed by each row's annotations."""
    notes = model.annotate(table)
    columns = {name: notes[name].to_numpy() for name in notes.column_names}
    if "label" in columns:  # whole numbers would become floats beside a null
        columns["label"] = np.array(notes["label"].to_pylist(), object)
    carried, taken = [], {*columns, *table.columns}
    for name in table.columns:
        if model.columns_.get(name) not in LEARNT:
            taken.add(title := distinct_name(name, taken) if name in columns else name)
            carried.append((title, table.words(name)))
    files.write_result(path, Data(table, carried), columns, columns["unit"])


def write_frame(path: Path, columns: dict[str, Any]) -> None:
    arrays = {name: own.to_numpy() for name, own in columns.items()}
    files.write_result(path, Data(None, []), arrays, np.zeros(0))


def compared_column(table: FileTable, arguments: Namespace) -> list[str]:
    return table.find_all([arguments.compare])[:1] if arguments.compare else []


def write_report(arguments: Namespace, model: Any, table: FileTable) -> None:
    """Write the report, and the tables that were asked for beside it."""
    name, compare = arguments.input.name, next(iter(compared_column(table, arguments)), None)
    options = {
        "title": arguments.title or ("Table map" if name == "-" else name),
        "rows": not arguments.no_rows,
    }
    model.report(table, files.as_file(arguments.output), compare=compare, **options)
    if arguments.rows:
        write_rows(arguments.rows, model, table)
    if arguments.profile:
        write_frame(arguments.profile, dict(model.profile(table, compare).items()))


def give_names(model: Any, names: list[str] | None) -> None:
    """Name the present clusters, or the cut that has as many as the names."""
    if names:
        model.set_clusters(
            None if len(names) == len(model._cluster_values()) else len(names), names
        )


def make_map(arguments: Namespace) -> None:
    if arguments.input.suffix.lower() == ".npy":
        raise ValueError("map reads tables; for a .npy file, run explore or fit kohonen")
    names = read_names(arguments.names) if arguments.names else None
    if names and arguments.clusters not in (None, len(names)):
        raise ValueError(f"--clusters is {arguments.clusters}, but --names lists {len(names)}")
    with opened(arguments) as table:
        say(f"read {len(table):,} rows")
        label = table.find_all([arguments.label])[:1] if arguments.label else []
        compare = [name for name in compared_column(table, arguments) if name not in label]
        options = encoder_options(table, arguments, label + compare)
        readings = checked_schema(table, arguments, options)
        table.refuse_repeated_names([name for name in readings if readings[name].kind in LEARNT])
        options["ignore"] = table.find_all(arguments.id) + compare
        options["n_clusters"] = arguments.clusters
        height, width = arguments.grid or (None, None)
        model = uncrease.TableMap(height, width, **options, **files.run_options(arguments))
        model.fit(table, *label)
    give_names(model, names)
    if not model.verbose:
        for note in (describe(model.columns_), *model.encoder_.notes_):
            say(note)
    if unplaced := len(table) - model.hits_.sum():
        say(f"{unplaced:,} rows have no usable cell, and get the unit -1")
    if arguments.save:
        model.save(files.as_file(arguments.save))
    write_report(arguments, model, table)
    if arguments.units:
        write_frame(arguments.units, dict(model.units().items()))
    labels = table.words(label[0]) if label and arguments.plot else None
    files.draw(arguments.plot, model, Data(table, [], labels), new=False)


def read_new_rows(arguments: Namespace, model: Any) -> FileTable:
    learnt = names_of_kind(model, *LEARNT)
    with opened(arguments, learnt, list(model.columns_)) as table:
        coded = table.in_either_notation(lambda: model.encoder_.cells(table))
        numbers = {
            c.name: own
            for c, own in zip(*coded, strict=True)
            if model.columns_[c.source] == "number"
        }
        table.refuse_totals(
            {
                n: Reading("number", numbers[n]) if n in numbers else Reading("text")
                for n in table.columns
            }
        )
        for name, rows in model.encoder_.unseen(table).items():
            unseen = sorted(set(table.words(name)[rows]))
            say(f"column {name!r}: the map does not know {unseen[:5]}, so these are outliers")
    return table


def report_with_map(arguments: Namespace, model: Any) -> None:
    give_names(model, read_names(arguments.names) if arguments.names else None)
    table = read_new_rows(arguments, model)
    write_report(arguments, model, table)
    files.draw(arguments.plot, model, Data(table, []), new=True)


def predict_with_map(arguments: Namespace, model: Any) -> None:
    table = read_new_rows(arguments, model)
    write_rows(arguments.output, model, table)
    files.draw(arguments.plot, model, Data(table, []), new=True)

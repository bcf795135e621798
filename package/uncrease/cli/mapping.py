"""``uncrease map``, and ``predict`` with the model that it saves."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

import uncrease
from uncrease._tables.frames import distinct_name
from uncrease._tables.schema import LEARNT, Reading, describe
from uncrease.cli import files
from uncrease.cli.data import Data, say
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


def make_map(arguments: Namespace) -> None:
    if arguments.input.suffix.lower() == ".npy":
        raise ValueError("map reads tables; for a .npy file, run fit kohonen")
    with opened(arguments) as table:
        say(f"read {len(table):,} rows")
        label = table.find_all([arguments.label])[:1] if arguments.label else []
        options = encoder_options(table, arguments, label)
        readings = checked_schema(table, arguments, options)
        table.refuse_repeated_names([name for name in readings if readings[name].kind in LEARNT])
        options |= {"ignore": table.find_all(arguments.id), "n_clusters": arguments.clusters}
        height, width = arguments.grid or (None, None)
        model = uncrease.TableMap(height, width, **options, **files.run_options(arguments))
        model.fit(table, *label)
    if not model.verbose:
        for note in (describe(model.columns_), *model.encoder_.notes_):
            say(note)
    if unplaced := len(table) - model.hits_.sum():
        say(f"{unplaced:,} rows have no usable cell, and get the unit -1")
    if arguments.save:
        model.save(files.as_file(arguments.save))
    if arguments.rows:
        write_rows(arguments.rows, model, table)
    name = arguments.input.name
    model.report(table, files.as_file(arguments.output), title="Table map" if name == "-" else name)
    labels = table.words(label[0]) if label and arguments.plot else None
    files.draw(arguments.plot, model, Data(table, [], labels), new=False)


def predict_with_map(arguments: Namespace, model: Any) -> None:
    learnt = [name for name, kind in model.columns_.items() if kind in LEARNT]
    with opened(arguments, learnt, list(model.columns_)) as table:
        coded = model.encoder_.cells(table)
        numbers = {
            c.name: own for c, own in zip(*coded, strict=True) if model.columns_[c.name] == "number"
        }
        table.refuse_totals(
            {
                n: Reading("number", numbers[n]) if n in numbers else Reading("text")
                for n in table.columns
            }
        )
        for name, rows in model.encoder_.unseen(table).items():
            unseen = sorted(set(table.words(name)[rows]))
            say(f"column {name!r}: the map does not know {unseen[:5]}, so these are missing values")
    write_rows(arguments.output, model, table)
    files.draw(arguments.plot, model, Data(table, []), new=True)

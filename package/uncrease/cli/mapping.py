"""``uncrease map``, and ``predict`` with the model that it saves."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import uncrease
from uncrease._io.extras import with_extra
from uncrease.cli import files
from uncrease.cli.data import Data, say


def write_rows(path: Path, model: Any, frame: Any) -> None:
    """Write the columns that the model does not learn from, and then what it says of each row."""
    notes, learnt = model.annotate(frame), model._profiles()
    others = (name for name in frame if name not in learnt)
    carried = [(name + "_" * (name in notes), frame[name].to_numpy()) for name in others]
    columns = {name: notes[name].to_numpy() for name in notes}
    files.write_result(path, Data(frame, carried), columns, columns["unit"])


def make_map(arguments: Namespace) -> None:
    outputs = {"report": arguments.output, "table": arguments.rows, "model": arguments.save}
    files.check_outputs([arguments.input], outputs | {"image": arguments.plot})
    if arguments.input.suffix.lower() == ".npy":
        raise ValueError("map reads tables; for a .npy file, run fit kohonen")
    frame, label, options = files.reader().read_mixed(arguments)
    say(f"read {len(frame):,} rows")
    options |= files.run_options(arguments) | {"n_clusters": arguments.clusters}
    model = uncrease.TableMap(*arguments.grid, **options).fit(frame, label)
    if not model.verbose:
        say(with_extra("uncrease._tables.kinds", "cli").describe(model.columns_))
    if unplaced := len(frame) - model.hits_.sum():
        say(f"{unplaced:,} rows have no usable cell, and get the unit -1")
    if arguments.save:
        model.save(files.as_file(arguments.save))
    if arguments.rows:
        write_rows(arguments.rows, model, frame)
    name = arguments.input.name
    model.report(frame, files.as_file(arguments.output), title="Table map" if name == "-" else name)
    files.draw(arguments.plot, model, Data(frame, [], frame[label] if label else None), new=False)


def predict_with_map(arguments: Namespace, model: Any) -> None:
    frame = files.reader().read_as_fitted(arguments, model.columns_)
    for column in model._learnt_:
        if unseen := column.unseen(frame[column.name]):
            say(f"column {column.name!r}: the map does not know {unseen[:5]}, so these are gaps")
    write_rows(arguments.output, model, frame)
    files.draw(arguments.plot, model, Data(frame, []), new=True)

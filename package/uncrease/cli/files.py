"""Read the command line's inputs and write its outputs, according to the file type."""

import sys
import tokenize
from argparse import Namespace
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncrease._io.atomic import descriptor_of, replacing
from uncrease._io.extras import with_extra
from uncrease.cli.data import Data, say

SEPARATOR_BY_SUFFIX = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
ENDINGS = {
    "table": (".csv", ".tsv", ".npy", ".txt", ""),
    "profile": (".csv", ".tsv", ".txt", ""),
    "units": (".csv", ".tsv", ".txt", ""),
    "image": (".png", ".jpg", ".svg", ".pdf", ".jpeg"),
    "report": (".html", ".htm", ""),
}
WRITERS = {
    "table": ("uncrease.cli.writing", "cli"),
    "image": ("uncrease.cli.pictures", "plot"),
    "report": ("uncrease._pages.report.page", "report"),
}


def reader() -> ModuleType:
    return with_extra("uncrease.cli.table_rows", "cli")


def run_options(arguments: Namespace) -> dict[str, Any]:
    shown = sys.stderr.isatty()
    return {"backend": arguments.backend, "n_threads": arguments.threads, "verbose": shown}


def as_file(output: Path) -> Path:
    return Path("/dev/stdout") if str(output) == "-" else output


def check_outputs(sources: list[Path | None], outputs: dict[str, Path | None]) -> None:
    """Check, before any work is done, that each output is writable and overwrites no other."""
    inputs = [path for path in sources if path is not None]
    taken = [path for path in inputs if path.is_file()]  # a terminal may be read and written
    for folder in filter(Path.is_dir, inputs):
        taken += with_extra("uncrease._tables.read.parquet_folder", "cli").list_parts(folder)[0]
    for kind, given in outputs.items():
        if given is None:
            continue
        path, suffix = as_file(given), given.suffix.lower()
        if descriptor_of(path) is None and (path.is_dir() or not path.parent.is_dir()):
            raise ValueError(f"cannot write {path}: it must be a file in a folder that exists")
        for other in taken:
            both = path.exists() and other.exists()
            if path.samefile(other) if both else path.resolve() == other.resolve():
                raise ValueError(f"writing {path} would overwrite {other}")
        taken.append(path)
        if kind == "model":
            if suffix and suffix in ENDINGS["table"]:
                raise ValueError(
                    f"cannot write {path}: a model is not a table; use the suffix .npz"
                )
        elif suffix not in ENDINGS[kind]:
            endings = ", ".join(filter(None, ENDINGS[kind]))
            raise ValueError(f"cannot write {path}: its name must end in {endings}")
        elif suffix != ".npy":
            with_extra(*WRITERS.get(kind, WRITERS["table"]))


def read_data(arguments: Namespace, model: Any = None, may_encode: bool = False) -> Data:
    """Read the input file as training data, or as data to predict on if the model is fitted."""
    path: Path = arguments.input
    if path.suffix.lower() == ".npy":
        return read_array(arguments)
    allow_missing = getattr(model, "missing", None) == "ignore"
    metric = getattr(model, "metric", getattr(model, "manifold", None))
    flat = metric is None or (isinstance(metric, str) and metric != "precomputed")
    classes = hasattr(model, "decision_function")
    data: Data = (
        reader().read_for_prediction(arguments, model, allow_missing, flat)
        if hasattr(model, "n_features_in_")
        else reader().read_for_training(arguments, allow_missing, flat, may_encode, classes)
    )
    if data.rows is None:
        carried = "".join(f"; {name!r} is carried as text" for name, _ in data.carried)
        rows, columns = data.features.shape
        names = list(getattr(data.features, "columns", []))
        listed = f" ({', '.join(names[:8])}{', ...' * (columns > 8)})" if names else ""
        say(f"read {rows:,} rows of {columns:,} numbers{listed}{carried}")
    return data


def read_array(arguments: Namespace) -> Data:
    by_name = ("id", "label", "columns", "category", "weight", "na_values")
    if any(getattr(arguments, option) for option in by_name):
        raise ValueError("the options that name columns or cells need a table, not a .npy file")
    return Data(mapped_array(arguments.input), [])


def mapped_array(path: Path) -> NDArray[Any]:
    try:
        array = np.lib.format.open_memmap(path, "r")  # type: ignore[no-untyped-call,unused-ignore]
    except (
        EOFError,
        OverflowError,
        SyntaxError,
        TypeError,
        ValueError,
        tokenize.TokenError,
    ) as error:
        raise ValueError(f"{path} is not a complete .npy file of numbers: {error}") from error
    if array.ndim < 2 or array.dtype.kind not in "biuf":
        raise ValueError(f"{path} holds {array.dtype} of shape {array.shape}, not rows of numbers")
    return np.asarray(array)


def write_result(
    path: Path, data: Data, columns: dict[str, NDArray[Any]], array: NDArray[Any]
) -> None:
    """Write the result columns after the pass-through columns. A .npy file gets only `array`."""
    suffix = path.suffix.lower()
    with replacing(as_file(path)) as file:
        if suffix == ".npy":
            np.save(file, array.astype(str) if array.dtype == object else array)
        else:
            separator = SEPARATOR_BY_SUFFIX.get(suffix, ",")
            everything = [*data.carried, *columns.items()]
            with_extra(*WRITERS["table"]).write_table(file, everything, separator)


def draw(path: Path | None, model: Any, data: Data, new: bool) -> None:
    """Plot the model with the data. `new` is True if the model was not trained on that data."""
    if path is not None:
        with_extra(*WRITERS["image"]).draw(path, model, data, new)

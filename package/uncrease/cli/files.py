"""The command line's inputs and outputs, by kind of file."""

import sys
from argparse import Namespace
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncrease._io.atomic import replacing
from uncrease._io.extras import with_extra
from uncrease.cli.data import Data, say

SEPARATOR_BY_SUFFIX = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
ENDINGS = {
    "table": (".csv", ".tsv", ".npy", ".txt", ""),
    "image": (".png", ".jpg", ".svg", ".pdf", ".jpeg"),
    "report": (".html", ".htm", ""),
}
WRITERS = {
    "table": ("uncrease.cli.writing", "cli"),
    "image": ("uncrease.cli.pictures", "plot"),
    "report": ("uncrease._report.page", "report"),
}


def reader() -> ModuleType:
    return with_extra("uncrease.cli.reading.roles", "cli")


def run_options(arguments: Namespace) -> dict[str, Any]:
    shown = sys.stderr.isatty()
    return {"backend": arguments.backend, "n_threads": arguments.threads, "verbose": shown}


def as_file(output: Path) -> Path:
    return Path("/dev/stdout") if str(output) == "-" else output


def check_outputs(inputs: list[Path], outputs: dict[str, Path | None]) -> None:
    """Refuse, before any work is done, what could not be written or would destroy another file."""
    taken = [path for path in inputs if path.is_file()]  # a terminal may be read and written
    for kind, given in outputs.items():
        if given is None:
            continue
        path, suffix = as_file(given), given.suffix.lower()
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(f"cannot write {path}: it must be a file in a folder that exists")
        for other in taken:
            both = path.exists() and other.exists()
            if path.samefile(other) if both else path.resolve() == other.resolve():
                raise ValueError(f"writing {path} would overwrite {other}")
        taken.append(path)
        if kind == "model":
            if suffix and suffix in ENDINGS["table"]:
                raise ValueError(f"cannot write {path}: a model is no table, so name it .npz")
        elif suffix not in ENDINGS[kind]:
            endings = ", ".join(filter(None, ENDINGS[kind]))
            raise ValueError(f"cannot write {path}: its name must end in {endings}")
        elif suffix != ".npy":
            with_extra(*WRITERS[kind])


def read_data(
    arguments: Namespace, label: str | None = None, features: Any = (), gaps: bool = False
) -> Data:
    """Read rows of numbers. `features` are a fitted model's column names, if it has any."""
    path: Path = arguments.input
    if path.suffix.lower() != ".npy":
        data: Data = reader().read_numbers(arguments, label, list(features), gaps)
        carried = "".join(f"; {name!r} is carried as text" for name, _ in data.carried)
        rows, columns = data.features.shape
        names = list(getattr(data.features, "columns", []))
        listed = f" ({', '.join(names[:8])}{', ...' * (columns > 8)})" if names else ""
        say(f"read {rows:,} rows of {columns:,} numbers{listed}{carried}")
        return data
    if label is not None or arguments.id:
        raise ValueError("--id and --label need a table, not a .npy file")
    try:
        array = np.lib.format.open_memmap(path, "r")  # type: ignore[no-untyped-call,unused-ignore]
    except ValueError as error:
        raise ValueError(f"{path} is not a complete .npy file of numbers: {error}") from error
    if array.ndim < 2 or array.dtype.kind not in "biuf":
        raise ValueError(f"{path} holds {array.dtype} of shape {array.shape}, not rows of numbers")
    return Data(array, [])


def write_result(
    path: Path, data: Data, columns: dict[str, NDArray[Any]], array: NDArray[Any]
) -> None:
    """Write the columns after the carried ones, or to a .npy file the array alone."""
    suffix = path.suffix.lower()
    with replacing(as_file(path)) as file:
        if suffix == ".npy":
            np.save(file, array.astype(str) if array.dtype == object else array)
        else:
            separator = SEPARATOR_BY_SUFFIX.get(suffix, ",")
            everything = [*data.carried, *columns.items()]
            with_extra(*WRITERS["table"]).write_table(file, everything, separator)


def draw(path: Path | None, model: Any, data: Data, new: bool) -> None:
    """Draw the model, with rows that it was trained on or that are `new` to it."""
    if path is not None:
        with_extra(*WRITERS["image"]).draw(path, model, data, new)

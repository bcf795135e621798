"""The command line's inputs and outputs, by kind of file."""

import importlib
import sys
from argparse import Namespace
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncrease._io.atomic import replacing
from uncrease.cli.data import Data

SEPARATOR_BY_SUFFIX = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


def tables() -> ModuleType:
    try:
        return importlib.import_module("uncrease.cli.tables")
    except ImportError as error:
        raise ImportError(
            "CSV and TSV need pandas: install uncrease with its 'cli' extra"
        ) from error


def check_outputs(inputs: list[Path], output: Path, image: Path | None, table: bool) -> None:
    """Refuse, before any work is done, what could not be written or would destroy another file."""
    taken = list(inputs)
    for path in [output] if image is None else [output, image]:
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(f"cannot write {path}: it must be a file in a folder that exists")
        for other in taken:
            both = path.exists() and other.exists()
            if path.samefile(other) if both else path.resolve() == other.resolve():
                raise ValueError(f"writing {path} would overwrite {other}")
        taken.append(path)
    if not table and output.suffix.lower() in (".npy", *SEPARATOR_BY_SUFFIX):
        raise ValueError(f"cannot write {output}: a model is no table, so name it .npz")
    if table and output.suffix.lower() != ".npy":
        if output.suffix.lower() not in ("", *SEPARATOR_BY_SUFFIX):
            raise ValueError(f"cannot write {output}: its name must end in .csv, .tsv or .npy")
        tables()
    if image is not None:
        importlib.import_module("uncrease.plot")
        if image.suffix.lower() not in (".png", ".jpg", ".jpeg", ".svg", ".pdf"):
            raise ValueError(f"cannot write {image}: its name must end in .png, .jpg, .svg or .pdf")


def read_data(
    arguments: Namespace, label: str | None = None, features: list[str] | None = None
) -> Data:
    """Read the input. `features` are a model's column names: empty if it has none."""
    path: Path = arguments.input
    if path.suffix.lower() != ".npy":
        data: Data = tables().read_table(arguments, label, features)
        carried = "".join(f"; {name!r} is carried as text" for name, _ in data.carried)
        rows, columns = data.features.shape
        names = list(getattr(data.features, "columns", []))
        listed = f" ({', '.join(names[:8])}{', ...' * (columns > 8)})" if names else ""
        print(
            f"uncrease: read {rows:,} rows of {columns:,} numbers{listed}{carried}", file=sys.stderr
        )
        return data
    if label is not None or arguments.id:
        raise ValueError("--id and --label need a CSV or TSV file")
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
    with replacing(path) as file:
        if suffix == ".npy":
            np.save(file, array.astype(str) if array.dtype == object else array)
        else:
            separator = SEPARATOR_BY_SUFFIX.get(suffix, ",")
            tables().write_table(file, [*data.carried, *columns.items()], separator)

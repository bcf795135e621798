"""Saved models: one ``.npz`` with a JSON header and plain arrays. docs/files.md has the format."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import uncrease_ref as ref
from uncrease._io.atomic import replacing
from uncrease._io.migrations import MIGRATIONS, VERSION, Arrays
from uncrease._version import VERSION as RELEASE

FORMAT = "uncrease"
RECORDS = {
    record.__name__: record
    for record in (
        ref.ClusteringModel,
        ref.ClusterTree,
        ref.Extension,
        ref.Graph,
        ref.Grid,
        ref.IsomapModel,
        ref.LeftOut,
        ref.NeighborGraph,
        ref.NeighborModel,
        ref.Shape,
        ref.ShapeEvidence,
        ref.Space,
        ref.Sparse,
    )
}


class Saved(NamedTuple):
    model: str  # the class name
    parameters: dict[str, Any]
    state: dict[str, Any]


def encode(value: Any, name: str, arrays: Arrays) -> Any:
    """Convert a value to JSON. Its arrays go into `arrays`, under names that start with `name`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if type(value) in RECORDS.values():
        return {"record": type(value).__name__, "fields": encode_all(value._asdict(), name, arrays)}
    if isinstance(value, dict):
        return {"mapping": encode_all(value, name, arrays)}
    if isinstance(value, tuple):
        return {"tuple": [encode(item, f"{name}.{i}", arrays) for i, item in enumerate(value)]}
    array = np.asarray(value)
    if array.dtype != object:
        arrays[name] = array
        return {"array": name}
    if array.ndim == 0:
        raise TypeError(f"{name} holds a {type(value).__name__}, which a model file cannot store")
    return {"objects": [encode(item, f"{name}.{i}", arrays) for i, item in enumerate(array)]}


def encode_all(values: dict[str, Any], prefix: str, arrays: Arrays) -> dict[str, Any]:
    return {name: encode(value, f"{prefix}.{name}", arrays) for name, value in values.items()}


def decode(value: Any, arrays: Arrays) -> Any:
    match value:
        case {"array": name}:
            return arrays[name]
        case {"objects": items}:
            return np.array([decode(item, arrays) for item in items], dtype=object)
        case {"mapping": items}:
            return decode_all(items, arrays)
        case {"tuple": items}:
            return tuple(decode(item, arrays) for item in items)
        case {"record": name, "fields": fields}:
            return RECORDS[name](**decode_all(fields, arrays))
    return value


def decode_all(values: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    return {name: decode(value, arrays) for name, value in values.items()}


def write_model(saved: Saved, path: Path) -> None:
    arrays: Arrays = {}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "model": saved.model,
        "parameters": encode_all(saved.parameters, "parameters", arrays),
        "state": encode_all(saved.state, "state", arrays),
    }
    entries: dict[str, Any] = {"header": np.array(json.dumps(header)), **arrays}
    with replacing(path) as file:
        np.savez(file, **entries)


def read_archive(path: Path) -> tuple[dict[str, Any], Arrays]:
    with path.open("rb") as file:
        if not zipfile.is_zipfile(file):
            raise ValueError(f"{path} is not an uncrease model, or is truncated")
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as archive:
                # NumPy may stop reading before the end of an entry, and then skips its checksum.
                if damaged := archive.zip.testzip():
                    raise ValueError(f"the checksum of {damaged} is wrong")
                header = json.loads(str(archive["header"])) if "header" in archive else None
                if not isinstance(header, dict) or header.get("format") != FORMAT:
                    raise ValueError("it has no uncrease header")
                return header, dict(archive)
        except (
            ValueError,
            OSError,
            EOFError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise ValueError(f"{path} is not an uncrease model, or is damaged: {error}") from error


@contextmanager
def damage_as_value_error(path: Path) -> Iterator[None]:
    try:
        yield
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise ValueError(f"{path} is a damaged uncrease model: {error!r}") from error


def read_model(path: Path) -> Saved:
    """Read a file of any released format version, and migrate it to the current one."""
    header, arrays = read_archive(path)
    version = header.get("version")
    if type(version) is not int or not 1 <= version <= VERSION:
        raise ValueError(
            f"{path} has format version {version}, but uncrease {RELEASE} reads versions up to"
            f" {VERSION}; it was saved by a newer release, so upgrade uncrease"
        )
    with damage_as_value_error(path):
        for migrate in MIGRATIONS[version - 1 :]:
            migrate(header, arrays)
        parameters, state = (decode_all(header[part], arrays) for part in ("parameters", "state"))
        return Saved(header["model"], parameters, state)

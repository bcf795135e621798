"""Saved models: one ``.npz`` with a JSON header and plain arrays. docs/files.md has the format."""

import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import uncrease
import uncrease_ref as ref
from uncrease._atomic import replacing
from uncrease._backend import Backend, Runner
from uncrease._migrations import MIGRATIONS, VERSION, Arrays
from uncrease.manifolds import Manifold, manifold_of

if TYPE_CHECKING:
    from uncrease._estimator import Estimator

FORMAT = "uncrease"
# These belong to the run, not to the model: a file must open where there is no C++ core.
NOT_SAVED = ("callback", "backend", "n_threads", "verbose")
RECORDS = {
    record.__name__: record
    for record in (ref.Extension, ref.Graph, ref.Grid, ref.IsomapModel, ref.Space)
}


def encode(value: Any, name: str, arrays: Arrays) -> Any:
    """Turn a value into JSON, and move its arrays to `arrays`, under names that extend `name`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Manifold):
        return {"manifold": list(value.space)}
    if type(value) in RECORDS.values():
        return {"record": type(value).__name__, "fields": encode_all(value._asdict(), name, arrays)}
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
        case {"tuple": items}:
            return tuple(decode(item, arrays) for item in items)
        case {"manifold": space}:
            return manifold_of(ref.Space(*space))
        case {"record": name, "fields": fields}:
            return RECORDS[name](**decode_all(fields, arrays))
    return value


def decode_all(values: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    return {name: decode(value, arrays) for name, value in values.items()}


def save(model: "Estimator", path: str | os.PathLike[str]) -> None:
    name = type(model).__name__
    if name not in uncrease._ESTIMATORS or getattr(uncrease, name) is not type(model):
        raise TypeError(f"load() could not rebuild a {name}; pickle a subclass instead")
    parameters = model.get_params(deep=False)  # type: ignore[no-untyped-call]
    arrays: Arrays = {}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "model": name,
        "parameters": encode_all(
            {key: value for key, value in parameters.items() if key not in NOT_SAVED},
            "parameters",
            arrays,
        ),
        "state": encode_all(model._saved_state(), "state", arrays),
    }
    entries: dict[str, Any] = {"header": np.array(json.dumps(header)), **arrays}
    with replacing(Path(path)) as file:
        np.savez(file, **entries)


def read_archive(path: Path) -> tuple[dict[str, Any], Arrays]:
    with path.open("rb") as file:
        if not zipfile.is_zipfile(file):
            raise ValueError(f"{path} is not an uncrease model, or is truncated")
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as archive:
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


def load(
    path: str | os.PathLike[str], *, backend: Backend = "auto", n_threads: int | None = None
) -> Any:
    """Read a model that ``model.save(path)`` wrote, on either backend.

    Raises ValueError for a file that is truncated, foreign, or from a newer release.
    """
    Runner(backend, n_threads)  # so that a bad argument is not blamed on the file
    header, arrays = read_archive(Path(path))
    version = header.get("version")
    if type(version) is not int or not 1 <= version <= VERSION:
        raise ValueError(
            f"{path} has format version {version}, but uncrease {uncrease.__version__} reads"
            f" versions up to {VERSION}; it was saved by a newer release, so upgrade uncrease"
        )
    try:
        if header["model"] not in uncrease._ESTIMATORS:
            raise ValueError(f"there is no model {header['model']!r}; is it from a newer release?")
        for migrate in MIGRATIONS[version - 1 :]:
            migrate(header, arrays)
        parameters = decode_all(header["parameters"], arrays)
        model = getattr(uncrease, header["model"])(
            **parameters, backend=backend, n_threads=n_threads
        )
        model._restore_state(decode_all(header["state"], arrays))
    except (AttributeError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is a damaged uncrease model: {error!r}") from error
    return model

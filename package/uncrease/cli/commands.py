"""``uncrease embed``, ``fit``, ``predict`` and ``verify``."""

import ast
import inspect
import re
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import uncrease
from uncrease._io.atomic import replacing
from uncrease.cli.data import Data
from uncrease.cli.files import check_outputs, read_data, write_result

MODELS = {
    "isomap": "LandmarkIsomap",
    "neural-gas": "NeuralGas",
    "growing-gas": "GrowingNeuralGas",
    "kohonen": "KohonenSOM",
    "heskes": "HeskesSOM",
    "riemannian-gas": "RiemannianNeuralGas",
    "srng": "RiemannianSRNG",
    "smng": "RiemannianSMNG",
    "slng": "RiemannianSLNG",
    "stng": "RiemannianSTNG",
}


def estimator_named(name: str) -> Any:
    """Find a model by its short name or its class name, in any case, with or without dashes."""
    for short, full in MODELS.items():
        if re.sub("[-_]", "", name).lower() in (short.replace("-", ""), full.lower()):
            return getattr(uncrease, full)
    raise ValueError(f"there is no model {name!r}; choose one of {', '.join(MODELS)}")


def parse_metric(text: str) -> Any:
    """Turn 'SPD(8)' into a manifold. Other text is a metric's name, which the library checks."""
    kinds = {name.lower(): name for name in uncrease.manifolds.__all__ if name != "Manifold"}
    match = re.fullmatch(r"(\w+)\((\d+(?:,\d+)?)\)", text.replace(" ", "").lower())
    if not match or match[1] not in kinds:
        return text.lower()
    return getattr(uncrease.manifolds, kinds[match[1]])(*map(int, match[2].split(",")))


def parse_settings(estimator: Any, arguments: Namespace) -> dict[str, Any]:
    known = inspect.signature(estimator).parameters
    settings = {}
    for item in arguments.set:
        name, equals, text = item.partition("=")
        if not equals or name not in known:
            raise ValueError(f"--set {item}: give NAME=VALUE, with one of {', '.join(known)}")
        try:
            settings[name] = ast.literal_eval(text)
        except (SyntaxError, ValueError):
            settings[name] = parse_metric(text)
    if arguments.manifold:
        if "manifold" not in known and "metric" not in known:
            raise ValueError(f"{arguments.model} takes no --manifold")
        settings["manifold" if "manifold" in known else "metric"] = parse_metric(arguments.manifold)
    if estimator is uncrease.RiemannianNeuralGas and "manifold" not in settings:
        raise ValueError(f"{arguments.model} needs --manifold, such as --manifold 'SPD(8)'")
    return settings


def run_options(arguments: Namespace) -> dict[str, Any]:
    shown = sys.stderr.isatty()
    return {"backend": arguments.backend, "n_threads": arguments.threads, "verbose": shown}


def axis_columns(coordinates: NDArray[Any]) -> dict[str, NDArray[Any]]:
    return {f"axis_{i}": axis for i, axis in enumerate(coordinates.T)}


def draw(model: Any, data: Data, path: Path | None, trained_on_data: bool) -> None:
    if path is None:
        return
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 6), layout="constrained")
    ax, plot = figure.subplots(), uncrease.plot
    if hasattr(model, "embedding_"):
        plot.embedding(model, ax=ax)
    elif hasattr(model, "classes_"):
        plot.loss_curve(model, ax=ax)
    elif not hasattr(model, "u_matrix"):
        plot.prototype_graph(model, data.features, ax=ax)
    elif trained_on_data:
        plot.u_matrix(model, ax=ax)
    else:
        plot.hits(model, data.features, ax=ax)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150, bbox_inches="tight")


def embed(arguments: Namespace) -> None:
    check_outputs([arguments.input], arguments.output, arguments.plot, table=True)
    model = uncrease.LandmarkIsomap(
        arguments.components,
        n_neighbors=arguments.neighbors,
        n_landmarks=arguments.landmarks,
        metric=parse_metric(arguments.metric),
        repair=not arguments.no_repair,
        **run_options(arguments),
    )
    data = read_data(arguments)
    coordinates = model.fit_transform(data.features)
    write_result(arguments.output, data, axis_columns(coordinates), coordinates)
    draw(model, data, arguments.plot, trained_on_data=True)


def fit(arguments: Namespace) -> None:
    check_outputs([arguments.input], arguments.output, arguments.plot, table=False)
    estimator = estimator_named(arguments.model)
    model = estimator(**run_options(arguments) | parse_settings(estimator, arguments))
    supervised = hasattr(model, "decision_function")
    if supervised != (arguments.label is not None):
        need = (
            "needs --label COLUMN" if supervised else "takes no --label; --id sets a column aside"
        )
        raise ValueError(f"{arguments.model} {need}")
    data = read_data(arguments, label=arguments.label)
    model.fit(data.features, data.labels).save(arguments.output)
    draw(model, data, arguments.plot, trained_on_data=True)


def predict(arguments: Namespace) -> None:
    check_outputs([arguments.input, arguments.model], arguments.output, arguments.plot, table=True)
    model = uncrease.load(arguments.model, backend=arguments.backend, n_threads=arguments.threads)
    data = read_data(arguments, features=list(getattr(model, "feature_names_in_", [])))
    if not hasattr(data.features, "columns"):  # without names, the columns count by position
        vars(model).pop("feature_names_in_", None)
    if hasattr(model, "embedding_"):
        result = model.transform(data.features)
        columns = axis_columns(result)
    else:
        result = model.predict(data.features)
        columns = {"class" if hasattr(model, "classes_") else "prototype": result}
    if hasattr(model, "grid_shape_"):
        columns["row"], columns["column"] = np.unravel_index(result, model.grid_shape_)
    if hasattr(model, "node_clusters_"):
        columns["cluster"] = model.node_clusters_[result]
    write_result(arguments.output, data, columns, result)
    draw(model, data, arguments.plot, trained_on_data=False)


def verify(arguments: Namespace) -> int:
    sample = None
    if arguments.input is not None:
        values = np.asarray(read_data(arguments).features)
        sample = values.reshape(len(values), -1)
    report = uncrease.verify(sample, show=False)
    print(report.to_json() if arguments.json else report)
    return 0 if report.ok else 1

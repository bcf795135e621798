"""The commands that read a file of data: each fits or loads a model, and writes its results."""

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
from uncrease._io.atomic import descriptor_of
from uncrease._io.extras import with_extra
from uncrease.cli.data import Data, say
from uncrease.cli.files import as_file, check_outputs, draw, read_data, run_options, write_result
from uncrease.cli.training_data import read_for

MODELS = {
    "isomap": "LandmarkIsomap",
    "neighbors": "NeighborEmbedding",
    "clusters": "GraphClustering",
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
    """Parse text like 'SPD(8)' as a manifold. Return other text as the name of a metric."""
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


def axis_columns(coordinates: NDArray[Any]) -> dict[str, NDArray[Any]]:
    return {f"axis_{i}": axis for i, axis in enumerate(coordinates.T)}


def report_outputs(arguments: Namespace) -> dict[str, Path | None]:
    tables = {"table": arguments.rows, "profile": arguments.profile}
    return {"report": arguments.output, "image": arguments.plot} | tables


def make_map(arguments: Namespace) -> None:
    outputs = {"units": arguments.units, "model": arguments.save}
    check_outputs([arguments.input, arguments.names], report_outputs(arguments) | outputs)
    with_extra("uncrease.cli.mapping", "cli").make_map(arguments)


def report(arguments: Namespace) -> None:
    check_outputs([arguments.input, arguments.model, arguments.names], report_outputs(arguments))
    model = uncrease.load(arguments.model, backend=arguments.backend, n_threads=arguments.threads)
    if not hasattr(model, "som_"):
        raise ValueError(f"{arguments.model} is a {type(model).__name__}, not the map of a table")
    with_extra("uncrease.cli.mapping", "cli").report_with_map(arguments, model)


def explore(arguments: Namespace) -> None:
    check_outputs([arguments.input, arguments.data, arguments.names], {"report": arguments.output})
    with_extra("uncrease.cli.exploring", "report").explore(
        arguments, parse_metric(arguments.metric)
    )


def embedding_model(arguments: Namespace) -> Any:
    options = run_options(arguments) | {"metric": parse_metric(arguments.metric)}
    if arguments.neighbors is not None:
        options["n_neighbors"] = arguments.neighbors
    if arguments.method == "isomap":
        options |= {"n_landmarks": arguments.landmarks, "repair": not arguments.no_repair}
    elif arguments.landmarks is not None or arguments.no_repair:
        raise ValueError("--landmarks and --no-repair apply only to --method isomap")
    return estimator_named(arguments.method)(arguments.components, **options)


def in_file_order(values: NDArray[Any], data: Data, blank: float, told: str = "") -> NDArray[Any]:
    """Put a blank in the place of each row that could not be used, and say what those get."""
    if data.rows is None or data.lines is None:
        return values
    result = np.full((len(data.lines), *values.shape[1:]), blank, values.dtype)
    result[data.rows] = values
    if told and (unused := len(data.lines) - len(data.rows)):
        say(f"{unused:,} rows have no usable cell, and get {told}")
    return result


def with_used_labels(data: Data) -> Data:
    if data.rows is None or data.labels is None:
        return data
    return data._replace(labels=data.labels[data.rows])


def embed(arguments: Namespace) -> None:
    check_outputs([arguments.input], {"table": arguments.output, "image": arguments.plot})
    model = embedding_model(arguments)
    data = read_for(model, arguments, may_encode=True)
    coordinates = in_file_order(model.fit_transform(data.features), data, np.nan, "no coordinates")
    write_result(arguments.output, data, axis_columns(coordinates), coordinates)
    draw(arguments.plot, model, with_used_labels(data), new=False)


def read_graph(arguments: Namespace) -> tuple[Any, Data]:
    graph = uncrease.NeighborGraph(metric=parse_metric(arguments.metric), **run_options(arguments))
    data = read_for(graph, arguments, may_encode=True)
    return graph.fit(data.features), data


def cluster(arguments: Namespace) -> None:
    check_outputs([arguments.input], {"table": arguments.output, "image": arguments.plot})
    (graph, data), options = read_graph(arguments), run_options(arguments)
    model = uncrease.GraphClustering(arguments.clusters, resolution=arguments.resolution, **options)
    labels = in_file_order(model.fit_predict(graph), data, -1, "cluster -1")
    membership = in_file_order(model.membership_.round(3), data, np.nan)
    write_result(arguments.output, data, {"cluster": labels, "membership": membership}, labels)
    sizes = [f"{size:,}" for size in np.bincount(model.labels_)]
    listed = ", ".join(sizes[:10]) + ", ..." * (len(sizes) > 10)
    say(
        f"{len(sizes)} clusters, of {listed} rows"
        if len(sizes) > 1
        else "all rows are in one cluster; --clusters K divides them anyway"
    )
    if arguments.plot:
        picture = uncrease.NeighborEmbedding(**options).fit(graph)
        draw(arguments.plot, picture, data._replace(labels=model.labels_.astype(str)), new=False)


def root_among_used(row: int | None, data: Data) -> int | None:
    if row is None:
        return None
    used = np.arange(len(data.features)) if data.rows is None else data.rows
    for place in np.flatnonzero(used == row - 1):
        return int(place)
    raise ValueError(f"--root {row} must be a row with data, from {used[0] + 1} to {used[-1] + 1}")


def shape(arguments: Namespace) -> None:
    check_outputs([arguments.input], {"table": arguments.output, "image": arguments.plot})
    graph, data = read_graph(arguments)
    root = root_among_used(arguments.root, data)
    found = uncrease.find_shape(graph, root=root, **run_options(arguments))
    is_piped = arguments.output is not None and descriptor_of(as_file(arguments.output)) is not None
    print(found, file=sys.stderr if is_piped else sys.stdout)
    draw(arguments.plot, found, with_used_labels(data), new=False)
    if arguments.output is None:
        return
    columns = {
        f"angle_{i}": in_file_order(own, data, np.nan) for i, own in enumerate(found.angles.T)
    }
    if found.position is not None and found.branches is not None:
        columns["position"] = in_file_order(found.position, data, np.nan)
        columns["branch"] = in_file_order(found.branches, data, -1)
    if not columns:
        raise ValueError(
            f"{arguments.output} was not written, since this shape gives no angle or position; use"
            " --root ROW for positions, or the commands embed and cluster"
        )
    write_result(arguments.output, data, columns, np.column_stack(list(columns.values())))


def fit(arguments: Namespace) -> None:
    check_outputs([arguments.input], {"model": arguments.output, "image": arguments.plot})
    estimator = estimator_named(arguments.model)
    model = estimator(**run_options(arguments) | parse_settings(estimator, arguments))
    supervised = hasattr(model, "decision_function")
    if supervised and arguments.label is None:
        raise ValueError(f"{arguments.model} needs --label COLUMN")
    data = read_for(model, arguments)
    if supervised and data.labels is not None and data.lines is not None:
        for line in data.lines[data.labels == ""][:1]:
            raise ValueError(f"{arguments.input}: line {line} has no label")
    model.fit(data.features, data.labels if supervised else None)
    if data.columns:
        model._file_columns_ = data.columns
    model.save(as_file(arguments.output))
    draw(arguments.plot, model, data, new=False)


def predict(arguments: Namespace) -> None:
    outputs = {"table": arguments.output, "image": arguments.plot}
    check_outputs([arguments.input, arguments.model], outputs)
    model = uncrease.load(arguments.model, backend=arguments.backend, n_threads=arguments.threads)
    if hasattr(model, "som_"):
        with_extra("uncrease.cli.mapping", "cli").predict_with_map(arguments, model)
        return
    if not hasattr(model, "predict") and not hasattr(model, "embedding_"):
        raise ValueError(f"{arguments.model} is a {type(model).__name__}, which cannot predict")
    data = read_data(arguments, model)
    if not hasattr(data.features, "columns"):  # without names, columns are matched by position
        vars(model).pop("feature_names_in_", None)
    if hasattr(model, "embedding_"):
        result = model.transform(data.features)
        columns = axis_columns(result)
    else:
        result = model.predict(data.features)
        name = "class" if hasattr(model, "classes_") else "prototype"
        columns = {"cluster" if hasattr(model, "cut") else name: result}
    if hasattr(model, "grid_shape_"):
        columns["row"], columns["column"] = np.unravel_index(result, model.grid_shape_)
    if hasattr(model, "node_clusters_"):
        columns["cluster"] = model.node_clusters_[result]
    if hasattr(model, "prototypes_") and hasattr(model, "score_samples"):
        columns["distance"] = abs(model.score_samples(data.features))
    write_result(arguments.output, data, columns, result)
    draw(arguments.plot, model, data, new=True)


def verify(arguments: Namespace) -> int:
    sample = None
    if arguments.input is not None:
        values = np.asarray(read_data(arguments).features)
        sample = values.reshape(len(values), -1)
    report = uncrease.verify(sample, show=False)
    print(report.to_json() if arguments.json else report)
    return 0 if report.ok else 1

"""Look up and load estimators by name. They are imported lazily, as scikit-learn loads slowly."""

import importlib
import os
from pathlib import Path
from typing import Any

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._choices import Backend
from uncrease._io.archive import damage_as_value_error, read_model
from uncrease._shape import Shape
from uncrease.manifolds import manifold_of

ESTIMATORS = {
    "GraphClustering": "_estimators.graph_clustering",
    "GrowingNeuralGas": "_estimators.growing_gas",
    "HeskesSOM": "_estimators.som",
    "KohonenSOM": "_estimators.som",
    "LandmarkIsomap": "_estimators.isomap",
    "NeighborEmbedding": "_estimators.neighbor_embedding",
    "NeighborGraph": "_estimators.neighbor_graph",
    "NeuralGas": "_estimators.neural_gas",
    "RiemannianNeuralGas": "_estimators.neural_gas",
    "RiemannianSLNG": "_estimators.classifiers",
    "RiemannianSMNG": "_estimators.classifiers",
    "RiemannianSRNG": "_estimators.classifiers",
    "RiemannianSTNG": "_estimators.classifiers",
    "TableEncoder": "_tables.encoder.estimator",
    "TableMap": "_tables.map.estimator",
}
# The other public names that need scikit-learn.
LAZY_NAMES = ESTIMATORS | {"explore": "_functions.explore", "find_shape": "_functions.shape"}


def lazy_object(name: str) -> Any:
    return getattr(importlib.import_module(f"uncrease.{LAZY_NAMES[name]}"), name)


def load(
    path: str | os.PathLike[str], *, backend: Backend = "auto", n_threads: int | None = None
) -> Any:
    """Load a model that was saved with ``model.save(path)``, by this or an earlier release.

    The whole file is validated. It contains no pickle, so loading it runs no code.

    Parameters
    ----------
    path : str or path-like
        The model file.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    estimator or Shape
        The fitted model, of the class that was saved.

    Raises
    ------
    ValueError
        If the file is damaged, truncated, not an uncrease model, or from a newer release.

    Examples
    --------
    >>> import tempfile, uncrease
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     uncrease.NeuralGas(1).fit([[3, 4]]).save(f"{folder}/gas.npz")
    ...     load(f"{folder}/gas.npz").prototypes_.tolist()
    [[3.0, 4.0]]
    """
    Runner(backend, n_threads)  # so that a bad argument is not blamed on the file
    saved = read_model(Path(path))
    with damage_as_value_error(Path(path)):
        if saved.model == "Shape":
            return Shape(saved.state["found"])
        if saved.model not in ESTIMATORS:
            raise ValueError(f"there is no model {saved.model!r}; is it from a newer release?")
        parameters = {
            name: manifold_of(value) if isinstance(value, ref.Space) else value
            for name, value in saved.parameters.items()
        }
        model = lazy_object(saved.model)(**parameters)
        if hasattr(model, "backend"):
            model.backend, model.n_threads = backend, n_threads
        model._restore_state(saved.state)
    return model

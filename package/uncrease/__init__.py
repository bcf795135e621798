"""Shows what is in your data: its picture, its clusters, its shape, and maps of prototypes."""

import importlib
from typing import TYPE_CHECKING, Any

from uncrease import manifolds
from uncrease._backend import native_available
from uncrease._estimators.catalogue import LAZY_NAMES as _LAZY_NAMES
from uncrease._estimators.catalogue import lazy_object as _lazy_object
from uncrease._estimators.catalogue import load
from uncrease._functions.seeds import SeedRace, intrinsic_seed, pca_seed, race_seeds
from uncrease._functions.stability import cluster_stability
from uncrease._functions.stages import (
    classical_mds,
    embed_graph,
    farthest_point_landmarks,
    intrinsic_geodesic_embedding,
    knn_graph,
    landmark_geodesics,
)
from uncrease._shape import Shape
from uncrease._verification import Check, Report, verify
from uncrease._version import VERSION as _VERSION
from uncrease_ref import Graph, Mds

if TYPE_CHECKING:
    from uncrease._estimators.classifiers import (
        RiemannianSLNG,
        RiemannianSMNG,
        RiemannianSRNG,
        RiemannianSTNG,
    )
    from uncrease._estimators.graph_clustering import GraphClustering
    from uncrease._estimators.growing_gas import GrowingNeuralGas
    from uncrease._estimators.isomap import LandmarkIsomap
    from uncrease._estimators.neighbor_embedding import NeighborEmbedding
    from uncrease._estimators.neighbor_graph import NeighborGraph
    from uncrease._estimators.neural_gas import NeuralGas, RiemannianNeuralGas
    from uncrease._estimators.som import HeskesSOM, KohonenSOM
    from uncrease._functions.explore import explore
    from uncrease._functions.shape import find_shape
    from uncrease._tables.encoder.estimator import TableEncoder
    from uncrease._tables.map.estimator import TableMap

__version__ = _VERSION
native_available()  # loads the core, so that threadpoolctl finds it before the first fit

__all__ = [
    "Check",
    "Graph",
    "GraphClustering",
    "GrowingNeuralGas",
    "HeskesSOM",
    "KohonenSOM",
    "LandmarkIsomap",
    "Mds",
    "NeighborEmbedding",
    "NeighborGraph",
    "NeuralGas",
    "Report",
    "RiemannianNeuralGas",
    "RiemannianSLNG",
    "RiemannianSMNG",
    "RiemannianSRNG",
    "RiemannianSTNG",
    "SeedRace",
    "Shape",
    "TableEncoder",
    "TableMap",
    "classical_mds",
    "cluster_stability",
    "embed_graph",
    "explore",
    "farthest_point_landmarks",
    "find_shape",
    "intrinsic_geodesic_embedding",
    "intrinsic_seed",
    "knn_graph",
    "landmark_geodesics",
    "load",
    "manifolds",
    "native_available",
    "pca_seed",
    "race_seeds",
    "verify",
]


def __getattr__(name: str) -> Any:
    if name in ("anndata", "plot"):  # these need extras
        return importlib.import_module(f"uncrease.{name}")
    if name not in _LAZY_NAMES:
        raise AttributeError(f"module 'uncrease' has no attribute {name!r}")
    return _lazy_object(name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY_NAMES})

"""uncrease learns the shape of data: flat coordinates, and prototypes that keep neighbours."""

import importlib
from typing import TYPE_CHECKING, Any

from uncrease import manifolds
from uncrease._backend import native_available
from uncrease._files import load
from uncrease._seeds import intrinsic_seed, pca_seed, race_seeds
from uncrease._stages import (
    classical_mds,
    embed_graph,
    farthest_point_landmarks,
    intrinsic_geodesic_embedding,
    knn_graph,
    landmark_geodesics,
)
from uncrease._verification import verify

if TYPE_CHECKING:
    from uncrease._classifiers import (
        RiemannianSLNG,
        RiemannianSMNG,
        RiemannianSRNG,
        RiemannianSTNG,
    )
    from uncrease._growing_gas import GrowingNeuralGas
    from uncrease._isomap import LandmarkIsomap
    from uncrease._neural_gas import NeuralGas, RiemannianNeuralGas
    from uncrease._som import HeskesSOM, KohonenSOM

__version__ = "0.1.0"

__all__ = [
    "GrowingNeuralGas",
    "HeskesSOM",
    "KohonenSOM",
    "LandmarkIsomap",
    "NeuralGas",
    "RiemannianNeuralGas",
    "RiemannianSLNG",
    "RiemannianSMNG",
    "RiemannianSRNG",
    "RiemannianSTNG",
    "classical_mds",
    "embed_graph",
    "farthest_point_landmarks",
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

# Estimators load on first use, since scikit-learn takes a second to import.
_ESTIMATORS = {
    "GrowingNeuralGas": "_growing_gas",
    "HeskesSOM": "_som",
    "KohonenSOM": "_som",
    "LandmarkIsomap": "_isomap",
    "NeuralGas": "_neural_gas",
    "RiemannianNeuralGas": "_neural_gas",
    "RiemannianSLNG": "_classifiers",
    "RiemannianSMNG": "_classifiers",
    "RiemannianSRNG": "_classifiers",
    "RiemannianSTNG": "_classifiers",
}


def __getattr__(name: str) -> Any:
    if name == "plot":
        return importlib.import_module("uncrease.plot")
    if name not in _ESTIMATORS:
        raise AttributeError(f"module 'uncrease' has no attribute {name!r}")
    return getattr(importlib.import_module(f"uncrease.{_ESTIMATORS[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_ESTIMATORS})

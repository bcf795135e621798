"""The models that cpp/tests/files.cpp loads are as Python saves them, and so are its expectations.

After a change of the format, run this file as a script to write them again.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist

import uncrease
from uncrease.manifolds import SPD, Sphere

FOLDER = Path(__file__).parents[2] / "cpp" / "tests" / "models"


def cases():
    """Give each name's model, its training rows, and new rows."""
    rows = np.random.default_rng(0).integers(1, 64, (48, 3)) / 8 * [1, 2, 16]
    X, new = rows[:40], rows[40:]
    holed = np.where(np.arange(144).reshape(48, 3) % 11 == 0, np.nan, rows)
    gaps = {"missing": "ignore", "scale": "std"}, holed[:40], holed[40:]
    cosine = {"metric": "cosine"}, csr_matrix(X), new
    curved = np.split(SPD(2).random_points(32, 0), [24])
    round_ = np.split(Sphere(3).random_points(40, 0), [32])
    table = {
        "map-plain": (uncrease.KohonenSOM, {"topology": "cylinder"}, X, new),
        "map-gaps": (uncrease.KohonenSOM, *gaps),
        "map-heskes": (uncrease.HeskesSOM, {"lattice": "hexagonal", "metric": "cosine"}, X, new),
        "gas-manhattan": (uncrease.NeuralGas, {"metric": "manhattan", "scale": "std"}, X, new),
        "gas-manifold": (uncrease.RiemannianNeuralGas, {"manifold": SPD(2)}, *curved),
        "growing-gaps": (uncrease.GrowingNeuralGas, *gaps),
        "isomap-float32": (uncrease.LandmarkIsomap, {}, X.astype(np.float32), new),
        "isomap-sparse": (uncrease.LandmarkIsomap, *cosine),
        "isomap-distances": (
            uncrease.LandmarkIsomap,
            {"metric": "precomputed"},
            cdist(X, X),
            cdist(new, X),
        ),
        "picture-reference": (
            uncrease.NeighborEmbedding,
            {"backend": "reference", "max_iter": 5},
            X,
            new,
        ),
        "picture-sphere": (uncrease.NeighborEmbedding, {"metric": Sphere(3)}, *round_),
        "clustering-gaps": (uncrease.GraphClustering, gaps[0] | {"n_clusters": 3}, *gaps[1:]),
        "clustering-sparse": (uncrease.GraphClustering, *cosine),
    }
    return {name: (kind(**options), *data) for name, (kind, options, *data) in table.items()}


def results(model, X):
    if hasattr(model, "partial_fit"):
        return np.r_[model.predict(X), model.partial_fit(X).transform(X).ravel()]
    if hasattr(model, "transform"):
        return model.transform(X).ravel()
    return np.r_[model.predict(X), model.score_samples(X)]


def layout(path):
    with np.load(path) as archive:
        header = json.loads(str(archive["header"]))
        return (
            header["version"],
            sorted(header["state"]),
            {name: own.dtype.kind for name, own in archive.items()},
        )


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:With n_neighbors:UserWarning")
@pytest.mark.parametrize("name", cases())
def test_python_gives_the_results_that_cpp_must_give(tmp_path, name):
    path, (model, X, _) = FOLDER / f"{name}.npz", cases()[name]
    with np.load(FOLDER / "cases.npz") as stored:
        found = results(uncrease.load(path), stored[f"rows.{name}"])
        assert found.tobytes() == stored[f"results.{name}"].tobytes()
    model.fit(X).save(tmp_path / "fresh.npz")
    assert layout(tmp_path / "fresh.npz") == layout(path)


if __name__ == "__main__":
    arrays = {}
    for name, (model, X, new) in cases().items():
        model.fit(X).save(FOLDER / f"{name}.npz")
        # Column by column, so that the C++ test reads that order too.
        arrays[f"rows.{name}"] = np.asfortranarray(new.reshape(len(new), -1))
        arrays[f"results.{name}"] = results(model, new)
    np.savez(FOLDER / "cases.npz", **arrays)

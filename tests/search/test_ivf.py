"""Approximate neighbours: their recall, their graph and their bits."""

import numpy as np
import pytest
from hard_inputs import assert_matches_brute_force
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import procrustes
from sklearn.neighbors import NearestNeighbors

import uncrease
import uncrease_ref as ref
from helpers import assert_parity, assert_same_bytes, ignore_shape_warnings, swiss_roll
from uncrease import LandmarkIsomap
from uncrease._verification.cases import sparse_of

pytestmark = [pytest.mark.native, ignore_shape_warnings]


def embedded(n, dims, cols, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, dims)) @ rng.normal(size=(dims, cols))


@pytest.mark.slow
@pytest.mark.parametrize("dims", [4, 7])
def test_large_wide_rows_get_the_recall_that_is_reported(dims):
    X = embedded(33_000, dims, 32)
    model = LandmarkIsomap(n_neighbors=10, n_landmarks=8, repair=False).fit(X)
    assert 0.97 <= model.neighbor_recall_ < 1
    true = NearestNeighbors(n_neighbors=11).fit(X).kneighbors(X[:2000])[1][:, 1:]
    graph = model.graph_
    found = [np.isin(own, graph[row].indices).mean() for row, own in enumerate(true)]
    assert max(0.97, model.neighbor_recall_ - 0.01) <= np.mean(found) < 1
    assert_same_bytes(model.transform(X[:2000]), model.embedding_[:2000])


def test_noise_and_small_tables_are_searched_exactly():
    for X, neighbors in ((embedded(3000, 40, 40), "approximate"), (embedded(3000, 3, 40), "auto")):
        model = LandmarkIsomap(neighbors=neighbors).fit(X)
        assert model.neighbor_recall_ == 1
        assert_same_bytes(model.embedding_, LandmarkIsomap(neighbors="exact").fit_transform(X))


def test_a_noisy_roll_in_many_columns_is_repaired(tmp_path):
    roll, truth = swiss_roll(3000, noise=0.5)
    rng = np.random.default_rng(0)
    rows = np.vstack([roll, rng.uniform(roll.min(0), roll.max(0), (90, 3)), roll[:200]])
    X = rows @ np.linalg.qr(rng.normal(size=(40, 3)))[0].T
    model = LandmarkIsomap(neighbors="approximate").fit(X)
    assert model._model_.neighbor_recall
    assert procrustes(truth, model.embedding_[:3000])[2] < 0.02
    model.save(tmp_path / "roll.npz")
    assert_same_bytes(uncrease.load(tmp_path / "roll.npz").transform(X), model.transform(X))


def test_components_are_bridged():
    X = embedded(2000, 5, 20) + 500 * (np.arange(2000) % 7)[:, None]
    model = LandmarkIsomap(neighbors="approximate", repair=False).fit(X)
    assert model._model_.neighbor_recall
    assert (model.n_bridges_, connected_components(model.graph_)[0]) == (6, 1)


CASES = {
    "plain": lambda X: X,
    "few columns": lambda X: X[:, :3].copy(),
    "many columns": lambda X: np.tile(X, 26)[:, :301].copy(),
    "a thin sheet": lambda X: X[:, :1] * np.arange(12) + 1e4 * (X[:, 1:2] > 0),
    "ties and copies": lambda X: (X / 3).round() + 0.5,
    "outliers": lambda X: X * np.where(np.arange(len(X)) % 97, 1, 1e6)[:, None],
    "huge": lambda X: (X + 1e6) * 1e150,
    "sparse": lambda X: sparse_of(np.maximum(X, 0)),
    "float32": np.float32,
}


@pytest.mark.slow
@pytest.mark.parametrize("method", ["auto", "float32", "int16"])
@pytest.mark.parametrize("kind", ["euclidean", "cosine"])
@pytest.mark.parametrize("case", CASES)
def test_each_filter_finds_what_brute_force_finds_in_the_probed_lists(case, kind, method):
    options = ref.IsomapOptions(2, None, 6, ref.Space(kind), repair=False, neighbors="approximate")
    X = CASES[case](embedded(900, 4, 12))
    assert assert_matches_brute_force(method, ref.isomap_fit, X, options).neighbor_recall >= 0.97


def test_sparse_rows_give_the_dense_bits():
    X, model = np.maximum(embedded(3000, 6, 30), 0), LandmarkIsomap(neighbors="approximate")
    assert_same_bytes(model.fit_transform(sparse.csr_array(X)), model.fit_transform(X))
    assert model.neighbor_recall_ < 1


@pytest.mark.parametrize("n", [1, 2, 5])
def test_tiny_tables(n):
    assert assert_parity(
        ref.isomap_fit, embedded(n, 2, 9), ref.IsomapOptions(neighbors="approximate")
    )


def test_other_metrics_are_refused(backend):
    with pytest.raises(ValueError, match="Euclidean or cosine"):
        LandmarkIsomap(metric="manhattan", neighbors="approximate", backend=backend).fit(np.eye(5))

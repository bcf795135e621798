"""Approximate neighbours: their recall, their graph and their bits."""

import numpy as np
import pytest
from hard_inputs import KINDS, hard_input
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist

import uncrease
import uncrease_ref as ref
from helpers import assert_parity, assert_same_bytes, ignore_shape_warnings, swiss_roll
from uncrease import LandmarkIsomap, NeighborGraph
from uncrease._verification.cases import sparse_of
from uncrease_ref.search.rounded.rounding import round_rows

pytestmark = [pytest.mark.native, ignore_shape_warnings]


def embedded(n, dims, cols, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, dims)) @ rng.normal(size=(dims, cols))


def true_recall(graph, X):
    """Count the listed rows that are no farther than the true last neighbour, for 500 rows."""
    k = graph.indices_.shape[1]
    reach = np.sort(cdist(X[:500], X), axis=1)[:, k]
    return (graph.distances_[:500] <= reach[:, None] * (1 + 1e-9)).mean()


@pytest.mark.slow
@pytest.mark.parametrize(("dims", "least"), [(4, 0.99), (12, 0.97), (100, 0.9)])
def test_large_wide_rows_get_the_recall_that_is_reported(dims, least):
    X = embedded(33_000, dims, 100)
    graph = NeighborGraph().fit(X)
    assert graph._graph_.recall >= least
    assert true_recall(graph, X) == pytest.approx(graph.recall_, abs=0.02)
    listed = np.linalg.norm(X[:500, None] - X[graph.indices_[:500]], axis=2)
    np.testing.assert_allclose(graph.distances_[:500], listed, rtol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("change", ["a large column", "a large offset", "unequal lengths", *KINDS])
def test_rounding_keeps_the_neighbours_of_awkward_rows(change):
    X = hard_input(change, 6000, 130) if change in KINDS else embedded(6000, 10, 130)
    X[:, 3] *= 1000 if change == "a large column" else 1
    X[:, 3] += 1e5 * (change == "a large offset")
    if change == "unequal lengths":
        X *= np.random.default_rng(0).lognormal(0, 1.5, (6000, 1))
    assert true_recall(NeighborGraph(15, neighbors="approximate").fit(X), X) >= 0.9


def test_small_tables_are_searched_exactly():
    assert NeighborGraph().fit(embedded(3000, 3, 40))._graph_.recall is None


@pytest.mark.slow
def test_very_wide_rows_are_approximated_from_fewer_rows():
    X = embedded(6000, 5, 4000).astype(np.float32)
    assert NeighborGraph().fit(X)._graph_.recall >= 0.99


@pytest.mark.parametrize("cols", [3, 64, 1000, 4096])
def test_rounded_distances_are_close_to_the_true_ones(cols):
    X = np.random.default_rng(0).standard_t(4, (40, cols))
    rounded, lengths = round_rows(X, 1.0), np.linalg.norm(X, axis=1)
    assert np.abs(rounded.entries).max() <= 63
    assert np.square(rounded.entries.astype(int)).sum(1).max() < 2**15
    errors = np.abs(rounded.rdists(rounded) - cdist(X, X, "sqeuclidean"))
    assert (errors < 0.06 * np.outer(lengths, lengths)).all()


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
@pytest.mark.parametrize("kind", ["euclidean", "cosine"])
@pytest.mark.parametrize("case", CASES)
def test_the_backends_agree(case, kind):
    X = CASES[case](embedded(900, 4, 12))
    assert_parity(ref.neighbor_graph, X, 6, ref.Space(kind), "approximate")


@pytest.mark.slow
def test_the_backends_agree_on_descent_and_further_probes():
    X = np.random.default_rng(0).normal(size=(5000, 300)).astype(np.float32)
    assert 0.9 <= assert_parity(ref.neighbor_graph, X, 25, ref.Space(), "approximate").recall < 1


@pytest.mark.slow
def test_the_backends_agree_on_bridges_from_a_sample():
    X = embedded(8400, 3, 9) + 50 * np.random.default_rng(1).normal(size=(6, 9)).repeat(1400, 0)
    options = ref.IsomapOptions(2, 8, 4, repair=False, neighbors="approximate")
    assert assert_parity(ref.isomap_fit, X, options).graph.n_bridges == 5


@pytest.mark.slow
def test_lists_that_lose_their_hubs_are_refilled_without_a_second_search():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(2600, 40)), 0.5 * rng.normal(size=(14, 40))])
    options = ref.IsomapOptions(2, 15, 4, neighbors="approximate")
    model = assert_parity(ref.isomap_fit, X, options)
    assert len(model.left_out.rows) >= 14  # the planted hubs
    assert model.neighbor_recall  # a second search of so few rows would have been exact


def test_sparse_rows_give_the_dense_bits():
    X, model = np.maximum(embedded(3000, 6, 30), 0), LandmarkIsomap(neighbors="approximate")
    assert_same_bytes(model.fit_transform(sparse.csr_array(X)), model.fit_transform(X))
    assert model._model_.neighbor_recall


@pytest.mark.parametrize("n", [1, 2, 5])
def test_tiny_tables(n):
    assert assert_parity(
        ref.isomap_fit, embedded(n, 2, 9), ref.IsomapOptions(neighbors="approximate")
    )


def test_other_metrics_are_refused(backend):
    with pytest.raises(ValueError, match="Euclidean or cosine"):
        LandmarkIsomap(metric="manhattan", neighbors="approximate", backend=backend).fit(np.eye(5))

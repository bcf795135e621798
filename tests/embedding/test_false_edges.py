"""Rows that should not be nodes, rings of clusters, and lengths under the cosine metric."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.neighbors import NearestNeighbors

import uncrease_ref as ref
from helpers import agreement, assert_parity, assert_same_bytes, ignore_shape_warnings, swiss_roll
from uncrease import LandmarkIsomap, NeighborEmbedding
from uncrease_ref.graph.connected import connected
from uncrease_ref.numeric.execution import DEFAULT
from uncrease_ref.search.nearest_points import make_index

pytestmark = [pytest.mark.native, ignore_shape_warnings]
BOTH = pytest.mark.parametrize("kind", [LandmarkIsomap, NeighborEmbedding])


def purity(embedding, classes):
    nearest = NearestNeighbors(n_neighbors=10).fit(embedding).kneighbors()[1]
    return (classes[nearest] == classes[:, None]).mean()


def left_out(model):
    return model.left_out_.tolist()


@BOTH
@pytest.mark.parametrize("row", [0, 500])
@pytest.mark.slow
def test_a_row_with_one_value_leaves_the_others_as_they_were(kind, row):
    X = load_digits().data[:700]
    X[row, 1:] = np.nan
    model = kind(missing="ignore").fit(X)
    assert left_out(model) == [row]
    assert_same_bytes(
        np.delete(model.embedding_, row, 0), kind().fit_transform(np.delete(X, row, 0))
    )


@BOTH
@pytest.mark.parametrize("stopping", [0.05, 0.6])
@pytest.mark.slow
def test_those_who_stop_early_do_not_collapse_a_survey(kind, stopping):
    rng = np.random.default_rng(0)
    groups, count = rng.integers(0, 3, 1000), int(1000 * stopping)
    X = np.clip(np.round(rng.normal(3, 1.5, (3, 20))[groups] + rng.normal(size=(1000, 20))), 1, 5)
    X[:count, 3:] = np.nan
    complete = kind(missing="ignore").fit_transform(X)[count:]
    assert len(np.unique(complete, axis=0)) == len(complete)
    assert purity(complete, groups[count:]) > 0.95


@BOTH
@pytest.mark.parametrize("hubs", [1, 10, 40])
@pytest.mark.slow
def test_hubs_leave_the_others_as_they_were(kind, hubs):
    X = make_blobs(900, 500, centers=3, center_box=(-0.5, 0.5), random_state=0)[0]
    central = X.mean(0) + np.random.default_rng(0).normal(0, 0.01, (hubs, 500))
    model = kind().fit(np.vstack([X, central]))
    assert left_out(model) == list(range(900, 900 + hubs))
    assert_same_bytes(model.embedding_[:900], kind().fit_transform(X))
    assert_same_bytes(model.embedding_[900:], model.transform(central))


@BOTH
@pytest.mark.parametrize("form", ["dense", "sparse", "distances"])
def test_an_outlier_and_its_copy_hang_on_their_nearest_node(kind, form):
    roll = swiss_roll(600)[0]
    X = np.vstack([[[0, 300, 0]] * 2, roll])
    data = {"dense": X, "sparse": sparse.csr_matrix(X), "distances": cdist(X, X)}[form]
    model = kind(metric="precomputed" if form == "distances" else "euclidean").fit(data)
    assert left_out(model) == [0, 1]
    distances = cdist(X[:1], roll)[0]
    assert model.graph_[1].indices.tolist() == [2 + distances.argmin()]
    assert model.graph_[1].data[0] == pytest.approx(distances.min())
    assert_same_bytes(model.transform(data), model.embedding_)


def test_hubs_are_found_among_few_rows():
    X, y = make_blobs(250, 500, centers=3, center_box=(-0.7, 0.7), random_state=0)
    central = X.mean(0) + np.random.default_rng(0).normal(0, 0.01, (10, 500))
    assert purity(NeighborEmbedding().fit_transform(np.vstack([X, central]))[:250], y) > 0.99


def test_classes_with_half_of_many_values_keep_their_own_nodes():
    X, y = (part[:700] for part in load_digits(return_X_y=True))
    X[y >= 2, 30:] = np.nan
    assert len(left_out(NeighborEmbedding(missing="ignore").fit(X))) < 0.01 * len(X)


def test_a_sparse_cluster_is_drawn_as_a_cluster():
    X, y = make_blobs(
        [950, 50], 5, centers=[[0] * 5, [90] * 5], cluster_std=[1, 12], random_state=0
    )
    model = NeighborEmbedding().fit(X)
    assert left_out(model) == []
    assert purity(model.embedding_, y) == 1


def test_ordinary_rows_are_all_nodes():
    for X in (load_digits().data, swiss_roll(2000, 0.5)[0]):
        assert left_out(LandmarkIsomap().fit(X)) == []


def clusters_along(angles, seed, size=30):
    """Return wide, noisy clusters at these angles of a circle, and each row's angle."""
    rng, own = np.random.default_rng(seed), np.repeat(angles, size)
    plane = np.linalg.qr(rng.normal(size=(40, 2)))[0]
    return np.c_[np.cos(own), np.sin(own)] @ plane.T + rng.normal(0, 0.03, (len(own), 40)), own


@BOTH
@pytest.mark.parametrize("count", [4, 7, 12])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_a_ring_of_separate_clusters_stays_a_ring(kind, count, metric):
    X, angles = clusters_along(2 * np.pi * np.arange(count) / count, count)
    model = kind(metric=metric).fit(X)
    x, y = (model.embedding_ - model.embedding_.mean(0)).T
    assert model._isomap.graph.n_bridges == count - 1
    assert agreement(np.arctan2(y, x) / (2 * np.pi), angles) > 0.97


@BOTH
def test_a_ring_is_closed_where_long_lists_cross_all_gaps_but_one(kind):
    gaps = np.linspace(1, 1.5, 12)
    X = clusters_along(2 * np.pi * gaps.cumsum() / gaps.sum(), 0, 12)[0]
    assert_parity(ref.neighbor_fit, X, ref.NeighborOptions(max_iter=2))
    graph = kind(n_neighbors=15).fit(X).graph_.tocoo()
    joined = set(zip(graph.row // 12, graph.col // 12, strict=True))
    assert joined >= {(cluster, (cluster + 1) % 12) for cluster in range(12)}


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("turn", [0.6, 0.8])
def test_an_open_arc_of_clusters_is_not_closed(d, turn):
    X, angles = clusters_along(np.linspace(0, 2 * np.pi * turn, 14), 0)
    assert abs(np.corrcoef(LandmarkIsomap(d).fit_transform(X)[:, 0], angles)[0, 1]) > 0.99


@pytest.mark.parametrize("clusters", [5, 40])
def test_the_bridges_are_the_relative_neighbourhood_graph(clusters):
    rng = np.random.default_rng(clusters)
    X = np.repeat(rng.random((clusters, 2)), 6, 0) + rng.normal(0, 1e-3, (6 * clusters, 2))
    gaps = cdist(X, X).reshape(clusters, 6, clusters, 6).min((1, 3))
    expected = gaps <= np.maximum(gaps[:, None], gaps).min(2)
    expected &= gaps <= 2.5 * minimum_spanning_tree(gaps).max()
    points = make_index("X", X, ref.Space())
    graph = connected(points, points.nearest_others(4, DEFAULT), True, True, DEFAULT)
    assert_parity(ref.isomap_fit, X, ref.IsomapOptions(2, 4))
    joined = np.zeros_like(expected)
    joined[graph.entry_rows() // 6, graph.indices // 6] = True
    assert (joined == expected).all()


def test_cosine_geodesics_unroll_a_sheet_as_euclidean_ones_do():
    roll, sheet = swiss_roll(1500)
    X = np.c_[roll - roll.mean(0), np.full(1500, 100)]
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    found = LandmarkIsomap(metric="cosine").fit_transform(unit * np.arange(1, 1501)[:, None])
    np.testing.assert_allclose(found, LandmarkIsomap().fit_transform(unit), atol=1e-9)
    # Projecting the roll onto the sphere bends it a little.
    plain = LandmarkIsomap().fit_transform(roll)
    assert procrustes(sheet, found)[2] < procrustes(sheet, plain)[2] + 1e-3

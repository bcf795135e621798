from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

import uncrease
import uncrease_ref as ref
from helpers import swiss_roll


def column(*values):
    return np.array(values, float)[:, None]


def as_sparse(graph):
    return csr_matrix((graph.weights, graph.indices, graph.indptr), (len(graph.indptr) - 1,) * 2)


def from_dense(weights):
    matrix = csr_matrix(np.maximum(weights, weights.T))
    return ref.Graph(matrix.indptr, matrix.indices, matrix.data, 0)


def neighbours(graph, row):
    return graph.indices[graph.indptr[row] : graph.indptr[row + 1]].tolist()


def test_graph_is_the_union_of_scikit_learns_choices(backend):
    X = swiss_roll(400)[0]
    chosen = kneighbors_graph(X, 7, mode="distance")
    ours = as_sparse(uncrease.knn_graph(X, 7, backend=backend))
    assert abs(ours - chosen.maximum(chosen.T)).max() < 1e-12


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_two_groups_get_one_bridge(backend, metric):
    X = column(0, 1, 2, 50, 51, 52)
    data = cdist(X, X) if metric == "precomputed" else X
    graph = uncrease.knn_graph(data, 2, metric=metric, backend=backend)
    assert (graph.n_bridges, neighbours(graph, 2), neighbours(graph, 3)) == (
        1,
        [0, 1, 3],
        [2, 4, 5],
    )
    with pytest.warns(UserWarning, match="fell into 2 pieces"):
        model = uncrease.LandmarkIsomap(1, n_neighbors=2, metric=metric, backend=backend).fit(data)
    np.testing.assert_allclose(model.embedding_, X - 26, atol=1e-12)


def test_bridges_are_the_shortest_links_in_turn(backend):
    rng = np.random.default_rng(0)
    X = (rng.integers(0, 6, (25, 1, 2)) * 10 + [[0, 0], [0, 1], [1, 0]]).reshape(-1, 2)
    squares = cdist(X, X, "sqeuclidean") + np.diag([np.inf] * len(X))
    linked = np.zeros(squares.shape, bool)
    np.put_along_axis(linked, np.argsort(squares, kind="stable")[:, :2], True, 1)
    bridges = 0
    while (labels := connected_components(linked, directed=False)[1]).any():
        apart = [
            (squares[a, b], a, b)
            for a, b in combinations(range(len(X)), 2)
            if labels[a] != labels[b]
        ]
        linked[min(apart)[1:]] = True
        bridges += 1
    graph = uncrease.knn_graph(X, 2, backend=backend)
    assert graph.n_bridges == bridges > 10
    assert graph.indices.tolist() == np.nonzero(linked | linked.T)[1].tolist()


def test_one_neighbour_connects_by_union(backend):
    X = column(0, 1, 3, 7)
    graph = uncrease.knn_graph(X, 1, backend=backend)
    assert graph.n_bridges == 0
    assert (uncrease.landmark_geodesics(graph, range(4), backend=backend) == cdist(X, X)).all()


def test_twins(backend):
    X = column(0, 0, 0, 1, 2, 3)
    graph = uncrease.knn_graph(X, 2, backend=backend)
    assert all(row not in neighbours(graph, row) for row in range(6))
    assert (graph.weights == 0).sum() == 6
    embedding = uncrease.LandmarkIsomap(1, n_neighbors=2, backend=backend).fit_transform(X)
    assert embedding[0] == embedding[1] == embedding[2]


def test_ties_go_to_the_lowest_rows(core):
    lattice = np.array(list(np.ndindex(3, 3)), float)
    assert core.nearest_points(lattice, lattice[4:5], 3).indices.tolist() == [[4, 1, 3]]
    assert neighbours(core.knn_graph(lattice, 2), 4) == [1, 3, 5, 7]
    assert neighbours(core.knn_graph(lattice, 1), 4) == [1, 7]


def test_landmarks_are_each_the_farthest(backend, digits):
    distances = cdist(digits[:300], digits[:300], "sqeuclidean")
    expected = [0]
    while len(expected) < 50:
        expected.append(distances[expected].min(0).argmax())
    assert uncrease.farthest_point_landmarks(digits[:300], 50, backend=backend).tolist() == expected


def test_landmarks_stop_at_copies(backend):
    assert uncrease.farthest_point_landmarks(
        column(5, 5, 9, 9, 5), 4, backend=backend
    ).tolist() == [0, 2]


def test_geodesics_equal_scipys_to_the_bit(backend):
    graph = uncrease.knn_graph(swiss_roll(1500)[0], 6, backend=backend)
    landmarks = np.append(np.arange(0, 1500, 21), [0, 0])
    expected = dijkstra(as_sparse(graph), indices=landmarks)
    assert (uncrease.landmark_geodesics(graph, landmarks, backend=backend) == expected).all()


def test_a_graph_that_resists_sweeps(backend):
    # A hub puts the nodes of a path in random order, so each sweep advances a step or two.
    n, rng = 2500, np.random.default_rng(0)
    weights = np.diag(rng.uniform(1, 2, n - 1), 1)
    weights[:-1, -1] = 1e6 + rng.uniform(0, 0.5, n - 1)
    graph, landmarks = from_dense(weights), [n - 1, *range(0, n - 1, 61)]
    expected = dijkstra(as_sparse(graph), indices=landmarks)
    assert (uncrease.landmark_geodesics(graph, landmarks, backend=backend) == expected).all()


def test_no_path_is_infinity(backend):
    graph = from_dense(np.diag(np.arange(59) % 7, 1))
    expected = dijkstra(as_sparse(graph))
    assert np.isinf(expected).any()
    assert (uncrease.landmark_geodesics(graph, range(60), backend=backend) == expected).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"indptr": [0, 1, 5, 4]}, "indptr must rise"),
        ({"indices": [1, 0, 2, 7]}, "indices holds 7"),
        ({"indices": [2, 0, 2, 1]}, "both ends"),
        ({"weights": [1, 2, 1, 1]}, "one weight"),
        ({"weights": [-1, -1, 1, 1]}, "at least 0"),
        ({"weights": [np.nan] * 4}, "at least 0"),
    ],
)
def test_a_broken_graph_is_refused(backend, change, message):
    graph = uncrease.knn_graph(column(0, 1, 2), 1, backend=backend)
    with pytest.raises(ValueError, match=message):
        uncrease.landmark_geodesics(graph._replace(**change), [0], backend=backend)
    with pytest.raises(ValueError, match="landmarks holds 3"):
        uncrease.landmark_geodesics(graph, [3], backend=backend)

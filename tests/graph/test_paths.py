"""Each method for shortest paths, forced and compared with an exhaustive search."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import bellman_ford, dijkstra

import uncrease
import uncrease_ref as ref
from helpers import assert_same_bytes
from uncrease._backend import native_module

METHODS = ["auto", "dijkstra", "sweeps"]


def as_matrix(graph):
    return csr_matrix((graph.weights, graph.indices, graph.indptr))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 2, 33, 70])
@pytest.mark.parametrize("p", [1, 2, 12])
def test_geodesics_are_those_of_bellman_ford(core, method, count, p):
    graph = ref.knn_graph(np.random.default_rng(0).standard_cauchy((150, p)), 3)
    landmarks = np.random.default_rng(1).permutation(150)[:count]
    expected = bellman_ford(as_matrix(graph), indices=landmarks)
    for level in core.simd_levels():
        execution = ref.Execution(simd=level, path_method=method)
        assert_same_bytes(core.landmark_geodesics(graph, landmarks, execution), expected)


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [4, 64])
@pytest.mark.parametrize("budget", [0, 2**30])
def test_a_whole_fit_has_the_bits_of_the_reference(method, count, budget):
    X = np.random.default_rng(0).random((500, 2))
    options = ref.IsomapOptions(2, 6, count, memory_budget=budget)
    found = native_module().isomap_fit(X, options, ref.Execution(path_method=method))
    assert_same_bytes(found, ref.isomap_fit(X, options))


@pytest.mark.native
@pytest.mark.parametrize("method", ["auto", "sweeps"])
def test_a_graph_that_takes_many_sweeps(method):
    graph = native_module().knn_graph(np.random.default_rng(0).random((20_000, 2)), 6)
    landmarks, execution = np.arange(70), ref.Execution(path_method=method)
    found = native_module().landmark_geodesics(graph, landmarks, execution)
    assert_same_bytes(found, dijkstra(as_matrix(graph), indices=landmarks))


@pytest.mark.native
def test_a_graph_whose_paths_have_few_edges():
    core, landmarks = native_module(), np.arange(40)
    graph = core.knn_graph(np.random.default_rng(0).normal(size=(17_000, 8)), 5)
    expected = dijkstra(as_matrix(graph), indices=landmarks)
    for level in core.simd_levels():
        found = core.landmark_geodesics(graph, landmarks, ref.Execution(simd=level))
        assert_same_bytes(found, expected)


def test_paths_that_prefer_many_short_edges_to_a_few_long_ones(core):
    rng, n = np.random.default_rng(0), 1500
    chain, lengths = rng.permutation(n), np.zeros((n, n))
    lengths[np.arange(n).repeat(4), rng.integers(n, size=4 * n)] = 1e4
    lengths[chain[:-1], chain[1:]] = 1 + rng.random(n - 1)
    np.fill_diagonal(lengths, 0)
    matrix, landmarks = csr_matrix(np.maximum(lengths, lengths.T)), np.arange(40)
    graph = ref.Graph(matrix.indptr.astype(np.int64), matrix.indices, matrix.data, 0)
    found = core.landmark_geodesics(graph, landmarks)
    assert_same_bytes(found, dijkstra(matrix, indices=landmarks))


def test_users_can_ask_for_dijkstra_alone(backend):
    X = np.random.default_rng(0).random((300, 3))
    usual = uncrease.LandmarkIsomap(backend=backend).fit(X)
    asked = uncrease.LandmarkIsomap(path_method="dijkstra", backend=backend).fit(X)
    assert_same_bytes(asked.embedding_, usual.embedding_)
    found = uncrease.landmark_geodesics(usual.graph_, [5], path_method="dijkstra", backend=backend)
    assert_same_bytes(found, dijkstra(usual.graph_, indices=[5]))
    with pytest.raises(ValueError, match="path_method"):
        uncrease.LandmarkIsomap(path_method="FW", backend=backend).fit(X)

"""The layout's steps against the gradient of the energy that they descend."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist

import uncrease_ref as ref
from uncrease_ref.embedding.layout import forces

X = np.random.default_rng(0).normal(size=(12, 4))


def test_attractions_fall_with_the_rank_and_average_one():
    graph = forces.attractions(ref.knn_graph(X, 3), 3)
    ranks = cdist(X, X).argsort().argsort()
    own = np.where((ranks >= 1) & (ranks <= 3), 1 / np.maximum(ranks, 1), 0)
    expected = (own + own.T) * len(X) / (own + own.T).sum()
    found = csr_matrix((graph.weights, graph.indices, graph.indptr)).toarray()
    assert found == pytest.approx(expected)


def test_the_mean_first_step_is_the_negative_gradient():
    graph = forces.attractions(ref.knn_graph(X, 3), 3)
    weights = csr_matrix((graph.weights, graph.indices, graph.indptr)).toarray()
    start, push = X[:, :2].copy(), forces.REPULSION * forces.FIRST_PUSH / (len(X) - 1)

    def energy(flat):
        squares = cdist(*[flat.reshape(-1, 2)] * 2, "sqeuclidean")
        return (weights * np.log1p(squares) + push / (1 + squares)).sum() / 4

    steps = [
        forces.descend(graph, start, forces.Descent(1, 1, 0, seed, None), ref.Execution())[0]
        for seed in range(400)
    ]
    gradient = approx_fprime(start.ravel(), energy).reshape(-1, 2)
    expected = start - gradient / np.maximum(weights.sum(1, keepdims=True), 1)
    assert np.mean(steps, 0) == pytest.approx(expected, abs=0.01)

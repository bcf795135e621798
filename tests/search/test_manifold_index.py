"""The k-d tree of Euclidean proxies, compared with brute force on the manifold."""

import numpy as np
import pytest
from hard_inputs import assert_matches_brute_force

import uncrease_ref as ref
from helpers import assert_parity, planted_clusters
from uncrease.manifolds import SO, SPD, Grassmannian, HyperbolicPoincare

pytestmark = pytest.mark.native


@pytest.mark.parametrize("method", ["brute_force", "kd_tree"])
@pytest.mark.parametrize("manifold", [SO(3), SPD(2), HyperbolicPoincare(2)], ids=str)
def test_copies_and_extreme_points(method, manifold):
    points = manifold.random_points(150, 0)
    if manifold.space.kind != "rotations":  # towards the singular matrices, or the boundary
        points = manifold.exp(points[0], 3 * manifold.log(points[0], points))
    X = points[np.random.default_rng(0).integers(0, 150, 260)].reshape(260, -1)
    assert assert_matches_brute_force(method, ref.knn_graph, X, 2, manifold.space).n_bridges > 0
    assert_matches_brute_force(method, ref.nearest_points, X[:200], X[150:], 3, manifold.space)


@pytest.mark.parametrize("manifold", [SO(3), SO(5), Grassmannian(4, 2)], ids=str)
def test_bridges_between_distant_clusters(manifold):
    X = planted_clusters(manifold, 3, 40, spread=0.02)[0].reshape(120, -1)
    assert assert_parity(ref.knn_graph, X, 5, manifold.space).n_bridges == 2


def test_covariances_in_mixed_units_and_one_nearly_singular():
    units = np.array([1, 1e-7, 1e5])
    X = SPD(3).random_points(200, 0)
    X[[0, 77]] = np.diag([1, 1, 1e-14]), np.eye(3) - (1 - 1e-12) / 3
    assert_parity(ref.knn_graph, (X * units * units[:, None]).reshape(200, 9), 4, SPD(3).space)

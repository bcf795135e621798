"""The loops of a Rips filtration, against ripser."""

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform
from sklearn.neighbors import kneighbors_graph

import uncrease_ref as ref
from helpers import assert_parity, assert_same_refusal


def distances(kind, seed):
    rng = np.random.default_rng(seed)
    points = rng.random((int(rng.integers(5, 45)), 2 + seed % 3))
    if kind == "tied":
        return squareform(pdist((points * 5).round(), "cityblock"))
    if kind == "no metric":
        return squareform(rng.random(len(pdist(points))))
    if kind == "geodesic":
        paths = shortest_path(kneighbors_graph(points, 3, mode="distance"), directed=False)
        return np.minimum(np.minimum(paths, paths.T), 9)
    return squareform(pdist(points))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["euclidean", "tied", "no metric", "geodesic"])
def test_the_bars_are_those_of_ripser(core, kind):
    ripser, count = pytest.importorskip("ripser").ripser, 0
    for seed in range(8):
        matrix = distances(kind, seed).astype(np.float32).astype(float)  # as ripser holds them
        expected = ripser(matrix, distance_matrix=True, coeff=47)["dgms"][1]
        assert sorted(core.persistent_loops(matrix).tolist()) == sorted(expected.tolist())
        count += len(expected)
    assert count > 8


@pytest.mark.native
def test_a_hexagon_closes_at_its_sides_and_fills_at_its_short_diagonals():
    turns = np.arange(6) * np.pi / 3
    matrix = squareform(pdist(np.column_stack([np.cos(turns), np.sin(turns)])))
    np.testing.assert_allclose(assert_parity(ref.persistent_loops, matrix), [[1, np.sqrt(3)]])


@pytest.mark.native
def test_too_many_points_are_refused():
    assert_same_refusal("at most 256", ref.persistent_loops, 1 - np.eye(257))

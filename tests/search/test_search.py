"""Trees, shortlists and lazy updates against brute force, at sizes that bring them into play."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

import uncrease_ref as ref
from helpers import assert_parity, assert_same_bytes, planted_clusters
from uncrease._backend import native_module
from uncrease.manifolds import SO, SPD, Grassmannian, HyperbolicPoincare


def hard_input(name, n, p):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(n, p))
    if name == "near ties":  # all at one distance from row 0, to within float32 rounding
        X /= np.linalg.norm(X, axis=1, keepdims=True) * (1 + rng.uniform(0, 1e-9, (n, 1)))
        X[::50] = rng.normal(0, 1e-10, (len(X[::50]), p))
    if name == "lattice":
        X = rng.integers(0, 2, (n, p)) / 3
    if name == "offset":
        X += 1e9
    if name == "far blobs":
        X += 1e7 * rng.integers(0, 3, (n, 1))
    if name == "outliers":
        X[[0, n // 2]] *= [[1e45], [1e12]]
    if name == "copies":
        X[rng.random(n) < 0.6] = X[7]
    if name == "islands":
        X += 100 * rng.normal(size=(n // 6, p))[rng.integers(0, n // 6, n)]
    return X


KINDS = ["near ties", "lattice", "offset", "far blobs", "outliers", "copies", "islands"]


@pytest.mark.parametrize(
    ("kind", "name"), [("euclidean",) * 2, ("cosine",) * 2, ("manhattan", "cityblock")]
)
@pytest.mark.parametrize("p", [3, 30])
def test_nearest_points_match_scipy(core, kind, name, p):
    points, queries = np.split(np.random.default_rng(0).normal(size=(400, p)), [300])
    distances = cdist(queries, points, name)
    found = core.nearest_points(points, queries, 70, ref.Space(kind))
    assert (found.indices == np.argsort(distances)[:, :70]).all()
    assert np.abs(found.distances - np.sort(distances)[:, :70]).max() < 1e-13


@pytest.mark.native
@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("p", [4, 21])
def test_fast_searches_lose_no_winner(name, p):
    X = hard_input(name, 800, p)
    assert_parity(ref.knn_graph, X, 3)
    assert_parity(ref.farthest_point_landmarks, X, 60)
    assert_parity(ref.nearest_points, X[1:500], X[300:] * (1 + 1e-9), 2)
    assert_parity(ref.nearest_prototypes, X[1:300], X, 1)


@pytest.mark.native
@pytest.mark.parametrize("name", KINDS)
def test_grouped_rows_lose_no_winner(name):
    X = hard_input(name, 9000, 5)
    assert_parity(ref.nearest_prototypes, X[1:201], X, 1)
    assert_parity(ref.map_winners, X[1:201], ref.Grid(10, 20), 0.3, X)


@pytest.mark.native
@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("rank", [6, 201])
def test_outlines_of_wide_rows_lose_no_winner(name, rank):
    rng = np.random.default_rng(2)
    X = hard_input(name, 8200, rank) @ np.linalg.qr(rng.normal(size=(201, rank)))[0].T
    X[::3] += rng.normal(0, 1e-3, X[::3].shape)
    state = ref.epoch_state((X[1:131] + X[131:261]) / 2, ref.Coupling("nearest"))
    # Pieces too short to be grouped take the search that the tests above hold to the reference.
    native, pieces = native_module(), (X[:4096], X[4096:8192], X[8192:])
    expected = ref.tree_sum((native.accumulate(state, piece) for piece in pieces), ref.merge)
    for level in native.simd_levels():
        accumulator, execution = native.Accumulator(), ref.Execution(simd=level)
        for _ in range(2):  # the second pass makes the outlines
            assert_same_bytes(accumulator.accumulate(state, X, execution), expected)


@pytest.mark.native
@pytest.mark.parametrize("factor", [1e-160, 1, 1e160])
def test_sketches_lose_no_winner_in_heavy_tails_or_beside_a_distant_map(factor):
    X = np.random.default_rng(3).standard_cauchy((8300, 17)) * factor
    for points in (X[:150], X[:150] / 1e9, X[:150] + 1e6 * factor):
        assert_parity(ref.nearest_prototypes, points, X, 1)


@pytest.mark.native
def test_many_features():
    assert_parity(ref.knn_graph, np.eye(300) / 3, 4)
    assert_parity(ref.knn_graph, hard_input("near ties", 230, 600), 4)


@pytest.mark.native
@pytest.mark.parametrize("budget", [0, 2**30])
def test_a_few_landmarks_are_solved_one_by_one(budget):
    options = ref.IsomapOptions(1, 4, 2, memory_budget=budget, repair=False)
    assert_parity(ref.isomap_fit, np.random.default_rng(0).random((8300, 2)), options)


@pytest.mark.native
@pytest.mark.parametrize(("n", "p", "count"), [(20_000, 2, 70), (12_000, 3, 33), (131_100, 2, 64)])
def test_scattered_landmarks_have_scipys_geodesics(n, p, count):
    """These take the orders of pivots, and the largest is solved in place."""
    native, X = native_module(), np.random.default_rng(0).random((n, p))
    model = native.isomap_fit(X, ref.IsomapOptions(2, 6, count, repair=False))
    links = csr_matrix((model.graph.weights, model.graph.indices, model.graph.indptr))
    expected = dijkstra(links, indices=model.extension.sources).T.copy()
    for level in native.simd_levels():
        found = native.isomap_geodesics(model, 2**30, ref.Execution(simd=level))
        assert_same_bytes(found, expected)


@pytest.mark.native
def test_the_trial_that_picks_a_tree_in_many_dimensions():
    assert_parity(ref.knn_graph, hard_input("islands", 8000, 9), 7)


@pytest.mark.native
@pytest.mark.parametrize("manifold", [SO(3), SPD(2), HyperbolicPoincare(2)], ids=str)
def test_shadows_lose_no_winner(manifold):
    points = manifold.random_points(150, 0)
    if manifold.space.kind != "rotations":  # towards the singular matrices, or the boundary
        points = manifold.exp(points[0], 3 * manifold.log(points[0], points))
    X = points[np.random.default_rng(0).integers(0, 150, 260)].reshape(260, -1)
    assert assert_parity(ref.knn_graph, X, 2, manifold.space).n_bridges > 0
    assert_parity(ref.nearest_points, X[:200], X[150:], 3, manifold.space)


@pytest.mark.native
@pytest.mark.parametrize("manifold", [SO(3), SO(5), Grassmannian(4, 2)], ids=str)
def test_chords_lose_no_bridge(manifold):
    X = planted_clusters(manifold, 3, 40, spread=0.02)[0].reshape(120, -1)
    assert assert_parity(ref.knn_graph, X, 5, manifold.space).n_bridges == 2


@pytest.mark.native
def test_covariances_in_mixed_units_and_one_nearly_singular():
    units = np.array([1, 1e-7, 1e5])
    X = SPD(3).random_points(200, 0)
    X[[0, 77]] = np.diag([1, 1, 1e-14]), np.eye(3) - (1 - 1e-12) / 3
    assert_parity(ref.knn_graph, (X * units * units[:, None]).reshape(200, 9), 4, SPD(3).space)


@pytest.mark.parametrize(("seed", "columns"), [(2, 4), (89, 6)])
def test_small_tables_with_categories_are_bridged_alike(seed, columns):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(60, columns)) / 2
    X = np.hstack([numbers, *(3 * np.eye(size)[rng.integers(0, size, 60)] for size in (3, 2))])
    assert assert_parity(ref.isomap_fit, X, ref.IsomapOptions()).graph.n_bridges > 0

"""Each search method for dense rows, forced and compared with brute force."""

import numpy as np
import pytest
from hard_inputs import KINDS, assert_matches_brute_force, hard_input
from scipy.spatial.distance import cdist

import uncrease_ref as ref
from helpers import assert_parity
from uncrease._backend import native_module

METHODS = ["auto", "brute_force", "kd_tree", "float32"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("kind", "name"), [("euclidean",) * 2, ("cosine",) * 2, ("manhattan", "cityblock")]
)
@pytest.mark.parametrize("p", [3, 30])
def test_nearest_points_match_scipy(core, method, kind, name, p):
    points, queries = np.split(np.random.default_rng(0).normal(size=(400, p)), [300])
    distances = cdist(queries, points, name)
    execution = ref.Execution(search_method=method)
    found = core.nearest_points(points, queries, 70, ref.Space(kind), execution)
    assert (found.indices == np.argsort(distances)[:, :70]).all()
    assert np.abs(found.distances - np.sort(distances)[:, :70]).max() < 1e-13


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("p", [4, 21])
def test_neighbours_and_bridges(method, kind, p):
    X = hard_input(kind, 620, p)
    assert_matches_brute_force(method, ref.knn_graph, X, 3)
    for queries in (X[300:], X[:5]):
        assert_matches_brute_force(method, ref.nearest_points, X[1:500], queries * (1 + 1e-9), 2)


@pytest.mark.native
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [2, 3, 33])
def test_very_few_rows(method, n):
    X = hard_input("offset", n, 9)
    assert_matches_brute_force(method, ref.knn_graph, X, 1)
    assert_matches_brute_force(method, ref.nearest_points, X[:1], X, 1)


@pytest.mark.native
@pytest.mark.parametrize("method", METHODS)
def test_many_columns(method):
    assert_matches_brute_force(method, ref.knn_graph, np.eye(300) / 3, 4)
    assert_matches_brute_force(method, ref.knn_graph, hard_input("near ties", 230, 600), 4)


@pytest.mark.native
@pytest.mark.parametrize("kind", KINDS)
def test_lazy_farthest_point_sampling(kind):
    assert_parity(ref.farthest_point_landmarks, hard_input(kind, 800, 21), 60)


@pytest.mark.native
def test_the_trial_that_chooses_a_tree_in_many_dimensions():
    X, native = hard_input("small groups", 8000, 9), native_module()
    expected = native.knn_graph(X, 7, execution=ref.Execution(search_method="brute_force"))
    assert native.knn_graph(X, 7).weights.tobytes() == expected.weights.tobytes()


@pytest.mark.native
def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match="ball_tree"):
        native_module().knn_graph(np.eye(3), 1, execution=ref.Execution(search_method="ball_tree"))


@pytest.mark.parametrize(("seed", "columns"), [(2, 4), (89, 6)])
def test_small_tables_with_categories_get_the_same_bridges(seed, columns):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(60, columns)) / 2
    X = np.hstack([numbers, *(3 * np.eye(size)[rng.integers(0, size, 60)] for size in (3, 2))])
    assert assert_parity(ref.isomap_fit, X, ref.IsomapOptions()).graph.n_bridges > 0


@pytest.mark.native
@pytest.mark.parametrize("kind", KINDS)
def test_the_filter_for_manhattan_distances(kind):
    X, space = hard_input(kind, 420, 21), ref.Space("manhattan")
    assert_matches_brute_force("float32", ref.knn_graph, X, 3, space)
    assert_matches_brute_force("float32", ref.nearest_points, X[1:300], X * (1 + 1e-9), 4, space)


@pytest.mark.native
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("p", [3, 70])
def test_missing_values_on_both_sides(metric, p):
    X, space = hard_input("lattice", 300, p), ref.Space(metric, ignore_missing=True)
    hidden = np.random.default_rng(0).random(X.shape) < 0.5
    hidden[np.arange(300), np.arange(300) % p] = False
    X[hidden] = np.nan
    assert_matches_brute_force("auto", ref.knn_graph, X, 4, space)
    assert_matches_brute_force("auto", ref.nearest_points, X[:170], X, 3, space)

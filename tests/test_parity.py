"""The two backends have the same functions, and give the same bytes and the same errors."""

import inspect
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import uncrease
import uncrease_ref as ref
from helpers import (
    MANIFOLDS,
    assert_parity,
    assert_same_refusal,
    awkward_data,
    parity_unless_refused,
)
from uncrease._backend import native_module
from uncrease._verification.cases import sparse_of

pytestmark = pytest.mark.native

FUNCTIONS = {name for name in ref.__all__ if inspect.isfunction(getattr(ref, name))}
seeds = st.integers(0, 2**63 - 1)
algorithms = st.sampled_from(["online", "batch"])


def test_both_backends_export_the_same_functions():
    exported = {name for name in dir(native_module()) if not name.startswith("_")}
    assert exported == FUNCTIONS | {"Accumulator", "IsomapProjector", "NeighborProjector"}


@pytest.mark.parametrize("name", sorted(FUNCTIONS))
def test_signatures_agree(name):
    signature = getattr(native_module(), name).__doc__.split(" -> ")[0]
    parts = re.split(r"(?:^\w+\(|, )(\w+): ", signature)[1:]
    native = [(key, " = " in rest) for key, rest in zip(parts[::2], parts[1::2], strict=True)]
    parameters = inspect.signature(getattr(ref, name)).parameters.values()
    assert native == [(p.name, p.default is not p.empty) for p in parameters]


def test_every_function_has_a_passing_verification_case():
    report = uncrease.verify(show=False)
    assert {(check.parity, check.golden) for check in report.checks} == {("ok", "ok")}, str(report)
    assert {check.name.split()[0] for check in report.checks} == FUNCTIONS - {"simd_levels"}


def test_on_real_data(digits):
    model = assert_parity(ref.isomap_fit, digits[:900], ref.IsomapOptions(4))
    assert_parity(ref.isomap_transform, model, digits[900:1200])
    assert uncrease.verify(digits, show=False).ok


def test_sums_over_several_blocks_of_rows(digits):
    X = (np.tile(digits[:, 20:26], (5, 1)) + np.arange(5 * len(digits))[:, None] / 7e3).astype("f4")
    training = ref.Training(2)
    assert_parity(ref.neural_gas_fit, X, ref.GasOptions(5, algorithm="batch", training=training))
    for heskes in (False, True):
        options = ref.MapOptions(heskes, 10, 13, init="pca", training=training)
        assert_parity(ref.map_fit, X, options)
    assert_parity(ref.pca_seed, X.astype(float), [ref.Chart("torus")])


@pytest.mark.parametrize("count", [70, 600])
def test_large_gases_rank_alike(digits, count):
    options = ref.GasOptions(count, training=ref.Training(1))
    assert_parity(ref.neural_gas_fit, digits[:200, 18:23].copy(), options)


@given(awkward_data(), st.sampled_from(["euclidean", "cosine", "manhattan"]), st.integers(1, 5))
def test_graph_stages(X, kind, k):
    space = ref.Space(kind)
    graph = parity_unless_refused("too many for|all zeros", ref.knn_graph, X, k, space)
    assert_parity(ref.nearest_points, X, X[::-1] * 1.25, k, space)
    landmarks = assert_parity(ref.farthest_point_landmarks, X, len(X), space)
    assert_parity(ref.landmark_geodesics, graph, landmarks)


@given(
    awkward_data(), st.integers(1, 4), st.none() | st.integers(1, 3), st.booleans(), st.booleans()
)
def test_isomap(X, d, k, precomputed, recompute):
    if precomputed:
        X = cdist(X, X, "cityblock")
    space = ref.Space("precomputed" if precomputed else "euclidean")
    options = ref.IsomapOptions(d, k, None, space, 0 if recompute else 2**30)
    model = parity_unless_refused("too many for", ref.isomap_fit, X, options)
    assert np.isfinite(model.embedding).all()
    assert np.isfinite(model.residual_variance).all()
    assert_parity(ref.isomap_transform, model, X * 1.125)


@pytest.mark.slow
@given(
    awkward_data(60), st.sampled_from(["flat", "periodic", "sphere", "torus"]), st.integers(1, 3)
)
def test_seeds(X, kind, dim):
    race = assert_parity(ref.race_seeds, X, ref.Chart(kind, 2 if kind == "sphere" else dim))
    assert np.isfinite([*race.coords.ravel(), *race[2:]]).all()


@given(awkward_data(50), st.integers(1, 40), algorithms, seeds)
def test_neural_gas(X, count, algorithm, seed):
    options = ref.GasOptions(count, algorithm=algorithm, training=ref.Training(2, seed))
    model = assert_parity(ref.neural_gas_fit, X, options)
    assert np.isfinite(model.prototypes).all()
    assert_parity(ref.neural_gas_resume, model, X[::-1] * 0.5, options)
    nearest = assert_parity(ref.nearest_prototypes, model.prototypes, X, min(2, count))
    assert (nearest.indices[:, 0] == model.labels).all()


@given(awkward_data(60), st.integers(2, 40), st.integers(1, 4), st.integers(1, 5), seeds)
def test_growing_gas(X, nodes, age, interval, seed):
    training = ref.Training(3, seed)
    options = ref.GrowingOptions(nodes, max_age=age, insert_interval=interval, training=training)
    model = assert_parity(ref.growing_gas_fit, X, options)
    assert_parity(ref.growing_gas_resume, model, X[:2] * 0.5, options)


@pytest.mark.slow
@given(
    awkward_data(50),
    st.builds(
        ref.MapOptions()._replace,
        heskes=st.booleans(),
        grid_height=st.none() | st.integers(1, 5),
        grid_width=st.none() | st.integers(1, 5),
        lattice=st.sampled_from(["rectangular", "hexagonal"]),
        topology=st.sampled_from(["plane", "cylinder", "torus"]),
        sigma_final=st.sampled_from([0.5, 0.01, 3.0]),
        init=st.sampled_from(["auto", "pca", "intrinsic", "random"]),
        training=st.just(ref.Training(2)),
    ),
    algorithms,
)
def test_maps(X, options, algorithm):
    options = options._replace(algorithm="batch" if options.heskes else algorithm)
    model = parity_unless_refused("even", ref.map_fit, X, options)
    assert np.isfinite(model.prototypes).all()
    assert_parity(ref.map_resume, model, X * 0.5, options)
    winners = assert_parity(ref.map_winners, model.prototypes, model.grid, model.winner_sigma, X)
    assert (winners == model.labels).all()
    assert_parity(ref.topographic_error, model.prototypes, model.grid, X)
    assert_parity(ref.u_matrix, model.prototypes, model.grid)


@st.composite
def awkward_points(draw):
    """Draw points with duplicates, near-duplicates, and exact half turns and right angles."""
    manifold = draw(st.sampled_from(MANIFOLDS))
    rng = np.random.default_rng(draw(seeds))
    points = manifold.random_points(draw(st.integers(6, 40)), draw(seeds))
    if manifold.space.kind in ("rotations", "grassmannian"):
        n, k = manifold.point_shape
        for i in range(0, len(points), 2):
            points[i] = (rng.permutation(np.eye(n)) * rng.choice([-1, 1], n))[:, :k]
            points[i, :, 0] *= -1 if n == k and np.linalg.det(points[i]) < 0 else 1
    points = points[rng.integers(0, len(points), len(points))]
    points += rng.normal(0, draw(st.sampled_from([0, 1e-14, 1e-9])), points.shape)
    return manifold.space, points.reshape(len(points), -1)


@pytest.mark.slow
@given(awkward_points())
def test_manifolds(case):
    space, p = case
    q = np.roll(p, 1, axis=0)
    assert_parity(ref.manifold_exp, space, p, assert_parity(ref.manifold_log, space, p, q))
    assert_parity(ref.manifold_distance, space, p[:1], q)
    assert_parity(ref.manifold_project, space, p - 0.25 * q)
    assert_parity(ref.isomap_fit, p, ref.IsomapOptions(2, 1, 5, space))


@pytest.mark.parametrize("manifold", MANIFOLDS, ids=str)
def test_both_backends_reject_points_off_a_manifold_alike(manifold):
    p = manifold.random_points(9, 0).reshape(9, -1)
    astray = p + 3 * np.arange(p.shape[1])
    assert_same_refusal("sample 0 of q is not", ref.manifold_distance, manifold.space, p, astray)
    assert_same_refusal("sample 0 of v", ref.manifold_exp, manifold.space, p, astray * 1e6)


@pytest.mark.slow
@given(awkward_points(), algorithms, st.sampled_from(["srng", "smng", "slng", "stng"]))
def test_models_on_manifolds(case, algorithm, variant):
    space, p = case
    training = ref.Training(1)
    gas = ref.GasOptions(3, algorithm=algorithm, space=space, training=training)
    assert_parity(ref.neural_gas_fit, p[:12], gas)
    options = ref.ClassifierOptions(space, variant, 2, training=training)
    model = assert_parity(ref.classifier_fit, p, np.arange(len(p)) % 2, options)
    assert np.isfinite(assert_parity(ref.classifier_scores, model, p)).all()


@given(
    awkward_data(), seeds, st.sampled_from(list(ref.FLAT_METRICS)), st.tuples(*[st.booleans()] * 5)
)
def test_metrics_with_missing_values_weights_scales_and_sparse_rows(X, seed, kind, switches):
    gaps, weighted, scaled, is_sparse, online = switches
    rng = np.random.default_rng(seed)
    X[:, 1:] *= rng.random(X[:, 1:].shape) < 0.6
    X[X[:, 0] == 0, 0] = np.abs(X).max() or 1
    X[1:, 1:][rng.random(X[1:, 1:].shape) < 0.3 * gaps] = np.nan
    cells = sparse_of(X) if is_sparse else X
    weights = np.r_[1, rng.integers(0, 3, len(X) - 1) * rng.random(len(X) - 1)]
    rows = ref.Weighted(cells, weights) if weighted else cells
    space = ref.Space(
        kind, 0, 0, assert_parity(ref.column_scales, rows, gaps) if scaled else None, gaps
    )
    common = {"training": ref.Training(2, seed), "space": space}
    algorithm = "online" if online else "batch"
    options = ref.GasOptions(35, algorithm=algorithm, **common)
    gas = parity_unless_refused("between 1e-150 and 1e150", ref.neural_gas_fit, rows, options)
    assert_parity(ref.nearest_prototypes, gas.prototypes, cells, 3, space)
    assert_parity(ref.imputed_cells, gas.prototypes, cells, space)
    assert_parity(ref.growing_gas_fit, rows, ref.GrowingOptions(insert_interval=7, **common))
    heskes = kind != "manhattan" and not online and seed % 2 == 0
    assert_parity(ref.map_fit, rows, ref.MapOptions(heskes, algorithm=algorithm, **common))
    model = assert_parity(ref.isomap_fit, cells, ref.IsomapOptions(space=space))
    assert_parity(ref.isomap_transform, model, X[::-1].copy())
    assert_parity(ref.isomap_inverse_transform, model, model.embedding / 2)

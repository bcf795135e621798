"""Properties that hold on every manifold."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyriemann.geometry.mean import mean_riemann
from scipy.stats import ortho_group, special_ortho_group

from helpers import MANIFOLDS, assert_same_bytes, planted_clusters
from uncrease import RiemannianNeuralGas
from uncrease.manifolds import (
    SO,
    SPD,
    Euclidean,
    Grassmannian,
    HyperbolicPoincare,
    Sphere,
    manifold_of,
)

MORE = [SO(2), SO(5), SO(6), SPD(1), SPD(7), Grassmannian(4, 3), Grassmannian(6, 1)]
EACH = pytest.mark.parametrize("manifold", MANIFOLDS, ids=str)


def on(manifold, backend):
    twin = manifold_of(manifold.space)
    twin.backend = backend
    return twin


def move_rigidly(manifold, points, seed):
    kind, n, k = manifold.space[:3]
    rng = np.random.default_rng(seed)
    if kind == "rotations":
        left, right = special_ortho_group.rvs(n, 2, random_state=rng)
        return left @ points @ right
    if kind == "spd":
        mixing = rng.normal(size=(n, n)) + 4 * np.eye(n)
        return mixing @ points @ mixing.T
    if kind == "grassmannian":
        return (
            ortho_group.rvs(n, random_state=rng) @ points @ np.linalg.qr(rng.normal(size=(k, k)))[0]
        )
    if kind == "sphere":
        return points @ ortho_group.rvs(n, random_state=rng)
    a = rng.uniform(-0.4, 0.4, n)  # a Moebius translation
    along, squares = (points @ a)[..., None], (points**2).sum(-1, keepdims=True)
    return ((1 + 2 * along + squares) * a + (1 - a @ a) * points) / (
        1 + 2 * along + a @ a * squares
    )


@given(
    st.sampled_from(MANIFOLDS + MORE), st.sampled_from(["auto", "reference"]), st.integers(0, 2**32)
)
def test_the_laws_of_geometry(manifold, backend, seed):
    manifold = on(manifold, backend)
    p, q = manifold.random_points(16, seed).reshape(2, 8, *manifold.point_shape)
    distances, tangents = manifold.distance(p, q), manifold.log(p, q)
    assert manifold.distance(manifold.exp(p, tangents), q).max() < 1e-11
    for same in (
        manifold.distance(q, p),
        manifold.norm(p, tangents),
        manifold.distance(*move_rigidly(manifold, np.array([p, q]), seed)),
        2 * manifold.distance(p, manifold.exp(p, tangents / 2)),
    ):
        np.testing.assert_allclose(same, distances, atol=1e-9)


@EACH
def test_a_point_against_itself(backend, manifold):
    manifold = on(manifold, backend)
    p = manifold.random_points(20, 0)
    assert manifold.distance(p, p).max() < 1e-14
    assert np.abs(manifold.log(p, p)).max() < 1e-14
    assert np.abs(manifold.exp(p, 0 * p) - p).max() < 1e-14
    assert np.abs(manifold.exp(p, manifold.log(p, p)) - p).max() < 1e-14
    assert np.abs(manifold.project(p) - p).max() < 1e-14


@EACH
def test_float32_rounding_is_accepted(backend, manifold):
    manifold = on(manifold, backend)
    p = manifold.random_points(20, 0)
    assert manifold.distance(p.astype(np.float32), p).max() < 1e-5


@EACH
def test_projection_gives_points(backend, manifold):
    manifold = on(manifold, backend)
    X = np.random.default_rng(0).normal(size=(20, *manifold.point_shape)) * 50
    assert not manifold.belongs(X).any()
    assert manifold.belongs(manifold.project(X)).all()
    assert not manifold.belongs(X[0] * np.nan)


@EACH
def test_arrays_of_points_broadcast(manifold):
    p = manifold.random_points(4, 0)
    table = manifold.distance(p[:, None], p)
    assert table.shape == (4, 4)
    assert table[1, 2] == manifold.distance(p[1], p[2])
    assert_same_bytes(manifold.distance(p.reshape(4, -1), p[2]), table[:, 2].copy())
    assert manifold.log(p[:0], p[0]).shape == (0, *manifold.point_shape)
    with pytest.raises(ValueError, match="do not broadcast"):
        manifold.distance(p, p[:3])
    with pytest.raises(ValueError, match="but a point of"):
        manifold.distance(np.ones((7, 7)), p)


@pytest.mark.parametrize(
    ("manifold", "bad", "reason"),
    [
        (SO(3), np.diag([1, 1, -1]), "reflection"),
        (SO(4), 2 * np.eye(4), "not orthonormal"),
        (SPD(2), [[1, 2], [0, 1]], "not symmetric"),
        (SPD(2), [[1, 2], [2, 1]], "not positive definite"),
        (SPD(3), np.eye(3) - 1 / 3, "singular.*shrinkage"),
        (Grassmannian(3, 2), np.ones((3, 2)), "not orthonormal"),
        (HyperbolicPoincare(2), [1, 0], "norm is 1, but must be below 1"),
    ],
)
def test_a_point_off_the_manifold_raises_a_clear_error(backend, manifold, bad, reason):
    X = manifold.random_points(5, 0)
    X[3] = bad
    with pytest.raises(ValueError, match=f"sample 3 of X is not a point of .*{reason}"):
        RiemannianNeuralGas(manifold, 2, backend=backend).fit(X)
    with pytest.raises(ValueError, match="sample 3 of q"):
        on(manifold, backend).log(X[0], X)


def test_other_mistakes_raise_clear_errors(backend):
    rotations = SO(3, backend=backend)
    R = rotations.random_points(1, 0)[0]
    with pytest.raises(ValueError, match="not a tangent"):
        rotations.exp(R, R @ rotations.log(R, np.eye(3)))
    with pytest.raises(ValueError, match="rank is too low"):
        rotations.project(np.ones((3, 3)))
    with pytest.raises(ValueError, match="longer than the limit"):
        SPD(1, backend=backend).exp([[1e-300]], [[1e300]])
    for v in (-800 * np.eye(2), [[0, 17.5], [17.5, 0]]):
        with pytest.raises(ValueError, match="too near the boundary"):
            SPD(2, backend=backend).exp(np.eye(2), v)
    with pytest.raises(ValueError, match="too near the boundary"):
        HyperbolicPoincare(2, backend=backend).exp([0, 0], [25, 0])
    with pytest.raises(ValueError, match="overflows"):
        SPD(1, backend=backend).exp([[1]], [[1000]])
    with pytest.raises(ValueError, match=r"8 values per sample, but a point of SO\(3\) has 9"):
        RiemannianNeuralGas(rotations, backend=backend).fit(np.ones((4, 8)))
    with pytest.raises(ValueError, match=r"one point of shape \(3, 3\)"):
        RiemannianNeuralGas(rotations, backend=backend).fit(np.ones((4, 9, 1)))
    with pytest.raises(ValueError, match="k=4 must be at most 3"):
        Grassmannian(3, 4)
    with pytest.raises(TypeError, match="manifold='SO3' must be a manifold"):
        RiemannianNeuralGas("SO3").fit(np.ones((4, 9)))


@EACH
def test_the_logs_cancel_at_the_mean(backend, manifold):
    X, weights = planted_clusters(manifold, 1, 30, spread=0.6)[0], np.arange(30) % 4
    mean = on(manifold, backend).mean(X, weights)
    assert np.abs(np.average(manifold.log(mean, X), 0, weights)).max() < 1e-12
    assert manifold.distance(mean, manifold.mean(X.repeat(weights, 0))) < 1e-12


def test_means_against_other_libraries(backend):
    covariances, weights = SPD(4).random_points(40, 0), np.arange(40.0)
    covariances = covariances @ covariances @ covariances  # far apart
    expected = mean_riemann(covariances, tol=1e-12, maxiter=500, sample_weight=weights)
    assert SPD(4).distance(SPD(4, backend=backend).mean(covariances, weights), expected) < 1e-7
    X = np.random.default_rng(0).normal(size=(40, 3)) * 1e200
    np.testing.assert_allclose(
        Euclidean(3, backend=backend).mean(X, weights), np.average(X, 0, weights)
    )
    with pytest.raises(ValueError, match="weight of row 0 is -1"):
        Euclidean(3, backend=backend).mean(X, weights - 1)


def test_the_sphere_at_its_poles(backend):
    sphere = Sphere(3, backend=backend)
    p, q = sphere.random_points(40, 0).reshape(2, 20, 3)
    np.testing.assert_allclose(sphere.distance(p, q), np.arccos((p * q).sum(1)))
    for target in (p, -p, sphere.project(1e-9 * q - p), sphere.project(p + 1e-9 * q)):
        np.testing.assert_allclose(sphere.exp(p, sphere.log(p, target)), target, atol=1e-14)


def test_flat_space_is_plain_arithmetic(backend):
    flat, (p, q) = (
        Euclidean(3, backend=backend),
        np.random.default_rng(0).normal(size=(2, 5, 3)) * 1e9,
    )
    np.testing.assert_allclose(flat.distance(p, q), np.linalg.norm(p - q, axis=1))
    assert (flat.log(p, q) == q - p).all()
    assert (flat.exp(p, q) == p + q).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "manifold", [SO(3), SO(10), SO(40), Grassmannian(5, 2), Grassmannian(100, 5)], ids=str
)
def test_points_rounded_to_five_decimals_are_accepted(manifold, backend):
    manifold.backend = backend
    points = manifold.random_points(40, 0)
    rounded, tangents = points.round(5), manifold.log(points, points[::-1]) / 10
    assert manifold.belongs(rounded).all()
    assert manifold.distance(points, rounded).max() < 2e-4
    assert manifold.distance(*(manifold.exp(p, tangents) for p in (points, rounded))).max() < 2e-4
    assert not manifold.belongs(points * 1.001).any()

"""Each manifold against SciPy, mpmath and closed forms."""

import mpmath
import numpy as np
import pytest
from scipy import linalg, stats

from helpers import assert_same_bytes
from uncrease.manifolds import SO, SPD, Grassmannian, HyperbolicPoincare


def skew_with_angles(n, angles):
    blocks = linalg.block_diag(
        *([[0, -a], [a, 0]] for a in angles), np.zeros((n - 2 * len(angles),) * 2)
    )
    basis = stats.ortho_group.rvs(n, random_state=0)
    return basis @ blocks @ basis.T


@pytest.mark.slow
@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
def test_rotations_match_scipy(backend, n):
    manifold = SO(n, backend=backend)
    for R, S in manifold.random_points(12, 0).reshape(6, 2, n, n):
        log = linalg.logm(R.T @ S).real
        np.testing.assert_allclose(manifold.log(R, S), log, atol=1e-11)
        np.testing.assert_allclose(
            manifold.exp(R, 2.5 * log), R @ linalg.expm(2.5 * log), atol=1e-11
        )
        assert manifold.distance(R, S) == pytest.approx(np.linalg.norm(log) / 2**0.5, abs=1e-11)


@pytest.mark.parametrize(
    ("n", "gaps"),
    [
        (2, [0]),
        (3, [1e-9]),
        (3, [0]),
        (4, [0, 0]),
        (4, [1e-9, 2e-9]),
        (5, [1e-13, 1]),
        (6, [1e-15, 1e-8, 0.2]),
        (6, [0.25, 0.25, 0.1]),
        (7, [0, 0, np.pi - 1e-9]),
    ],
)
def test_rotations_near_a_half_turn(backend, n, gaps):
    manifold, angles = SO(n, backend=backend), np.pi - np.array(gaps)
    R = linalg.expm(skew_with_angles(n, angles))
    log = manifold.log(np.eye(n), R)
    assert (log == -log.T).all()
    assert np.abs(linalg.expm(log) - R).max() < 1e-13
    assert manifold.distance(np.eye(n), R) == pytest.approx(np.linalg.norm(angles), abs=1e-13)
    assert manifold.norm(np.eye(n), log) == pytest.approx(np.linalg.norm(angles), abs=1e-13)


def test_exact_half_turns(backend):
    axis = np.array([1, 2, 2]) / 3
    for R in (2 * np.outer(axis, axis) - np.eye(3), -np.eye(2), -np.eye(4), np.diag([1.0, -1, -1])):
        manifold, unit = SO(len(R), backend=backend), np.eye(len(R))
        log = manifold.log(unit, R)
        assert np.abs(manifold.exp(unit, log) - R).max() < 1e-15
        assert_same_bytes(log, SO(len(R), backend="reference").log(unit, R))
    assert manifold.distance(unit, R) == np.pi
    generator = np.cross(np.eye(3), axis) * (np.pi - 1e-9)
    np.testing.assert_allclose(manifold.log(unit, linalg.expm(generator)), generator, atol=1e-14)


def test_rotations_are_uniform_and_projection_is_polar(backend):
    manifold = SO(3, backend=backend)
    angles = manifold.distance(np.eye(3), manifold.random_points(3000, 0))
    assert stats.kstest(angles, lambda t: (t - np.sin(t)) / np.pi).pvalue > 0.01
    for A in np.random.default_rng(0).normal(size=(8, 3, 3)):
        u, _, vt = np.linalg.svd(A)
        np.testing.assert_allclose(
            manifold.project(A), u * [1, 1, np.linalg.det(u @ vt)] @ vt, atol=1e-13
        )


@pytest.mark.slow
@pytest.mark.parametrize("n", [1, 2, 5, 8, 64])
def test_covariances_match_scipy(backend, n):
    manifold = SPD(n, backend=backend)
    A, B = manifold.random_points(2, 0) * [[[1e-3]], [[50]]]
    values, vectors = linalg.eigh(B, A)
    log = A @ vectors * np.log(values) @ vectors.T @ A
    assert manifold.distance(A, B) == pytest.approx(np.linalg.norm(np.log(values)), rel=1e-12)
    assert np.abs(manifold.log(A, B) - log).max() < 1e-11 * np.abs(log).max()
    step = A @ linalg.expm(np.linalg.solve(A, log / 3))
    assert np.abs(manifold.exp(A, log / 3) - step).max() < 1e-11 * np.abs(step).max()


@pytest.mark.parametrize("condition", [1e6, 1e12])
def test_ill_conditioned_covariances_match_mpmath(backend, condition):
    bases = stats.ortho_group.rvs(5, 2, random_state=0)
    A, B = (0.5 * (m + m.T) for m in bases * np.geomspace(1, condition, 5) @ bases.swapaxes(1, 2))
    with mpmath.workdps(60):
        inverse = mpmath.cholesky(mpmath.matrix(A)) ** -1
        values = mpmath.eigsy(inverse * mpmath.matrix(B) * inverse.T, eigvals_only=True)
        exact = float(mpmath.sqrt(sum(mpmath.log(value) ** 2 for value in values)))
    assert SPD(5, backend=backend).distance(A, B) == pytest.approx(exact, abs=1e-15 * condition)


def test_covariances_of_any_size(backend):
    manifold, unit = SPD(2, backend=backend), np.eye(2)
    assert manifold.distance(unit, np.diag([1e-6, 1e6])) == pytest.approx(19.5380824, abs=5e-8)
    assert manifold.belongs(1e-24 * unit)
    small, large = 1e-160 * unit, 1e160 * unit
    assert manifold.distance(small, large) == pytest.approx(320 * np.log(10) * 2**0.5)
    np.testing.assert_allclose(manifold.exp(small, manifold.log(small, large)), large, rtol=1e-12)


def test_average_referenced_covariances_are_singular(backend):
    signals = np.random.default_rng(0).normal(size=(40, 32, 200))
    signals -= signals.mean(1, keepdims=True)
    assert not SPD(32, backend=backend).belongs(signals @ signals.swapaxes(1, 2)).any()


@pytest.mark.parametrize(("n", "k"), [(3, 1), (5, 2), (5, 4), (40, 6)])
def test_subspaces_match_scipy(backend, n, k):
    manifold = Grassmannian(n, k, backend=backend)
    P, Q = manifold.random_points(2, 0)
    u, tangents, vt = np.linalg.svd((Q - P @ P.T @ Q) @ np.linalg.inv(P.T @ Q), full_matrices=False)
    log = u * np.arctan(tangents) @ vt
    assert manifold.distance(P, Q) == pytest.approx(np.linalg.norm(np.arctan(tangents)), abs=1e-12)
    np.testing.assert_allclose(manifold.log(P, Q), log, atol=1e-11)
    halfway = linalg.expm((log @ P.T - P @ log.T) / 2) @ P
    np.testing.assert_allclose(manifold.exp(P, log / 2), halfway, atol=1e-11)


@pytest.mark.parametrize(
    "angles", [(1e-12, 3e-12), (np.pi / 2 - 1e-12, 1e-9), (np.pi / 2, np.pi / 2)]
)
def test_principal_angles_near_their_ends(backend, angles):
    manifold, P = Grassmannian(4, 2, backend=backend), np.eye(4, 2)
    Q = np.vstack([np.diag(np.cos(angles)), np.diag(np.sin(angles))]) @ [[0.6, 0.8], [-0.8, 0.6]]
    for target in (Q, np.where(np.abs(Q) < 1e-15, 0, Q)):
        assert manifold.distance(P, target) == pytest.approx(
            np.linalg.norm(angles), rel=1e-14, abs=0
        )
        assert manifold.distance(manifold.exp(P, manifold.log(P, target)), target) < 1e-14


@pytest.mark.parametrize(
    ("radius", "step"), [(0.5, 0.3), (0.5, 1e-13), (1e-9, 1e-9), (1 - 1e-6, 1e-7)]
)
def test_the_ball_matches_mpmath(backend, radius, step):
    manifold = HyperbolicPoincare(2, backend=backend)
    x = radius * np.array([0.6, 0.8])
    y = x + step * np.array([-1, 0.3])
    with mpmath.workdps(60):
        z, w = mpmath.mpc(*x), mpmath.mpc(*y)
        moved = (w - z) / (1 - z.conjugate() * w)
        exact = 2 * mpmath.atanh(abs(moved))
        log = complex(moved / abs(moved) * exact * (1 - abs(z) ** 2) / 2)
    assert manifold.distance(x, y) == pytest.approx(float(exact), rel=1e-9, abs=0)
    np.testing.assert_allclose(manifold.log(x, y), [log.real, log.imag], rtol=1e-9)
    np.testing.assert_allclose(manifold.exp(x, [log.real, log.imag]), y, rtol=1e-13)

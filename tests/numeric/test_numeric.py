import math

import mpmath
import numpy as np
import pytest
from scipy import stats

import uncrease_ref as ref
from helpers import assert_parity
from uncrease_ref.numeric.sums import blocked_sum, ordered_sum, product

rng = np.random.default_rng(0)
wide = np.concatenate([10 ** rng.uniform(-300, 300, 500), rng.uniform(0.5, 2, 1000)])
angles = np.concatenate([rng.uniform(-7, 7, 1000), rng.uniform(-9e5, 9e5, 500)])


def ulps(values, exact):
    return max(float(abs(v - e) / math.ulp(float(e))) for v, e in zip(values, exact, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("exp", np.concatenate([rng.uniform(-700, 700, 700), rng.uniform(-1, 1, 700)])),
        ("log", wide),
        (
            "log1p",
            np.concatenate([wide, -rng.uniform(0, 1, 300), -(10 ** rng.uniform(-30, 0, 300))]),
        ),
        ("sin", angles),
        ("cos", angles),
    ],
)
def test_elementary_functions_are_within_three_ulp(core, name, x):
    with mpmath.workprec(120):
        exact = [getattr(mpmath, name)(value) for value in x]
        assert ulps(getattr(core, f"portable_{name}")(x), exact) < 3


def test_atan2_is_within_three_ulp(core):
    y, x = rng.normal(size=(2, 2000)) * 10 ** rng.uniform(-3, 3, (2, 2000))
    with mpmath.workprec(120):
        assert ulps(core.portable_atan2(y, x), list(map(mpmath.atan2, y, x))) < 3
    on_axes = core.portable_atan2(np.array([0.0, 1, 0, -1]), np.array([0.0, 0, -1, 0]))
    assert on_axes.tolist() == [0, math.pi / 2, math.pi, -math.pi / 2]


def test_ends_of_the_domains(core):
    assert core.portable_exp(np.array([-1e300, 0, 1e300])).tolist() == [0, 1, math.inf]
    assert core.portable_log(np.array([5e-324]))[0] == pytest.approx(math.log(5e-324), rel=1e-15)
    for bad in (0, -1, math.nan):
        with pytest.raises(ValueError, match="outside the domain"):
            core.portable_log(np.array([float(bad)]))


def test_sums_keep_their_order():
    values = rng.normal(size=9000) * 10 ** rng.uniform(-8, 8, 9000)

    def one_by_one(terms):
        total = 0.0
        for term in terms:
            total += term
        return total

    assert ordered_sum(values) == one_by_one(values)
    assert blocked_sum(values) == one_by_one(
        one_by_one(values[i : i + 4096]) for i in (0, 4096, 8192)
    )
    assert not np.signbit(ordered_sum(np.array([-0.0])))
    for columns in (2, 60):  # below and above the size at which the method changes
        left, right = values[:2000].reshape(20, 100), values[: 100 * columns].reshape(100, columns)
        assert product(left, right)[3, 1] == one_by_one(left[3] * right[:, 1])


def test_generator_is_splitmix64(core):
    def mix(z):
        z = (z ^ z % 2**64 >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    golden, seed, stream = 0x9E3779B97F4A7C15, 2**63 + 5, 2**40
    assert mix(golden) == 0xE220A8397B1DCDAF  # the published first output for seed 0
    key = mix((mix((seed + golden) % 2**64) + stream * golden) % 2**64)
    expected = [(mix((key + i * golden) % 2**64) >> 11) / 2**53 for i in (1, 2, 3)]
    assert core.random_uniform(seed, stream, 3).tolist() == expected


def test_draws_have_their_distributions(core):
    assert stats.kstest(core.random_uniform(1, 0, 20000), "uniform").pvalue > 0.01
    assert stats.kstest(core.random_normal(1, 0, 20000), "norm").pvalue > 0.01
    orders = [core.random_sample(1, stream, 3, 3) for stream in range(1200)]
    unique, counts = np.unique(orders, axis=0, return_counts=True)
    assert (np.sort(unique) == [0, 1, 2]).all()
    assert stats.chisquare(counts).pvalue > 0.01
    assert len(counts) == 6


def with_spectrum(values):
    basis = stats.ortho_group.rvs(len(values), random_state=0)
    matrix = basis * values @ basis.T
    return (matrix + matrix.T) / 2


MATRICES = {
    "one entry": np.array([[3.0]]),
    "zero": np.zeros((70, 70)),
    "identity": np.eye(70),
    "small": with_spectrum(rng.normal(size=9)),
    "repeated": with_spectrum(np.repeat([5.0, 2, 1, 0.1], 20)),
    "rank one": np.ones((80, 80)),
    "mostly negative": with_spectrum(np.append(-(10 ** rng.uniform(0, 3, 77)), [1, 2, 3])),
    "graded": with_spectrum(10.0 ** -np.arange(80)),
    "flat spectrum": with_spectrum(1 - np.linspace(0, 1, 70) ** 8),
    "tiny": with_spectrum(rng.normal(size=70)) * 1e-300,
    "huge": with_spectrum(rng.normal(size=20)) * 1e300,
    "nearly diagonal": np.diag(np.arange(20.0)) + 1e-170,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", MATRICES)
def test_top_eigenpairs_match_lapack(core, name):
    matrix = MATRICES[name]
    count, size = min(3, len(matrix)), np.abs(matrix).max() or 1
    values, vectors = core.top_eigenpairs(matrix, count)
    exact = np.linalg.eigvalsh(matrix / size)[::-1]
    tolerance = 1e-12 * np.abs(exact).max()
    assert np.abs(values / size - exact[:count]).max() <= tolerance
    assert np.abs(vectors @ (matrix / size) - (values / size)[:, None] * vectors).max() <= tolerance
    assert np.abs(vectors @ vectors.T - np.eye(count)).max() < 1e-13


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("name", MATRICES)
def test_the_reference_follows_eigen_bit_for_bit(name):
    for count in (min(3, len(MATRICES[name])), len(MATRICES[name])):
        assert_parity(ref.top_eigenpairs, MATRICES[name], count)

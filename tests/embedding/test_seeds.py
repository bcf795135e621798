import numpy as np
import pytest
from scipy.interpolate import BSpline
from scipy.linalg import block_diag
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group
from sklearn.datasets import make_s_curve
from sklearn.decomposition import PCA

from helpers import agreement, assert_same_bytes, flat_torus, swiss_roll, trefoil
from uncrease import intrinsic_geodesic_embedding, intrinsic_seed, pca_seed, race_seeds

KINDS = ["flat", "periodic", "sphere", "torus"]


def to_unit_range(axes):
    return (axes - axes.min(0)) / np.ptp(axes, axis=0) - 0.5


def tilted_sheet(noise):
    rng = np.random.default_rng(0)
    sheet = rng.uniform(size=(800, 2)) * [3, 1] @ ortho_group.rvs(4, random_state=0)[:2] + 7
    return sheet + rng.normal(0, noise, sheet.shape)


@pytest.mark.parametrize("shape", [(80, 5), (6, 30)])
def test_the_linear_seed_is_scikit_learns_pca(backend, shape):
    X = np.random.default_rng(0).normal(size=shape) * np.linspace(3, 1, shape[1]) + 100
    axes = PCA(3).fit_transform(X)
    expected = to_unit_range(axes * -np.sign(axes[0]))
    np.testing.assert_allclose(pca_seed(X, ["flat"], [3], backend=backend)[0], expected, atol=1e-9)


def test_several_charts_come_from_one_embedding(backend):
    X = np.random.default_rng(0).normal(size=(200, 4))
    flat, periodic, sphere = intrinsic_seed(X, KINDS[:3], [3, 2, 2], backend=backend)
    axes = intrinsic_geodesic_embedding(X, 3, backend=backend)
    x, y, z = axes.T
    np.testing.assert_allclose(flat, to_unit_range(axes), atol=1e-14)
    phases = np.arctan2(y, x) / (2 * np.pi) % 1
    np.testing.assert_allclose(periodic.T, [phases, to_unit_range(z), 0 * z], atol=1e-14)
    latitudes = np.arcsin(z / np.linalg.norm(axes, axis=1))
    np.testing.assert_allclose(sphere.T, [latitudes, np.arctan2(y, x), 0 * z], atol=1e-13)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("X", "winner"),
    [
        (swiss_roll(1200)[0], "intrinsic"),
        (swiss_roll(1200, noise=0.1)[0], "intrinsic"),
        (make_s_curve(800, random_state=0)[0], "intrinsic"),
        (tilted_sheet(0), "pca"),
        (tilted_sheet(0.02), "pca"),
        (np.linspace([0, 1], [5, 9], 50), "pca"),
    ],
)
def test_race_seeds_chooses_isomap_only_for_folded_data(backend, X, winner):
    race = race_seeds(X, backend=backend)
    assert race.winner == winner
    seed = intrinsic_seed if winner == "intrinsic" else pca_seed
    assert_same_bytes(race.coords, seed(X, ["flat"], [2])[0])


def spline_block(x, cyclic):
    """Give SciPy's basis and the second-difference penalty."""
    cells = 8 if cyclic else 5
    knots = np.arange(-3, cells + 4) / cells
    basis = BSpline.design_matrix(x if cyclic else x + 0.5, knots, 3).toarray()
    if not cyclic:
        return basis, np.diff(np.eye(8), 2) @ np.diff(np.eye(8), 2).T
    basis[:, :3] += basis[:, 8:]
    differences = np.roll(np.eye(8), 1, 0) - 2 * np.eye(8) + np.roll(np.eye(8), -1, 0)
    return basis[:, :8], differences @ differences


def dense_decoder(coords, kind):
    if kind == "sphere":
        (lat, lon), powers = coords.T, [p for p in np.ndindex(5, 5, 2) if sum(p) <= 4]
        xyz = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
        return (xyz[:, None] ** powers).prod(2), np.diag([float(sum(p) > 1) for p in powers])
    cyclic = [kind == "torus" or (kind == "periodic" and c == 0) for c in range(coords.shape[1])]
    (Z, S), *rest = map(spline_block, coords.T, cyclic)
    if len(rest) == 1:
        tensor = np.einsum("ni,nj->nij", Z, rest[0][0]).reshape(len(Z), -1)
        return tensor, np.kron(S, np.eye(8)) + np.kron(np.eye(8), rest[0][1])
    return np.hstack([Z, *(z[:, 1:] for z, _ in rest)]), block_diag(
        S, *(s[1:, 1:] for _, s in rest)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "dim"), [*((kind, 2) for kind in KINDS), ("flat", 1), ("periodic", 3)]
)
def test_evidence_matches_a_dense_computation(backend, kind, dim):
    X = swiss_roll(300, noise=0.5)[0] @ np.random.default_rng(0).normal(size=(3, 5))
    X += np.random.default_rng(1).normal(size=X.shape)
    n, p = X.shape
    evidence = race_seeds(X, kind, dim, backend=backend).evidence
    for name, seed in (("pca", pca_seed), ("intrinsic", intrinsic_seed)):
        Z, S = dense_decoder(seed(X, [kind], [dim])[0], kind)
        r = np.linalg.matrix_rank(S)
        free, scores = (n - len(S) + r) * p, []
        for weight in 10.0 ** np.arange(-4, 6):
            system = Z.T @ Z + weight * S
            beta = np.linalg.solve(system, Z.T @ X)
            D = ((X - Z @ beta) ** 2).sum() + weight * np.trace(beta.T @ S @ beta)
            occam = np.linalg.slogdet(system)[1] - r * np.log(weight)
            scores.append(-(free * np.log(D / free) + p * occam) / 2 / X.size)
        assert evidence[name] == pytest.approx(max(scores), abs=1e-9)


def test_the_phase_follows_a_trefoil_knot(backend):
    X, t = trefoil(600)
    phases = intrinsic_seed(X, ["periodic"], [1], backend=backend)[0, :, 0]
    assert agreement(phases, t) > 0.99
    assert 0 <= phases.min() < phases.max() < 1


@pytest.mark.native
@pytest.mark.parametrize("radii", [(1, 1), (1, 0.7), (1, 0.4), (1, 1 / 3), (1, 0.25), (1, 1, 1)])
def test_torus_phases_are_unmixed(radii):
    X, angles = flat_torus(4000, *radii)
    phases = intrinsic_seed(X, ["torus"], [len(radii)])[0]
    for angle in angles.T:
        assert max(agreement(phase, angle) for phase in phases.T) > 0.99


@pytest.mark.native
def test_the_phase_of_a_long_tube_follows_its_circumference():
    ring, angles = flat_torus(2000, 1)
    length = np.random.default_rng(1).uniform(0, 12, 2000)
    phase, along = intrinsic_seed(np.column_stack([ring, length]), ["periodic"], [2])[0].T
    assert agreement(phase, angles[:, 0]) > 0.99
    assert abs(np.corrcoef(along, length)[0, 1]) > 0.99


def test_the_sphere_chart_keeps_great_circles(backend):
    X = np.random.default_rng(0).normal(size=(1000, 3))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    lat, lon = intrinsic_seed(X, ["sphere"], [2], backend=backend)[0].T
    charted = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    errors = 2 * np.abs(np.arcsin(pdist(charted) / 2) - np.arcsin(pdist(X) / 2))
    assert errors.mean() < 0.01 * np.pi  # a hundredth of the greatest distance


@pytest.mark.parametrize(
    "X",
    [
        [[1, 2]],
        [[0], [1]],
        [[0.1, 3]] * 20,
        np.arange(20.0)[:, None],
        np.repeat(np.eye(3) * 99, 9, 0),
    ],
    ids=["one row", "two rows", "constant", "one column", "islands"],
)
def test_degenerate_data_gives_finite_seeds(backend, X):
    for seed in (intrinsic_seed, pca_seed):
        charts = seed(X, KINDS, [2] * 4, backend=backend)
        assert np.isfinite(charts).all()
        assert np.ptp(X, axis=0).any() or not charts.any()
    for kind in KINDS:
        assert np.isfinite(list(race_seeds(X, kind, backend=backend).evidence.values())).all()


@pytest.mark.parametrize(
    ("kinds", "dims", "message"),
    [
        (["klein"], [2], "kind='klein' must be one of"),
        (["sphere"], [3], "dim=3 is impossible for a sphere"),
        (["flat"], [0], "dim=0 must be at least 1"),
        (["torus"], [9], "dim=9 must be at most 8"),
        (["flat"], [1, 2], "equal length"),
        ("flat", 2, "equal length"),
    ],
)
def test_an_impossible_chart_is_refused(backend, kinds, dims, message):
    with pytest.raises(ValueError, match=message):
        intrinsic_seed(np.eye(5), kinds, dims, backend=backend)

"""NeighborEmbedding keeps lines straight and rings round, and clusters whole."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_matrix
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs

import picture_quality
import uncrease_ref as ref
from helpers import assert_parity
from uncrease import NeighborEmbedding
from uncrease_ref.embedding.layout import forces, stretching


def line(n, columns, noise):
    """Return rows along a line of length 1, in their order."""
    rng = np.random.default_rng(0)
    direction = rng.normal(size=columns)
    rows = np.sort(rng.random(n))[:, None] * direction / np.linalg.norm(direction)
    return rows + noise * rng.normal(size=rows.shape)


def detour(Y, stops=50):
    """Return the length of the path through the means of runs of rows, over that of the chord."""
    means = np.array([run.mean(0) for run in np.array_split(Y, stops)])
    path = np.linalg.norm(np.diff(means, axis=0), axis=1).sum()
    return path / np.linalg.norm(means[-1] - means[0])


def assert_straight(Y):
    """A bend of 18 degrees to either side makes a detour of 5%."""
    spreads = np.linalg.svd(Y - Y.mean(0), compute_uv=False)
    assert spreads[1] < 0.05 * spreads[0]
    assert detour(Y) < 1.05


@pytest.mark.native
@pytest.mark.parametrize(
    ("n", "columns", "noise"),
    [
        (200, 3, 0),
        (1000, 1, 0),
        (1000, 50, 0.002),
        (3000, 10, 0.01),
        (5000, 3, 0.003),
        (4000, 200, 0.001),
        (20_000, 2, 0),
    ],
)
def test_a_line_stays_straight(n, columns, noise):
    assert_straight(NeighborEmbedding().fit_transform(line(n, columns, noise)))


@pytest.mark.native
@pytest.mark.parametrize(
    "options",
    [{"n_components": 3}, {"n_neighbors": 8}, {"n_neighbors": 50}, {"repulsion": 4}],
    ids=str,
)
def test_a_line_stays_straight_with_other_options(options):
    assert_straight(NeighborEmbedding(**options).fit_transform(line(2000, 5, 0.001)))


@pytest.mark.native
def test_a_helix_is_unwound_to_a_line():
    angles = np.linspace(0, 6 * np.pi, 1000)
    helix = np.column_stack([np.cos(angles), np.sin(angles), angles / 6])
    assert_straight(NeighborEmbedding().fit_transform(helix))


@pytest.mark.native
def test_a_ring_stays_round():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 2000)
    Y = NeighborEmbedding().fit_transform(np.column_stack([np.cos(angles), np.sin(angles)]))
    radii = np.linalg.norm(Y - (Y.min(0) + Y.max(0)) / 2, axis=1)
    assert radii.std() < 0.05 * radii.mean()


@pytest.mark.native
def test_a_narrow_strip_keeps_its_shape():
    X = np.random.default_rng(0).random((3000, 2)) * [20, 1]
    assert procrustes(X, NeighborEmbedding().fit_transform(X))[2] < 0.01


@pytest.mark.native
@pytest.mark.parametrize("clusters", [2, 20])
def test_distant_clusters_do_not_shrink_to_dots(clusters):
    X, y = make_blobs(3000, 20, centers=clusters, center_box=(-50, 50), random_state=0)
    Y = NeighborEmbedding().fit_transform(X)
    widths = [np.ptp(Y[y == label], axis=0).max() for label in range(clusters)]
    assert min(widths) > np.ptp(Y, axis=0).max() / 40  # 15 pixels of 600


@pytest.mark.native
def test_the_pieces_of_clusters_gather_even_from_a_random_start():
    X, y = make_blobs(10_000, 4, centers=10, center_box=(-30, 30), random_state=0)
    Y = NeighborEmbedding(init=np.random.default_rng(0).normal(size=(len(X), 2))).fit_transform(X)
    assert picture_quality.scores(X, y, Y)["cohesion"] > 0.95


def test_the_balancing_factor_has_the_least_energy():
    X = np.linspace(-3, 3, 400)[:, None] * [1, 0]
    graph = forces.attractions(ref.knn_graph(X, 5), 5)
    weights = csr_matrix((graph.weights, graph.indices, graph.indptr)).toarray()

    def energy(factor):
        squares = cdist(X, X, "sqeuclidean") * factor**2
        return (weights * np.log1p(squares) + forces.REPULSION / 399 / (1 + squares)).sum()

    best = minimize_scalar(energy, bounds=(1, 100), method="bounded").x
    assert stretching.balancing_factor(graph, X, 1, 0) == pytest.approx(best, rel=0.1)


def test_continuity_falls_with_the_share_of_the_gaps():
    X = np.append(np.arange(41.0), 60 + np.arange(41.0))[:, None]
    pairs = np.where(cdist(X, X) <= 2, cdist(X, X), 0)
    pairs[40, 41] = pairs[41, 40] = 20
    links = csr_matrix(pairs)
    graph = ref.Graph(links.indptr, links.indices, links.data, 1)
    assert stretching.continuity(graph, X) == pytest.approx(1 - 2 * 20 / 100)


@pytest.mark.native
@pytest.mark.parametrize(("n", "d"), [(3, 1), (10, 2), (300, 3), (stretching.LEAST_ROWS + 100, 2)])
def test_both_backends_agree_on_a_stretched_start(n, d):
    X = line(n, 2, 0.002)
    X[n // 2 :] += 0.1
    assert_parity(ref.neighbor_fit, X, ref.NeighborOptions(d, 6, max_iter=8))

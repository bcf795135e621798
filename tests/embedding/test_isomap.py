import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.datasets import load_breast_cancer
from sklearn.manifold import Isomap
from sklearn.preprocessing import normalize

import uncrease
import uncrease_ref as ref
from helpers import assert_same_bytes, ignore_shape_warnings, swiss_roll
from uncrease import LandmarkIsomap, classical_mds, intrinsic_geodesic_embedding
from uncrease.manifolds import SO, SPD


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "precomputed"])
def test_all_landmarks_give_scikit_learns_isomap(backend, metric):
    X = load_breast_cancer().data
    train, test = np.split((X - X.mean(0)) / X.std(0), [300])
    if metric == "precomputed":
        train, test = cdist(train, train), cdist(test, train)
    if metric == "cosine":  # paths add up the distances between unit vectors
        train, test = normalize(train), normalize(test)
    own = metric.replace("cosine", "euclidean")
    theirs = Isomap(n_neighbors=9, n_components=3, metric=own, eigen_solver="dense")
    ours = LandmarkIsomap(3, n_neighbors=9, n_landmarks=300, metric=metric, backend=backend)
    expected, found = theirs.fit_transform(train), ours.fit_transform(train)
    signs = np.sign((expected * found).sum(0))
    assert np.abs(found * signs - expected).max() < 1e-9
    assert np.abs(ours.transform(test) * signs - theirs.transform(test)).max() < 1e-9
    np.testing.assert_allclose(ours.eigenvalues_, theirs.kernel_pca_.eigenvalues_, rtol=1e-12)
    geodesics = squareform(theirs.dist_matrix_, checks=False)
    residuals = [1 - np.corrcoef(geodesics, pdist(expected[:, :d]))[0, 1] ** 2 for d in (1, 2, 3)]
    np.testing.assert_allclose(ours.residual_variance_, residuals, rtol=1e-9)


@pytest.mark.slow
def test_the_swiss_roll_unrolls(backend):
    X, sheet = swiss_roll(3000)
    model = LandmarkIsomap(backend=backend).fit(X)
    assert procrustes(sheet, model.embedding_)[2] < 1e-3
    assert (model.n_neighbors_, len(model.landmarks_), model.n_bridges_) == (12, 220, 0)
    assert (model.embedding_[model.landmarks_[0]] < 0).all()


def test_the_stage_functions_reproduce_the_estimator(backend):
    X = swiss_roll(300)[0] * [1, 1, 0.01]
    model = LandmarkIsomap(backend=backend).fit(X)
    landmarks = uncrease.farthest_point_landmarks(X, 70, backend=backend)
    graph = uncrease.knn_graph(X, 9, backend=backend)
    block = uncrease.landmark_geodesics(graph, landmarks, backend=backend)[:, landmarks]
    coordinates, eigenvalues = classical_mds(block, 2, backend=backend)
    assert_same_bytes((landmarks, eigenvalues), (model.landmarks_, model.eigenvalues_))
    np.testing.assert_allclose(model.embedding_[landmarks], coordinates, atol=1e-10)
    assert_same_bytes(intrinsic_geodesic_embedding(X, 2, backend=backend), model.embedding_)


def test_a_flat_lattice_keeps_its_distances(backend):
    X = np.array([(i, j, 0.5) for i in range(2) for j in range(3)])
    np.testing.assert_allclose(pdist(intrinsic_geodesic_embedding(X, 2, backend=backend)), pdist(X))


def test_two_rows_are_embedded_at_plus_and_minus_half_their_distance(backend):
    embedding = intrinsic_geodesic_embedding([[4, -2, 1], [4, 4, 9]], 1, backend=backend)
    assert embedding.tolist() == [[-5], [5]]


@pytest.mark.parametrize(
    ("X", "d"),
    [
        (np.zeros((0, 3)), 2),
        (np.ones((4, 0)), 2),
        (np.eye(4), 0),
        ([[1, 2]], 2),
        ([[0.1, 2]] * 9, 3),
    ],
)
def test_nothing_to_embed_gives_zeros(backend, X, d):
    assert_same_bytes(intrinsic_geodesic_embedding(X, d, backend=backend), np.zeros((len(X), d)))


def test_a_negative_eigenvalue_gives_a_zero_column(backend):
    corners = [[0, 0], [0, 1], [1, 1], [1, 0]]
    with pytest.warns(UserWarning, match="only 2 of the n_components=3"):
        model = LandmarkIsomap(3, n_neighbors=2, backend=backend).fit(corners)
    np.testing.assert_allclose(model.eigenvalues_, [2, 2, 0])
    assert not model.embedding_[:, 2].any()
    assert model.transform([[0.3, 0.1]])[0, 2] == 0


def test_an_axis_of_small_variance_is_recovered(backend):
    X = np.random.default_rng(0).normal(size=(90, 2)) * [1, 1e-4]
    embedding = LandmarkIsomap(n_neighbors=89, n_landmarks=70, backend=backend).fit_transform(X)
    assert abs(np.corrcoef(embedding[:, 1], X[:, 1])[0, 1]) > 0.99


def symmetric_shape(name):
    turns = 2 * np.pi * np.arange(120) / 120
    if name == "circle":
        return np.column_stack([np.cos(turns), np.sin(turns)])
    cube = np.array(list(np.ndindex(5, 5, 5))) - 2.0
    shell = cube[np.abs(cube).max(1) == 2]
    if name == "sphere":
        return shell / np.linalg.norm(shell, axis=1, keepdims=True)
    return np.array(list(np.ndindex(10, 10)), float)


@pytest.mark.parametrize("name", ["circle", "sphere", "grid"])
def test_repeated_eigenvalues_are_all_found(backend, name):
    X = symmetric_shape(name)
    d = X.shape[1]
    coordinates, eigenvalues = classical_mds(cdist(X, X), d, backend=backend)
    np.testing.assert_allclose(eigenvalues, len(X) * X.var(0))
    np.testing.assert_allclose(pdist(coordinates), pdist(X), atol=1e-10)
    assert_same_bytes(coordinates, classical_mds(cdist(X, X), d, backend="reference")[0])


@pytest.mark.parametrize("p", [3, 64])
def test_transform_repeats_the_fit_in_any_batches(backend, digits, p):
    X = swiss_roll(200)[0] if p == 3 else digits[:200]
    model = LandmarkIsomap(n_neighbors=25, backend=backend).fit(X)
    assert_same_bytes(model.transform(X), model.embedding_)
    new = X[:40] + 0.3
    assert_same_bytes(np.vstack([model.transform([row]) for row in new]), model.transform(new))


@pytest.mark.slow
def test_the_memory_budget_does_not_change_the_result(core):
    X = swiss_roll(500)[0]
    kept, recomputed = (
        core.isomap_fit(X, ref.IsomapOptions(memory_budget=b)) for b in (2**30, 9999)
    )
    assert (kept.geodesics.shape, recomputed.geodesics.size) == ((500, 90), 0)
    assert_same_bytes(kept, recomputed._replace(geodesics=core.isomap_geodesics(recomputed, 2**30)))
    assert_same_bytes(
        core.isomap_transform(kept, X + 0.5), core.isomap_transform(recomputed, X + 0.5)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("factor", "offset", "tolerance"),
    [(1, 5e6, 1e-8), (1, 1e9, 1e-5), (1e160, 0, 1e-11), (1e-160, 0, 1e-11), (1e-8, 0, 1e-11)],
)
def test_offset_and_scale_keep_the_shape(backend, factor, offset, tolerance):
    X = np.random.default_rng(0).normal(size=(150, 20)) * np.linspace(3, 0.1, 20)
    plain, moved = (LandmarkIsomap(backend=backend).fit(Z) for Z in (X, X * factor + offset))
    assert np.abs(moved.embedding_ / factor - plain.embedding_).max() < tolerance
    assert (
        np.abs(moved.transform(X[:9] * factor + offset) / factor - plain.embedding_[:9]).max()
        < tolerance
    )
    np.testing.assert_allclose(moved.residual_variance_, plain.residual_variance_, rtol=1e-5)


@pytest.mark.native
@ignore_shape_warnings
@pytest.mark.parametrize(
    ("blobs", "p", "spread"), [(2, 3, 1), (1000, 3, 1), (1000, 20, 1), (5, 20, 0)]
)
def test_thirty_thousand_rows_in_disconnected_clusters(blobs, p, spread):
    rng = np.random.default_rng(0)
    labels = np.arange(30_000) % blobs
    X = rng.uniform(0, 1e6, (blobs, p))[labels] + rng.normal(0, spread, (30_000, p))
    model = LandmarkIsomap(n_landmarks=40, repair=False).fit(X)
    assert model.n_bridges_ == blobs - 1
    assert len(model.landmarks_) == (40 if spread else 5)
    first_of_blob = model.embedding_[labels]
    assert np.abs(model.embedding_ - first_of_blob).max() <= 1e-3 * spread * np.ptp(
        model.embedding_
    )


def test_rotations_about_one_axis_unroll_to_their_angles(backend):
    angles = np.linspace(0, 5, 40)
    generator = np.array([[0, -2, 2], [2, 0, -1], [-2, 1, 0]]) / 3
    X = SO(3).exp(np.eye(3), angles[:, None, None] * generator)
    model = LandmarkIsomap(1, metric=SO(3), backend=backend).fit(X)
    np.testing.assert_allclose(model.embedding_[:, 0] - model.embedding_[0], angles, atol=1e-12)
    assert_same_bytes(model.transform(X.reshape(40, 9)), model.embedding_)


def test_a_manifold_metric_equals_its_distance_matrix(backend):
    X = SPD(3).random_points(60, 0)
    direct = LandmarkIsomap(metric=SPD(3), backend=backend).fit_transform(X)
    given = LandmarkIsomap(metric="precomputed").fit_transform(SPD(3).distance(X[:, None], X))
    np.testing.assert_allclose(direct, given, atol=1e-10)


def with_entry(value):
    X = np.arange(12.0).reshape(4, 3)
    X[2, 1] = value
    return X


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"n_neighbors": 4}, np.eye(4), "n_neighbors=4 is too many for 4 rows.*limit is 3"),
        ({"n_neighbors": 0}, np.eye(4), "n_neighbors=0 must be at least 1"),
        ({"n_neighbors": 2.0}, np.eye(4), "n_neighbors=2.0 must be an integer"),
        ({"n_landmarks": 5}, np.eye(4), "n_landmarks=5 must be at most 4"),
        ({"n_components": 0}, np.eye(4), "n_components=0 must be at least 1"),
        ({"n_components": 10**30}, np.eye(4), "n_components=10* must be at most"),
        ({"n_threads": 0}, np.eye(4), "n_threads=0 must be from 1"),
        ({"metric": "l7"}, np.eye(4), "metric='l7' must be one of"),
        ({}, with_entry(np.nan), "NaN at row 2, column 1"),
        ({}, with_entry(-np.inf), "infinity at row 2, column 1"),
        ({}, np.ma.masked_equal(with_entry(-1), -1), "NaN at row 2, column 1"),
        ({}, [[-1.7e308] * 9, [1.7e308] * 9], "overflows float64"),
        ({"metric": "cosine"}, [[1, 1], [0, 0], [1, 2]], "row 1 of X is all zeros"),
        ({"metric": "precomputed"}, np.ones((4, 3)), r"square, but has shape \(4, 3\)"),
        ({"metric": "precomputed"}, np.eye(3), "diagonal at row 0.*similarities"),
        ({"metric": "precomputed"}, [[0, 1], [2, 0]], "not symmetric: row 0, column 1"),
        ({"metric": "precomputed"}, [[0, -1], [-1, 0]], "distance -1 at row 0, column 1"),
    ],
)
def test_bad_input_raises_a_clear_error(backend, options, X, message):
    with pytest.raises((TypeError, ValueError), match=message):
        LandmarkIsomap(**options, backend=backend).fit(X)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([1, 2, 3], "two dimensions"),
        ([[1, 2], [3]], "array of real numbers"),
        ([["a"]], "array of real numbers"),
        ([[1j]], "array of real numbers"),
        (sparse.eye(3), "sparse"),
        ([[0, None]], "NaN at row 0, column 1"),
    ],
)
def test_the_functions_reject_input_that_is_not_a_matrix(X, message):
    with pytest.raises((TypeError, ValueError), match=message):
        intrinsic_geodesic_embedding(X, 1)


def test_a_row_whose_distances_overflow_is_rejected(backend):
    model = LandmarkIsomap(1, backend=backend).fit([[0], [1], [2]])
    with pytest.raises(ValueError, match="too far from the fitted data"):
        model.transform([[1e200]])


def test_default_landmarks_keep_to_the_memory_budget():
    counts = [ref.default_landmarks(n, 2) for n in (2**18, 2**19, 2**20, 2**24)]
    assert counts == [512, 256, 128, 128]


@pytest.mark.slow
@pytest.mark.native
def test_the_native_core_uses_the_same_default_landmark_count():
    X = np.arange(270_000.0)[:, None]
    model = LandmarkIsomap(1, n_neighbors=2, repair=False, backend="native").fit(X)
    assert len(model.landmarks_) == ref.default_landmarks(len(X), 1) < 512

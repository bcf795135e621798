"""The default embedding of realistic data: noisy, with outliers, duplicates or few rows."""

import itertools

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import (
    load_sample_image,
    make_blobs,
    make_low_rank_matrix,
    make_s_curve,
    make_swiss_roll,
)
from sklearn.manifold import trustworthiness

import folded_sheets
import uncrease_ref as ref
from folded_sheets import circle, fold, helix, letter_s, loop, roll, shape, trefoil
from helpers import assert_parity, assert_same_bytes, ignore_shape_warnings, swiss_roll
from uncrease import KohonenSOM, LandmarkIsomap, intrinsic_geodesic_embedding
from uncrease.manifolds import SO

pytestmark = ignore_shape_warnings
CORNERS = np.array([[0, 0], [0, 1], [1, 1], [1, 0.0]])


def wave(u):
    return [8 * u, np.cos(4 * np.pi * u)]


def clover(u):
    return list((1 + 0.25 * np.cos(6 * np.pi * u)) * np.array(circle(u)))


# The benchmarks hold out their unseen shapes and their public tables, so the tests have their own.
MORE_FOLDS = {
    "wave": shape(fold, wave, (5,), 3000, evenly=True, noise=0.1, outliers=0.01),
    "wavy line": shape(fold, wave, (), 1000, evenly=True, noise=0.05, outliers=0.02),
    "wavy solid": shape(fold, wave, (4, 3), 4000, evenly=True, noise=0.1, outliers=0.01),
    "wide S": shape(fold, letter_s, (8,), 3000, noise=0.1, outliers=0.01),
    "narrow S": shape(fold, letter_s, (1,), 1000, noise=0.1, outliers=0.02),
    "S in tenths": shape(fold, letter_s, (3,), 4000, noise=0.1, rounding=0.1),
    "S with heavy tails": shape(fold, letter_s, (3,), 2000, tails=0.1),
    "S in 120 columns": shape(fold, letter_s, (3,), 2000, noise=0.05, columns=120, outliers=0.02),
    "roll with a notch": roll(2000, noise=0.4, keep=lambda u, v: (u < 0.8) | (v < 0.5)),
    "roll in near copies": roll(1200, noise=0.3, copies=2, jitter=0.01),
    "helix with outliers": shape(fold, helix, (), 1500, noise=0.05, outliers=0.01),
}
MORE_LOOPS = {
    "clover": shape(loop, clover, 0, 500, noise=0.03),
    "clover tube": shape(loop, clover, 2, 1000, noise=0.03),
    "band with outliers": shape(loop, circle, 0.5, 1000, noise=0.03, outliers=0.02),
    "trefoil in 30 columns": shape(loop, trefoil, 0, 800, noise=0.03, columns=30),
    "clover in near copies": shape(loop, clover, 0, 400, copies=3, jitter=1e-6),
}


def disparity(truth, Y):
    return procrustes(truth, Y[: len(truth)])[2]


def patches():
    """Return the 8 by 8 patches of part of a photo, as real data in 64 columns."""
    grey = load_sample_image("china.jpg").mean(2)[104:424, :320]
    return grey.reshape(40, 8, 40, 8).swapaxes(1, 2).reshape(-1, 64)


def glued_roll(seed=1):
    return roll(700, noise=0.3, outliers=0.03)(np.random.default_rng(seed))


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize(
    ("cases", "holds", "share"),
    [
        (folded_sheets.FOLDS, folded_sheets.is_unrolled, 0.95),
        (MORE_FOLDS, folded_sheets.is_unrolled, 0.9),  # the constants were not tuned on these
        (folded_sheets.LOOPS | MORE_LOOPS, folded_sheets.is_closed, 0.95),
    ],
)
def test_folds_unroll_and_loops_stay_closed(cases, holds, share):
    missed = [
        (name, seed)
        for name, make in cases.items()
        for seed in range(6)
        if not holds(intrinsic_geodesic_embedding, *make(np.random.default_rng(seed)))
    ]
    assert len(missed) <= (1 - share) * 6 * len(cases), missed


@pytest.mark.slow
@pytest.mark.native
def test_default_maps_follow_the_sheets():
    missed, sheets = [], 0
    for name, make in (folded_sheets.FOLDS | MORE_FOLDS).items():
        X, truth = make(np.random.default_rng(0))
        if truth.shape[1] == 2:
            sheets += 1
            som = KohonenSOM().fit(X)
            # A grid that is rotated on a square sheet reaches 0.09, and a folded one over 0.3.
            if disparity(truth, som.grid_positions_[som.labels_]) >= 0.1:
                missed.append(name)
    assert len(missed) <= 0.1 * sheets, missed


@pytest.mark.slow
def test_shortcut_edges_are_cut_and_few_others(backend):
    X, sheet = glued_roll()
    model, textbook = (LandmarkIsomap(repair=r, backend=backend).fit(X) for r in (True, False))
    assert disparity(sheet, model.embedding_) < 0.01 < 0.3 < disparity(sheet, textbook.embedding_)
    assert model.n_cut_ == (textbook.graph_.nnz - model.graph_.nnz) // 2 < 0.02 * model.graph_.nnz
    assert (model.graph_ - textbook.graph_).max() == 0 == textbook.n_cut_
    paths = dijkstra(model.graph_, indices=range(0, 700, 50))[:, :700]
    assert np.abs(paths - cdist(sheet[::50], sheet)).max() < 0.2 * np.ptp(sheet[:, 0])


def test_new_rows_stay_on_their_layer(backend):
    X, sheet = roll(1500, noise=0.5)(np.random.default_rng(1))
    model = LandmarkIsomap(backend=backend).fit(X[:700])
    assert model.n_cut_ > 0
    assert_same_bytes(model.transform(X[:700]), model.embedding_)
    assert disparity(sheet[700:], model.transform(X[700:])) < 0.02


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize(
    "name", [*folded_sheets.FOLDS, "roll in near copies", *folded_sheets.LOOPS]
)
def test_both_backends_repair_alike(name):
    X, _ = (folded_sheets.FOLDS | MORE_FOLDS | folded_sheets.LOOPS)[name](np.random.default_rng(2))
    X = X[-800:]
    model = assert_parity(ref.isomap_fit, X, ref.IsomapOptions(n_landmarks=8))
    assert_parity(ref.isomap_transform, model, X[::9] + 0.2)


@pytest.mark.native
def test_one_extra_row_does_not_short_circuit_a_noisy_roll():
    X, sheet = swiss_roll(2049, noise=0.6, seed=2)
    assert disparity(sheet, LandmarkIsomap().fit_transform(X)) < 0.01


@pytest.mark.native
@pytest.mark.parametrize("seed", range(10))
def test_extra_dimensions_leave_the_elbow_at_two(seed):
    residuals = LandmarkIsomap(5).fit(swiss_roll(1000, seed=seed)[0]).residual_variance_
    # The second axis explains the sheet, and takes most of what the first one leaves.
    assert residuals[1] < min(0.01, residuals[0] / 10)


@pytest.mark.native
@pytest.mark.parametrize("seed", range(10))
def test_a_circle_is_a_circle(seed):
    X = np.column_stack(circle(np.random.default_rng(seed).random(720)))
    assert disparity(X, LandmarkIsomap().fit_transform(X)) < 1e-3


@pytest.mark.parametrize(("rows", "turn"), [(5, 0.1), (40, 0.8), (720, 0.95)])
def test_an_arc_stays_open(backend, rows, turn):
    places = np.linspace(0, turn, rows)
    Y = LandmarkIsomap(backend=backend).fit_transform(np.column_stack(circle(places)))
    assert abs(np.corrcoef(Y[:, 0], places)[0, 1]) > 0.9999


def test_an_arc_with_a_missing_segment_is_not_closed(backend):
    places = np.delete(np.linspace(0, 0.84, 600), range(220, 265))
    Y = LandmarkIsomap(backend=backend).fit_transform(np.column_stack(circle(places)))
    assert abs(np.corrcoef(Y[:, 0], places)[0, 1]) > 0.9999


@pytest.mark.native
def test_a_tube_that_thins_out_stays_closed():
    closed = 0
    for rng in map(np.random.default_rng, range(20)):
        angles = rng.vonmises(0, 1, 600)
        X = np.column_stack([np.cos(angles), np.sin(angles), rng.random(600)])
        closed += folded_sheets.is_closed(intrinsic_geodesic_embedding, X, angles)
    assert closed >= 0.95 * 20


@pytest.mark.slow
@pytest.mark.native
def test_many_uniform_outliers_do_not_prevent_unrolling():
    case = roll(30_000, noise=0.3, outliers=0.1)(np.random.default_rng(0))
    assert folded_sheets.is_unrolled(intrinsic_geodesic_embedding, *case)


@pytest.mark.native
def test_a_sheet_is_not_torn_at_its_hole():
    for seed in range(20):
        X, _ = make_swiss_roll(1500, hole=True, random_state=seed)
        sheet = np.column_stack([np.hypot(X[:, 0], X[:, 2]) ** 2 / 2, X[:, 1]])
        Y, textbook = (LandmarkIsomap(repair=r).fit_transform(X) for r in (True, False))
        assert disparity(sheet, Y) < 0.05  # which counts as unrolled
        assert not folded_sheets.is_harmed(sheet, Y, textbook)


@pytest.mark.slow
def test_replicates_are_joined_but_their_neighbours_are_not(backend):
    X = np.tile(swiss_roll(400)[0], (3, 1)) + np.random.default_rng(0).normal(0, 1e-4, (1200, 3))
    model = LandmarkIsomap(backend=backend).fit(X)
    edges = model.graph_.tocoo()
    copies, originals = edges.row[edges.data == 0], edges.col[edges.data == 0]
    assert len(copies) > 0.95 * 2 * 800  # an edge each way for nearly all of the 800 copies
    assert (copies % 400 == originals % 400).all()
    assert_same_bytes(model.inverse_transform(model.embedding_), X)


@pytest.mark.parametrize("jitter", [0, 1e-6, 1e-3])
def test_duplicated_corners_make_a_square(backend, jitter):
    X = np.tile(CORNERS, (20, 1)) + np.random.default_rng(0).normal(0, jitter, (80, 2))
    model = LandmarkIsomap(backend=backend).fit(X)
    np.testing.assert_allclose(pdist(model.embedding_), pdist(X), atol=1e-9 + 10 * jitter)
    assert (model.n_neighbors_, model.n_bridges_, sorted(model.landmarks_)) == (3, 0, [0, 1, 2, 3])
    assert_same_bytes(model.transform(X), model.embedding_)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "precomputed"])
def test_duplicate_rows_do_not_change_the_embedding(backend, metric):
    ratings = np.array(list(np.ndindex(5, 5))) + 1.0
    rows = np.r_[np.repeat(np.arange(25), 20), np.random.default_rng(0).integers(0, 25, 500)]
    once, copied = np.c_[ratings, [9] * 25], np.c_[ratings, [9] * 25][rows]
    if metric == "precomputed":
        once, copied = cdist(once, once), cdist(copied, copied)
    plain, model = (LandmarkIsomap(metric=metric, backend=backend).fit(X) for X in (once, copied))
    assert_same_bytes(model.embedding_, plain.embedding_[rows])
    assert_same_bytes(model.transform(copied), model.embedding_)
    assert_same_bytes(model.landmarks_, 20 * plain.landmarks_)
    paths = dijkstra(model.graph_, indices=[0, 21])
    assert_same_bytes(paths, dijkstra(plain.graph_, indices=[0, 1])[:, rows].copy())
    assert metric != "euclidean" or disparity(ratings[rows], model.embedding_) < 0.01


def test_duplicates_on_a_manifold_count_once(backend):
    X = SO(3).random_points(30, 0)
    plain, model = (LandmarkIsomap(metric=SO(3), backend=backend).fit(Z) for Z in (X, [*X] * 8))
    assert_same_bytes(model.embedding_, np.tile(plain.embedding_, (8, 1)))


def test_counts_beyond_the_distinct_rows_are_lowered(backend):
    X = np.tile([[0.0], [-0.0], [1], [3]], (5, 1))
    model = LandmarkIsomap(1, n_neighbors=10, n_landmarks=20, backend=backend).fit(X)
    assert (model.n_neighbors_, len(model.landmarks_)) == (2, 3)


@pytest.mark.native
@pytest.mark.parametrize("far", [[[-99, 10, 0]], [[-9999, 10, 0]], np.eye(3) * 1e12, "sentinels"])
def test_outliers_are_embedded_but_do_not_affect_other_rows(far):
    X, sheet = swiss_roll(2000)
    far = X[:40] * [0.1, 0, 0.1] - [0, 999, 0] if isinstance(far, str) else far
    model = LandmarkIsomap().fit(np.vstack([far, X]))
    assert disparity(sheet, model.embedding_[len(far) :]) < 1e-3
    assert model.landmarks_.min() >= len(far)
    assert np.isfinite(model.embedding_).all()
    assert connected_components(model.graph_)[0] == 1


def test_a_small_cluster_off_the_sheet_uses_the_spare_dimension(backend):
    rng = np.random.default_rng(0)
    X = np.vstack([rng.random((475, 3)) * [1, 1, 0.01], rng.normal([0.5, 0.5, 5], 0.05, (25, 3))])
    assert disparity(X, LandmarkIsomap(3, backend=backend).fit_transform(X)) < 0.05


def test_a_small_cluster_among_clusters_keeps_its_landmarks(backend):
    X, y = make_blobs([300, 20], 10, center_box=(-99, 99), shuffle=False, random_state=0)
    assert set(y[LandmarkIsomap(backend=backend).fit(X).landmarks_]) == {0, 1}


@pytest.mark.native
def test_data_that_needs_no_repair_matches_the_textbook_algorithm_exactly():
    rng = np.random.default_rng(0)
    tables = [make_low_rank_matrix(n, p, random_state=0) for n, p in [(1800, 64), (400, 10)]]
    tables += [patches(), make_blobs(600, 8, random_state=0)[0]]
    for seed in range(5):
        tables += [swiss_roll(3000, seed=seed)[0], make_s_curve(1000, random_state=seed)[0]]
        tables += [rng.random((n, p)) for n in (30, 300) for p in (2, 3, 20)]
        tables += [folded_sheets.LOOPS[name](rng)[0] for name in ("band", "tube", "trefoil")]
    for X in tables:
        repaired, textbook = (LandmarkIsomap(repair=r).fit(X)._model_ for r in (True, False))
        assert_same_bytes(repaired, textbook)


@pytest.mark.native
def test_copied_patches_stay_trustworthy():
    X = patches()
    Y = LandmarkIsomap(10).fit_transform(np.tile(X, (6, 1)))
    textbook = LandmarkIsomap(10, repair=False).fit_transform(X)
    assert trustworthiness(X, Y[: len(X)]) > 0.99 * trustworthiness(X, textbook)


@pytest.mark.slow
@pytest.mark.native
def test_flat_data_is_not_harmed():
    harmed, sizes = [], (200, 400, 1000)
    for (name, make), n, seed in itertools.product(folded_sheets.FLAT.items(), sizes, range(10)):
        X = make(n, np.random.default_rng([n, seed]))
        both = (LandmarkIsomap(X.shape[1], repair=r).fit_transform(X) for r in (True, False))
        harmed += [(name, n, seed)] * folded_sheets.is_harmed(X, *both)
    assert len(harmed) <= 0.01 * 30 * len(folded_sheets.FLAT), harmed


def test_a_sparse_tail_is_not_torn(backend):
    X = np.random.default_rng(89).exponential(size=(400, 2))
    model = LandmarkIsomap(backend=backend).fit(X)
    assert (model.n_cut_, disparity(X, model.embedding_) < 0.005) == (0, True)


@pytest.mark.native
@pytest.mark.parametrize("seed", range(10))
def test_clusters_that_touch_in_several_places_are_not_strung_into_a_chain(seed):
    rng = np.random.default_rng(seed)
    corners = np.array([[0, 0], [0, 1], [1, 1], [1, 0], [2, 0], [2, 1]])
    X = folded_sheets.clusters(np.pad(5.5 * corners, [(0, 0), (0, 3)]), 1, 3000, rng)
    assert LandmarkIsomap().fit(X).n_cut_ == 0


@pytest.mark.native
@pytest.mark.parametrize("seed", range(10))
def test_two_unevenly_sampled_rings_stay_closed(seed):
    rng = np.random.default_rng(seed)
    turns = 2 * np.pi * (np.arange(72) + rng.uniform(-0.3, 0.3, 72)) / 72
    angles = turns + 0.4 * np.sin(2 * turns)
    ring = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(72)])
    model = LandmarkIsomap().fit(np.vstack([ring, 0.8 * ring + [4, 0, 1]]))
    views = np.arange(144)
    assert model.graph_[views, views // 72 * 72 + (views + 1) % 72].all()


@pytest.mark.parametrize(("count", "columns"), [(3, 2), (3, 10), (4, 3), (12, 2)])
def test_tight_clusters_in_a_row_stay_tight(backend, count, columns):
    centres = np.outer(range(count), np.eye(columns)[0])
    X = folded_sheets.clusters(centres, 0.005 * count, 240, np.random.default_rng(0))
    model = LandmarkIsomap(backend=backend).fit(X)
    assert disparity(X[:, :2], model.embedding_) < 0.005
    for c in range(count):
        assert model.embedding_[c::count].var(0).sum() < 4 * X[c::count].var(0).sum()
    assert_same_bytes(model.transform(X), model.embedding_)


def solid_with_a_false_edge(seed):
    """Return a solid with a sparsely sampled middle, and its distances, one of them too short."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([3 * rng.beta(0.3, 0.3, 600), rng.random((600, 2))])
    distances = cdist(X, X)
    a, b = (cdist(X, [point]).argmin() for point in ([0.3, 0.5, 0.5], [2, 0.5, 0.5]))
    distances[a, b] = distances[b, a] = np.sort(distances[[a, b]])[:, 8].max()
    return X, distances, (a, b)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_single_shortcut_edge_is_cut(backend, seed):
    X, distances, edge = solid_with_a_false_edge(seed)
    options = {"n_components": 3, "metric": "precomputed", "backend": backend}
    model, textbook = (LandmarkIsomap(repair=r, **options).fit(distances) for r in (True, False))
    assert model.graph_[edge] == 0 < textbook.graph_[edge]
    assert disparity(X, model.embedding_) < disparity(X, textbook.embedding_) / 5


@pytest.mark.native
def test_the_repair_keeps_the_geodesics_that_fit_the_budget():
    # The repair rejects its cut of this data.
    X = np.random.default_rng(89).exponential(size=(400, 2))
    model = assert_parity(ref.isomap_fit, X, ref.IsomapOptions(2, None, 20, memory_budget=64_000))
    assert (model.n_cut, model.geodesics.shape) == (0, (400, 20))


def test_repair_takes_a_flag():
    with pytest.raises(TypeError, match="repair='no' must be True or False"):
        LandmarkIsomap(repair="no").fit(CORNERS)

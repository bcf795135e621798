"""find_shape names known figures, invents none, and recovers their coordinates."""

import numpy as np
import pytest
from figures import FIGURES, figure
from hypothesis import given
from scipy.sparse import csr_matrix
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

import uncrease
import uncrease_ref as ref
from helpers import (
    agreement,
    assert_parity,
    assert_same_bytes,
    assert_same_refusal,
    awkward_data,
    parity_unless_refused,
    swiss_roll,
)
from uncrease import NeighborGraph, find_shape
from uncrease.manifolds import SO

pytestmark = pytest.mark.native


def parts(found):
    return [found.name, found.dimension, found.angles, found.position, found.evidence]


@pytest.mark.parametrize("name", FIGURES)
def test_each_figure_gets_its_name_also_shuffled_and_without_a_few_rows(name):
    X = figure(name)[0]
    for rows in (X, X[np.random.default_rng(0).permutation(len(X))[15:]]):
        found = find_shape(rows)
        assert (found.name, found.dimension, found.n_loops) == (name, *FIGURES[name][:2])
        assert found.angles.shape == (len(rows), found.n_loops)
        assert (found.position is not None) == (name in ("curve", "tree"))


@pytest.mark.slow
@pytest.mark.parametrize("name", FIGURES)
def test_the_backends_agree_on_each_figure(name):
    assert_parity(ref.find_shape, figure(name, 400)[0], ref.ShapeOptions(root=3))


@pytest.mark.slow
@given(awkward_data())
def test_the_backends_agree_on_awkward_data(X):
    found = parity_unless_refused("at least|1e150", ref.find_shape, X, ref.ShapeOptions(root=0))
    assert np.isfinite(found.angles).all()
    assert ((found.position >= 0) & (found.position <= 1)).all()


@pytest.mark.slow
def test_data_without_structure_seldom_gets_a_shape():
    rng = np.random.default_rng(5)
    draws = rng.normal, rng.laplace, rng.exponential, rng.gumbel, rng.logistic
    sizes = [(n, p) for n in (15, 30, 60, 100, 200, 400, 800, 1500) for p in (2, 3, 6, 20, 60)]
    found = [find_shape(draw(size=size)) for draw in draws for size in sizes]
    invented = [s for s in found if s.n_loops or s.name not in ("none", "clusters")]
    assert len(invented) <= 0.02 * len(found)


def test_noise_inflates_the_local_dimension_but_not_the_dimension():
    X = figure("ring")[0]
    found = find_shape(X)
    nearest = np.sort(squareform(pdist(X)))[:, 1:11]
    levina_bickel = 1 / np.log(nearest[:, -1:] / nearest[:, :-1]).mean()
    assert found.dimension == 1
    assert found.local_dimension == pytest.approx(levina_bickel, rel=0.2)
    assert levina_bickel > 5


@pytest.mark.parametrize(("apart", "name"), [(0, "sheet"), (5.5, "clusters")])
def test_clusters_that_touch_overrule_a_surface_only_across_a_valley(apart, name):
    rng = np.random.default_rng(0)
    flat = rng.normal(size=(3000, 2)) if apart else rng.uniform(-3, 3, (3000, 2))
    flat += apart * np.array([[0, 0], [1, 0], [0.5, 0.87]])[np.arange(3000) % 3]
    assert find_shape(flat).name == name
    assert_parity(ref.find_shape, flat[:900], ref.ShapeOptions())


def test_a_roll_whose_layers_nearly_touch_is_a_sheet():
    assert find_shape(swiss_roll(2000, 0.5)[0]).name == "sheet"


@pytest.mark.parametrize(
    ("step", "name"), [(2 * np.pi / 9, "ring"), (0.4, "curve"), (None, "clusters")]
)
def test_clusters_are_named_for_their_arrangement(step, name):
    rng, labels = np.random.default_rng(0), np.arange(900) % 9
    turns = np.arange(9) * (step or 0)
    centres = np.pad([np.cos(turns), np.sin(turns)], ((0, 8), (0, 0))).T if step else np.eye(9, 10)
    found = find_shape(centres[labels] + rng.normal(0, 0.02, (900, 10)))
    assert (found.name, found.evidence.n_clusters) == (name, 9)
    assert "9 clusters" in str(found)


@pytest.mark.parametrize("name", ["ring", "tube", "torus"])
def test_each_angle_is_one_of_the_true_ones(name):
    X, u, v, _ = figure(name)
    angles = find_shape(X).angles
    assert ((angles >= 0) & (angles < 1)).all()
    for truth in (u, v)[: angles.shape[1]]:
        assert max(agreement(phases, truth) for phases in angles.T) > 0.95


def test_positions_run_from_the_root_or_from_an_end():
    X, u, _, _ = figure("curve")
    assert abs(spearmanr(find_shape(X).position, u).statistic) > 0.99
    root = int(np.abs(u - 2).argmin())
    found = find_shape(X, root=root)
    assert (found.position[root], found.position.max()) == (0, 1)
    assert spearmanr(found.position, np.abs(u - 2)).statistic > 0.98


def test_each_arm_of_a_star_is_a_branch():
    X, _, v, h = figure("tree")
    arms = (v * 2 / np.pi).astype(int)
    root = int((h * (arms == 2)).argmax())
    branches = find_shape(X, root=root).branches
    assert (branches[root], branches.max()) == (0, 3)
    assert adjusted_rand_score(arms[h > 0.2], branches[h > 0.2]) > 0.95


def test_a_graph_float32_and_sparse_rows_give_the_bits_of_the_rows():
    X = figure("tree", 500)[0].astype(np.float32)
    expected = find_shape(X.astype(float))
    for same in (X, csr_matrix(X), NeighborGraph().fit(X)):
        assert_same_bytes(parts(find_shape(same)), parts(expected))


def test_a_given_cluster_tree_changes_no_bit():
    X = figure("clusters", 200)[0]
    options = ref.ShapeOptions(tree=ref.clustering_fit(X, ref.ClusteringOptions()).tree)
    assert_same_bytes(
        assert_parity(ref.find_shape, X, options), ref.find_shape(X, ref.ShapeOptions())
    )
    assert_same_refusal("tree.masses", ref.find_shape, X[1:], options)


def test_a_ring_is_found_under_each_way_of_measuring():
    X, u, _, _ = figure("ring", 500)
    holed = np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X)
    turns = SO(3).exp(np.eye(3), np.array([[0, -1, 0], [1, 0, 0], [0, 0, 0]]) * u[:, None, None])
    for rows, options in [
        (X, {"metric": "cosine"}),
        (X, {"metric": "manhattan"}),
        (X * np.logspace(0, 6, 12), {"scale": np.logspace(0, 6, 12)}),
        (holed, {"missing": "ignore"}),
        (squareform(pdist(X)), {"metric": "precomputed"}),
        (kneighbors_graph(X, 15, mode="distance"), {"metric": "precomputed"}),
        (turns, {"metric": SO(3)}),
    ]:
        found = find_shape(rows, **options)
        assert found.name == "ring", options
        assert agreement(found.angles[:, 0], u) > 0.9


def test_copies_and_outliers_get_coordinates_too():
    X = figure("ring", 500)[0]
    found = find_shape(np.vstack([X, X[:100], 1000 * X[:2]]))
    assert found.name == "ring"
    assert (found.angles[500:600] == found.angles[:100]).all()
    assert np.isfinite(found.angles).all()


@pytest.mark.parametrize("X", [np.zeros((50, 3)), np.eye(2), np.eye(5)])
def test_a_few_distinct_rows_have_no_shape(backend, X):
    assert str(find_shape(X, backend=backend)).startswith("The data has no clear shape.")


@pytest.mark.parametrize(
    ("X", "options", "error", "message"),
    [
        (np.eye(9), {"root": 9}, ValueError, "root=9"),
        (np.eye(9), {"root": 1.5}, TypeError, "root"),
        (np.full((9, 2), np.nan), {}, ValueError, "NaN at row 0"),
        (np.zeros((0, 2)), {}, ValueError, "0 sample|one row"),
        (
            NeighborGraph(3, metric="manhattan").fit(np.eye(9)),
            {"metric": "cosine"},
            ValueError,
            "metric",
        ),
    ],
)
def test_bad_input_is_named(X, options, error, message):
    with pytest.raises(error, match=message):
        find_shape(X, **options)


def test_the_sentence_gives_the_evidence():
    found = find_shape(figure("tube")[0])
    birth, death = found.evidence.bars[0]
    assert f"dimension is 2 (a gap of {found.evidence.gaps[1]:.1f}," in str(found)
    assert f"lasts to {death / birth:.1f} times" in str(found)


@pytest.mark.parametrize("name", ["tree", "torus", "clusters"])
def test_a_shape_survives_saving(tmp_path, name):
    found = find_shape(figure(name, 600)[0])
    found.save(tmp_path / "shape.npz")
    assert_same_bytes(parts(uncrease.load(tmp_path / "shape.npz")), parts(found))

"""GraphClustering: what it finds, its cuts, and its bits."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_digits, load_wine, make_blobs, make_circles, make_swiss_roll
from sklearn.metrics import adjusted_rand_score as agreement
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import scale

import known_groups
import uncrease
import uncrease_ref as ref
from helpers import MANIFOLDS, assert_parity, assert_same_bytes, planted_clusters
from uncrease import GraphClustering, KohonenSOM, NeighborGraph, cluster_stability, plot
from uncrease.cli.main import main

pytestmark = pytest.mark.native
BLOBS, KINDS = make_blobs([150, 100, 50], 5, random_state=0)


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def sizes(X, *arguments, **options):
    return np.bincount(GraphClustering(*arguments, **options).fit_predict(X)).tolist()


@pytest.fixture(scope="module")
def digits():
    X, y = load_digits(return_X_y=True)
    X = X + noise(*X.shape) / 1000  # so that no distances tie
    return X, y, GraphClustering().fit(X)


def test_real_classes_are_found(digits):
    # The peer is Ward's clustering, which is told the count.
    X, y, model = digits
    assert agreement(y, model.labels_) > agreement(y, AgglomerativeClustering(10).fit_predict(X))
    X, y = load_wine(return_X_y=True)
    ward = AgglomerativeClustering(3).fit_predict(scale(X))
    assert agreement(y, GraphClustering().fit_predict(scale(X))) > 0.95 * agreement(y, ward)


def test_clusters_may_have_any_shape():
    X, y = make_circles(1000, noise=0.04, factor=0.4, random_state=0)
    assert agreement(y, GraphClustering().fit_predict(X)) == 1


@pytest.mark.parametrize("name", known_groups.SINGLE)
def test_data_without_groups_stays_whole(name):
    assert len(sizes(known_groups.SINGLE[name](np.random.default_rng(7)))) == 1


def test_a_folded_sheet_and_wide_noise_stay_whole():
    assert sizes(make_swiss_roll(3000, noise=0.1, random_state=0)[0]) == [3000]
    assert sizes(noise(2000, 384)) == [2000]


def test_the_order_of_the_rows_changes_nothing(digits):
    X, _, model = digits
    order = np.random.default_rng(0).permutation(len(X))
    shuffled = GraphClustering().fit(X[order])
    assert agreement(model.labels_[order], shuffled.labels_) == 1
    assert_same_bytes(model.membership_[order], shuffled.membership_)


def test_dropping_a_few_rows_changes_little(digits):
    X, _, model = digits
    kept = np.arange(len(X)) % 100 > 0
    assert agreement(model.labels_[kept], GraphClustering().fit_predict(X[kept])) > 0.9


def test_repeated_rows_count():
    assert sizes(np.repeat([[3.0, 4], [7, 9]], 300, 0)) == [300, 300]
    assert sizes(np.vstack([noise(1000, 5), np.full((300, 5), 20)])) == [1000, 300]
    assert sizes(BLOBS.repeat(30, 0)) == [4500, 3000, 1500]
    assert sizes(np.ones((50, 3))) == [50]


def test_a_weight_counts_as_repeats_and_zero_as_absence():
    weights = np.arange(300) % 4
    weighted = GraphClustering(5).fit(BLOBS, sample_weight=weights)
    repeated = GraphClustering(5).fit(BLOBS.repeat(weights, 0))
    assert_same_bytes(weighted.labels_.repeat(weights), repeated.labels_)


def test_rows_that_are_mostly_the_mean_do_not_shatter_wide_clusters():
    X = noise(900, 500) + noise(3, 500, seed=1).repeat(300, 0) / 2
    X[:3, 20:] = X.mean(0)[20:]
    assert agreement(np.arange(3, 900) // 300, GraphClustering().fit_predict(X)[3:]) == 1


def test_rounding_makes_no_clusters():
    X = noise(3000, 2) * [1, 2]
    X[:, 1] = X[:, 1].round()
    X[0, 1] = X[:, 1].mean()
    assert sizes(X) == [3000]
    assert sizes(np.log1p(np.random.default_rng(0).poisson(2, (2000, 3)))) == [2000]
    X[:1000, 1] += 40
    assert sizes(X) == [2000, 1000]


def test_sparse_binary_blocks_are_found_under_the_cosine():
    blocks = np.arange(800)[:, None] // 200 == np.arange(400) // 100
    X = np.random.default_rng(0).random((800, 400)) < np.where(blocks, 0.06, 0.002)
    labels = GraphClustering(metric="cosine").fit_predict(sparse.csr_array(X[X.any(1)]))
    assert agreement(np.flatnonzero(X.any(1)) // 200, labels) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "rare", "cols"), [(60_000, 20, 10), (60_000, 20, 2), (400_000, 60, 2)]
)
def test_a_few_distant_rows_are_a_cluster(n, rare, cols):
    X = noise(n, cols)
    X[:rare] += 15 / cols**0.5
    labels = GraphClustering().fit_predict(X)
    assert np.flatnonzero(labels == labels[0]).tolist() == list(range(rare))


def test_a_count_beyond_the_evidence_divides_large_clusters():
    X = noise(2100, 30)
    X[:600, 0] += 6
    assert min(sizes(X, 6)) > 2100 / 6 / 10
    assert np.bincount(GraphClustering().fit(X).cut(within=0)).min() > 2100 / 6 / 10


@pytest.mark.parametrize("count", [1, 2, 7, 40, 300])
def test_any_count_is_given_in_order_of_size(count):
    found = sizes(BLOBS, count)
    assert (len(found), found) == (count, sorted(found, reverse=True))


def test_the_smallest_size_holds():
    assert sizes(BLOBS, min_cluster_size=60) in ([200, 100], [150, 150])
    assert min(sizes(BLOBS, resolution=20, min_cluster_size=20)) >= 20
    with pytest.raises(ValueError, match="at most 2 clusters"):
        sizes(BLOBS, 3, min_cluster_size=100)


def test_cuts_are_nested_and_those_of_scipy(digits):
    _, _, model = digits
    assert hierarchy.is_valid_linkage(model.tree_)
    assert hierarchy.is_monotonic(model.tree_)
    levels, counts = model.levels_, model.levels_.max(1) + 1
    assert any((level == model.labels_).all() for level in levels)
    for count, level in zip(counts, levels, strict=True):
        assert agreement(hierarchy.fcluster(model.tree_, count, "maxclust"), level) == 1
    for count, coarse, fine in zip(counts[1:], levels, levels[1:], strict=False):
        assert len(set(zip(coarse, fine, strict=True))) == count
    found = [model.cut(resolution=value).max() for value in (0.1, 1, 4)]
    assert found[0] < found[1] < found[2]


def test_one_cluster_can_be_divided(digits):
    _, _, model = digits
    labels, inside = model.cut(3, within=1), model.labels_ == 1
    assert_same_bytes(labels[~inside], model.labels_[~inside])
    assert set(labels[inside]) == {1, model.n_clusters_, model.n_clusters_ + 1}
    assert model.cut(within=0).max() == model.n_clusters_


def test_exemplars_are_pure_and_borders_have_low_membership(digits):
    _, y, model = digits
    for label, rows in enumerate(model.exemplars_):
        assert set(model.labels_[rows]) == {label}
    commonest = np.array([y[rows[0]] for rows in model.exemplars_])
    is_right = commonest[model.labels_] == y
    assert is_right[np.concatenate(model.exemplars_)].mean() > 0.95
    assert model.membership_[~is_right].mean() < model.membership_[is_right].mean() <= 1


def test_new_rows_get_a_cluster_and_a_score(digits):
    X, _, model = digits
    assert_same_bytes(model.predict(X), model.labels_)
    assert (model.predict(X + noise(*X.shape, seed=1) / 2) == model.labels_).mean() > 0.97
    assert model.score_samples(noise(5, 64) * 16).max() < model.score_samples(X[:50] + 0.1).min()


def test_a_graph_gives_the_bytes_of_its_rows():
    graph = NeighborGraph(metric="cosine").fit(BLOBS)
    expected = GraphClustering(metric="cosine").fit(BLOBS)
    assert_same_bytes(GraphClustering().fit(graph)._model_, expected._model_)


def test_distances_and_supplied_lists_give_the_same_clusters():
    lists = kneighbors_graph(BLOBS, 25, mode="distance")
    expected = GraphClustering(6).fit_predict(BLOBS)
    for X in (cdist(BLOBS, BLOBS), lists):
        model = GraphClustering(metric="precomputed").fit(X)
        assert agreement(KINDS, model.labels_) == 1
        assert_same_bytes(model.predict(X), model.labels_)
    model = GraphClustering(6, metric="precomputed")
    assert_same_bytes(model.fit_predict(cdist(BLOBS, BLOBS)), expected)


@pytest.mark.parametrize("manifold", MANIFOLDS, ids=repr)
def test_clusters_on_a_manifold(manifold):
    X, y = planted_clusters(manifold, 3, 30)
    options = ref.ClusteringOptions(space=manifold.space)
    assert agreement(y, assert_parity(ref.clustering_fit, X.reshape(90, -1), options).labels) == 1


@pytest.mark.slow
@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([1, 2, 3, 9, 40, 150, 400]))
def test_the_backends_agree(seed, n):
    rng = np.random.default_rng(seed)
    cols = rng.choice([1, 2, 5, 40])
    X = rng.normal(size=(n, cols)) + rng.choice([0, 3, 50]) * rng.integers(0, 4, (n, 1))
    X = X.round() if rng.random() < 0.3 else X
    X = X[rng.integers(n, size=n)] if rng.random() < 0.3 else X
    weights = np.r_[1, rng.integers(0, 3, n - 1) * rng.lognormal(size=n - 1)][: n * (seed % 2)]
    options = ref.ClusteringOptions(
        None, rng.choice([0.5, 1, 5]), rng.choice([None, 1, 30]), weights
    )
    model = assert_parity(ref.clustering_fit, X, options)
    assert_parity(ref.clustering_predict, model, X[:20] + 0.1)
    count = int(rng.integers(1, len(model.radii) + 1))
    assert_parity(ref.clustering_fit, X, ref.ClusteringOptions(count, weights=weights))
    for cut in ((count,), (None, 3.0), (None, None, 0), (None, 9.0, 0)):
        assert_parity(ref.cut_tree, model.tree, *cut)
    lists = sparse.csr_array(cdist(X, X) * (rng.random((n, n)) < 8 / n))
    graph = ref.Graph(lists.indptr.astype(np.int64), lists.indices, lists.data, 0)
    assert_parity(ref.clustering_fit, ref.supplied_graph(graph), ref.ClusteringOptions())


def test_bad_arguments_are_named(backend):
    for name, value in (("n_clusters", 301), ("resolution", 0), ("min_cluster_size", 0)):
        with pytest.raises(ValueError, match=name):
            GraphClustering(backend=backend, **{name: value}).fit(BLOBS)
    model = GraphClustering(backend=backend).fit(BLOBS)
    for options in ({"within": 3}, {"n_clusters": 0}, {"n_clusters": 2, "resolution": 1}):
        with pytest.raises(ValueError, match=next(iter(options))):
            model.cut(**options)


def test_a_saved_model_gives_the_same(tmp_path, backend):
    model = GraphClustering(scale="std").fit(BLOBS.astype("f4"))
    model.save(tmp_path / "clusters.npz")
    loaded = uncrease.load(tmp_path / "clusters.npz", backend=backend)
    assert_same_bytes(loaded._model_, model._model_)
    assert_same_bytes(loaded.score_samples(BLOBS[:9] + 1), model.score_samples(BLOBS[:9] + 1))


def test_real_clusters_are_stable_and_cuts_of_noise_are_not():
    assert cluster_stability(GraphClustering().fit(BLOBS), BLOBS).min() > 0.75
    X = sparse.csr_array(noise(400, 4))
    assert cluster_stability(GraphClustering().fit(X), X, 4).max() < 0.6


def test_a_dendrogram_has_the_numbers_of_the_labels():
    ax = plot.dendrogram(GraphClustering().fit(BLOBS), n_leaves=3)
    assert sorted(int(text.get_text()) for text in ax.get_xticklabels()) == [50, 100, 150]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["0", "1", "2"]


def test_the_weights_of_a_fit_reach_the_clusters_of_its_prototypes(tmp_path):
    weights = np.where(KINDS == 2, 9.0, 1)
    KohonenSOM().fit(BLOBS, sample_weight=weights).save(tmp_path / "map.npz")
    som = uncrease.load(tmp_path / "map.npz")
    assert set(som.cluster_prototypes(BLOBS)[som.labels_[KINDS == 2]]) == {0}


def test_the_command_writes_each_rows_cluster(tmp_path, capsys):
    rows = [f"row {i},{','.join(map(str, row))}" for i, row in enumerate(BLOBS)]
    (tmp_path / "in.csv").write_text("\n".join(["name,a,b,c,d,e", *rows]))
    files = [str(tmp_path / name) for name in ("in.csv", "out.csv", "out.png")]
    assert main(["cluster", files[0], "-o", files[1], "--plot", files[2]]) == 0
    assert "3 clusters, of 150, 100, 50 rows" in capsys.readouterr().err
    written = np.genfromtxt(files[1], names=True, delimiter=",")
    assert written["cluster"].tolist() == KINDS.tolist()
    assert main(["cluster", files[0], "-o", files[1], "--clusters", "5"]) == 0
    assert np.genfromtxt(files[1], names=True, delimiter=",")["cluster"].max() == 4

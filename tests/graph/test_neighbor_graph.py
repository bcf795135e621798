"""The NeighborGraph estimator, alone and as the input of both embeddings."""

import gc
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.exceptions import NotFittedError
from sklearn.manifold import Isomap
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import uncrease
import uncrease_ref as ref
from helpers import assert_parity, assert_same_bytes, assert_same_refusal, ignore_shape_warnings
from uncrease import LandmarkIsomap, NeighborEmbedding, NeighborGraph
from uncrease.manifolds import SO
from uncrease_ref.search.index import SearchIndex

pytestmark = ignore_shape_warnings
RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(120, 6)), RNG.normal(size=(9, 6))
TIED = RNG.integers(0, 3, (150, 3)).astype(float)  # with many duplicates, and many equal distances
GAPS = np.where(RNG.random(X.shape) < 0.05, np.nan, X)
CLOUD = np.vstack([RNG.normal(size=(400, 100)), np.zeros(100), np.full(100, 9)])
BOTH = pytest.mark.parametrize("kind", [LandmarkIsomap, NeighborEmbedding])
INPUTS = {
    "plain": (X, {}),
    "float32": (X.astype("f4"), {}),
    "duplicates": (TIED, {}),
    "cosine": (X, {"metric": "cosine"}),
    "manhattan": (X, {"metric": "manhattan"}),
    "scaled": (X * np.arange(1, 7), {"scale": "std"}),
    "missing": (GAPS, {"missing": "ignore"}),
    "sparse": (sparse.csr_matrix(np.maximum(X, 0)), {}),
    "manifold": (SO(3).random_points(40, 0), {"metric": SO(3)}),
    "distances": (cdist(X, X), {"metric": "precomputed"}),
    "lists": (KNeighborsTransformer(n_neighbors=9).fit_transform(X), {"metric": "precomputed"}),
    "hub and outlier": (CLOUD, {}),
}


def quick(kind, **options):
    return kind(**options, **({"max_iter": 5} if kind is NeighborEmbedding else {}))


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan"])
def test_the_neighbours_are_scikit_learns(backend, metric):
    ours = NeighborGraph(7, metric=metric, backend=backend).fit(X)
    theirs = NearestNeighbors(n_neighbors=7, metric=metric).fit(X)
    for found, expected in [
        ((ours.distances_, ours.indices_), theirs.kneighbors()),
        (ours.kneighbors(NEW), theirs.kneighbors(NEW)),
        (ours.kneighbors(n_neighbors=30), theirs.kneighbors(n_neighbors=30)),
    ]:
        np.testing.assert_allclose(found[0], expected[0], atol=1e-12)
        assert (found[1] == expected[1]).all()
    assert ours.recall_ == 1


@pytest.mark.parametrize("k", [1, 4, 30, 149])
def test_duplicates_are_listed_and_ties_go_to_the_earlier_row(backend, k):
    distances = cdist(TIED, TIED) + np.diag(np.full(150, np.inf))
    graph = NeighborGraph(k, backend=backend).fit(TIED)
    assert (graph.indices_ == np.argsort(distances, kind="stable")[:, :k]).all()
    assert_same_bytes(graph.distances_, np.sort(distances)[:, :k])


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_few_rows_list_all_others(backend, rows):
    graph = NeighborGraph(backend=backend)
    assert graph.fit_transform(X[:rows]).nnz == rows * rows
    assert graph.indices_.shape == (rows, rows - 1)


def test_the_matrices_are_those_of_kneighbors_transformer(backend):
    ours, theirs = NeighborGraph(7, backend=backend), KNeighborsTransformer(n_neighbors=7)
    for method, rows in (("fit_transform", X), ("transform", NEW)):
        found, expected = (getattr(own, method)(rows) for own in (ours, theirs))
        assert (found.shape, found.indices.tolist()) == (expected.shape, expected.indices.tolist())
        np.testing.assert_allclose(found.data, expected.data, atol=1e-7)


@pytest.mark.parametrize(
    ("kind", "options", "method"),
    [
        (KNeighborsClassifier, {}, "predict"),
        (Isomap, {"n_neighbors": 8, "eigen_solver": "dense"}, "transform"),
        (LandmarkIsomap, {}, "transform"),
    ],
)
def test_in_a_pipeline_it_replaces_kneighbors_transformer(kind, options, method):
    found, expected = (
        getattr(
            make_pipeline(first, kind(metric="precomputed", **options)).fit(X, X[:, 0] > 0), method
        )(NEW)
        for first in (NeighborGraph(12), KNeighborsTransformer(n_neighbors=12))
    )
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_dbscan_takes_the_matrix():
    piped = make_pipeline(NeighborGraph(60), DBSCAN(1.2, metric="precomputed")).fit_predict(X)
    assert (piped == DBSCAN(1.2).fit_predict(X)).all()


@pytest.mark.native
@pytest.mark.filterwarnings("ignore")
@pytest.mark.slow
def test_check_estimator():
    results = check_estimator(NeighborGraph(), on_fail=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert sum(result["status"] == "passed" for result in results) > 40


@BOTH
@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.slow
def test_a_model_gives_the_same_bytes_from_a_graph_as_from_its_rows(tmp_path, backend, kind, name):
    rows, options = INPUTS[name]
    expected = quick(kind, **options, backend=backend).fit(rows)
    NeighborGraph(**options, backend=backend).fit(rows).save(tmp_path / "graph.npz")
    graph = uncrease.load(tmp_path / "graph.npz")
    for repeated in ({}, options):
        model = quick(kind, **repeated, backend=backend).fit(graph)
        assert_same_bytes(model._model_, expected._model_)
        assert_same_bytes(model.scale_, expected.scale_)
        model.save(tmp_path / "model.npz")
        for own in (model, uncrease.load(tmp_path / "model.npz")):
            assert_same_bytes(own.transform(rows[:7]), expected.transform(rows[:7]))


@pytest.mark.parametrize("k", [3, 25])
@pytest.mark.parametrize("repair", [True, False])
def test_the_graphs_own_number_of_neighbours_changes_nothing(backend, k, repair):
    model = LandmarkIsomap(n_neighbors=8, repair=repair, backend=backend)
    graph = NeighborGraph(k, backend=backend).fit(TIED)
    assert_same_bytes(model.fit_transform(graph), model.fit_transform(TIED))


def test_without_the_repair_duplicates_are_ordinary_rows(backend):
    model = LandmarkIsomap(n_neighbors=8, repair=False, backend=backend).fit(TIED)
    expected = uncrease.knn_graph(TIED, 8, backend=backend)
    assert_same_bytes(model._model_.graph, expected)


@pytest.mark.native
@BOTH
@pytest.mark.slow
def test_approximate_neighbours_give_the_same_bytes_too(kind):
    rows = np.random.default_rng(0).normal(size=(3000, 4)) @ RNG.normal(size=(4, 20))
    rows[:40], rows[-1] = rows[40:80], 99
    graph = NeighborGraph(neighbors="approximate").fit(rows)
    assert graph._graph_.recall > 0.97
    assert_same_bytes(*(quick(kind, neighbors="approximate").fit(x)._model_ for x in (graph, rows)))
    with pytest.raises(ValueError, match="searched approximately"):
        kind(neighbors="exact").fit(graph)


def test_both_embeddings_need_one_search(monkeypatch):
    searches, search = [], SearchIndex.nearest_others
    monkeypatch.setattr(SearchIndex, "nearest_others", lambda *a: searches.append(1) or search(*a))
    graph = NeighborGraph(backend="reference").fit(np.vstack([CLOUD, CLOUD[:5]]))
    for kind in (LandmarkIsomap, NeighborEmbedding):
        quick(kind, backend="reference").fit(graph)
    assert len(searches) == 1


@BOTH
def test_a_model_reads_the_graphs_lists_and_does_not_search_the_rows(backend, kind):
    graph, other = (NeighborGraph(backend=backend).fit(rows) for rows in (X, X[::-1]))
    graph._graph_ = graph._graph_._replace(points=other._graph_.points)
    edges = [quick(kind, backend=backend).fit(data).graph_ for data in (graph, X)]
    assert (edges[0] != edges[1]).nnz == 0


@BOTH
def test_models_share_the_graphs_float32_rows_and_outlive_it(backend, kind):
    rows = X.astype("f4")
    graph = NeighborGraph(backend=backend).fit(rows)
    model = quick(kind, backend=backend).fit(graph)
    assert model._isomap.points.dtype == np.float32
    assert np.shares_memory(model._isomap.points, graph._graph_.points)
    rows[:] = 0
    del graph
    gc.collect()
    assert_same_bytes(pickle.loads(pickle.dumps(model)).transform(X.astype("f4")), model.embedding_)


@pytest.mark.native
@pytest.mark.parametrize("kind", [LandmarkIsomap, NeighborEmbedding, NeighborGraph])
@pytest.mark.slow
def test_a_file_is_little_larger_than_its_float32_rows(tmp_path, kind):
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(2000, 12)) @ rng.normal(size=(12, 256))).astype("f4")
    quick(kind).fit(rows).save(tmp_path / "m.npz")
    assert (tmp_path / "m.npz").stat().st_size <= 1.5 * rows.nbytes


@BOTH
@pytest.mark.parametrize(
    ("of_graph", "of_model", "message"),
    [
        ({}, {"metric": "cosine"}, r"metric \(cosine\) is not that of the neighbour graph"),
        ({"metric": "cosine"}, {"metric": "manhattan"}, r"neighbour graph \(cosine\)"),
        ({}, {"scale": "std"}, "scale is not that of the neighbour graph"),
        ({"scale": "std"}, {"scale": np.arange(1, 7)}, "scale is not that of the neighbour graph"),
    ],
)
def test_a_contradiction_is_an_error(backend, kind, of_graph, of_model, message):
    with pytest.raises(ValueError, match=message):
        kind(**of_model, backend=backend).fit(NeighborGraph(**of_graph).fit(X))


@BOTH
def test_the_graph_must_be_fitted_and_passes_on_its_column_names(kind):
    with pytest.raises(NotFittedError):
        kind().fit(NeighborGraph())
    frame = pd.DataFrame(X, columns=list("abcdef"))
    model = quick(kind).fit(NeighborGraph().fit(frame))
    with pytest.raises(ValueError, match="same order"):
        model.transform(frame[list("bacdef")])
    assert not hasattr(model.fit(NeighborGraph().fit(X)), "feature_names_in_")


def test_rows_without_a_shared_column_are_not_given_a_distance(backend):
    rows = np.where((np.arange(20) < 10)[:, None] == (np.arange(6) < 3), X[:20], np.nan)
    with pytest.raises(ValueError, match="row 0 of X shares an observed column with too few"):
        NeighborGraph(missing="ignore", backend=backend).fit_transform(rows)


def test_a_graph_in_place_of_rows_gets_advice():
    graph = NeighborGraph().fit(X)
    calls = LandmarkIsomap().fit(graph).transform, uncrease.KohonenSOM().fit, uncrease.race_seeds
    for call in calls:
        with pytest.raises(TypeError, match="X is a NeighborGraph"):
            call(graph)


def test_a_refit_forgets_the_metric_of_a_graph():
    model = LandmarkIsomap().fit(NeighborGraph(metric="cosine").fit(X))
    assert_same_bytes(model.fit_transform(X), LandmarkIsomap().fit_transform(X))


def test_supplied_lists_are_a_graph_without_rows(backend):
    lists = INPUTS["lists"][0]
    graph = NeighborGraph(metric="precomputed", backend=backend).fit(lists)
    assert (graph.indices_ == NeighborGraph(9).fit(X).indices_).all()
    with pytest.raises(ValueError, match="no rows to search"):
        graph.transform(lists)
    with pytest.raises(ValueError, match="row 0 of graph lists fewer than n_neighbors=10"):
        graph.kneighbors(n_neighbors=10)


@pytest.mark.parametrize(
    "change",
    [
        lambda g: {"indices": g.indices + 1},
        lambda g: {"indices": g.indices[:, [0, 0, 1]]},
        lambda g: {"rdists": -g.rdists},
        lambda g: {"rdists": g.rdists[1:]},
        lambda g: {"originals": g.originals[::-1]},
    ],
)
def test_damaged_lists_are_refused(change):
    graph = assert_parity(ref.neighbor_graph, X, 3)
    damaged = graph._replace(**change(graph))
    assert_same_refusal("do not fit together", ref.isomap_fit, damaged, ref.IsomapOptions(2, 3))

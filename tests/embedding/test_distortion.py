"""The distortion measure, which the graph repair uses to compare embeddings."""

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

import folded_sheets
from helpers import ignore_shape_warnings, swiss_roll
from uncrease import LandmarkIsomap

pytestmark = ignore_shape_warnings


@pytest.mark.slow
@pytest.mark.parametrize("repair", [True, False])
@pytest.mark.parametrize(("rows", "k"), [(30, None), (700, None), (700, 4), (300, 25)])
def test_distortion_matches_a_scipy_computation(backend, rows, k, repair):
    X = np.random.default_rng(0).normal(size=(rows, 5))
    options = {"n_neighbors": k, "n_landmarks": 20, "repair": repair, "backend": backend}
    model = LandmarkIsomap(**options).fit(X)
    assert model.distortion_ == pytest.approx(folded_sheets.distortion(X, model.embedding_))
    given = LandmarkIsomap(metric="precomputed", **options).fit(cdist(X, X))
    assert given.distortion_ == pytest.approx(model.distortion_)


def test_a_supplied_graph_is_measured_along_its_edges(backend):
    graph = kneighbors_graph(np.random.default_rng(0).normal(size=(300, 4)), 6, mode="distance")
    model = LandmarkIsomap(metric="precomputed", backend=backend).fit(graph)
    paths, Y = dijkstra(graph, directed=False), model.embedding_
    shown = np.take_along_axis(paths, cdist(Y, Y).argsort()[:, :11], 1)
    ratios = shown.sum(1) / np.sort(paths)[:, :11].sum(1)
    assert model.distortion_ == pytest.approx(np.log(ratios).mean())


@pytest.mark.native
def test_distortion_reveals_a_bad_embedding_that_the_residual_variance_hides():
    X, _ = swiss_roll(2000)
    flattened = LandmarkIsomap(2, repair=False).fit(np.vstack([X, [[-1e4, 0, 0], [0, 0, 1e4]]]))
    assert flattened.residual_variance_[1] < 0.01
    assert LandmarkIsomap().fit(X).distortion_ < 0.05 < 0.5 < flattened.distortion_


@pytest.mark.parametrize("repair", [True, False])
@pytest.mark.parametrize("rows", [[[1.0, 2]], [[1.0, 2]] * 30, [[0.0, 0], [1, 1], [5, 5]] * 20])
def test_duplicate_rows_give_no_nan(backend, rows, repair):
    assert LandmarkIsomap(repair=repair, backend=backend).fit(rows).distortion_ == 0


def test_rows_that_share_no_column_are_left_out(backend):
    X = np.random.default_rng(0).normal(size=(90, 2))
    X[:30, 0] = X[30:60, 1] = np.nan
    model = LandmarkIsomap(1, missing="ignore", repair=False, backend=backend).fit(X)
    assert 0 < model.distortion_ < 5

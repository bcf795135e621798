"""Precomputed distances: sparse neighbour graphs, and float32 distance matrices."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from sklearn.manifold import Isomap
from sklearn.neighbors import KNeighborsTransformer, kneighbors_graph
from sklearn.pipeline import make_pipeline

import folded_sheets
import uncrease
import uncrease_ref as ref
from helpers import assert_parity, assert_same_bytes, swiss_roll
from uncrease import LandmarkIsomap, embed_graph, knn_graph, landmark_geodesics

X, SHEET = swiss_roll(300)
FLAT = X * [1, 1, 0.01]
GRAPH = kneighbors_graph(FLAT, 8, mode="distance")


def on_graph(backend, **options):
    return LandmarkIsomap(metric="precomputed", backend=backend, **options)


@pytest.mark.slow
def test_all_landmarks_give_scikit_learns_isomap(backend):
    expected = Isomap(n_neighbors=8, eigen_solver="dense").fit_transform(FLAT)
    for graph in (GRAPH, knn_graph(FLAT, 8)):
        found = embed_graph(graph, 2, 300, backend=backend)
        assert np.abs(found * np.sign((expected * found).sum(0)) - expected).max() < 1e-9


def test_geodesics_and_landmarks_treat_the_graph_as_undirected(backend):
    uneven = GRAPH.copy()
    uneven.data *= np.random.default_rng(0).uniform(1, 2, uneven.nnz)
    paths = dijkstra(uneven, directed=False)
    assert_same_bytes(landmark_geodesics(uneven, [5, 0], backend=backend), paths[[5, 0]])
    chosen = on_graph(backend, repair=False).fit(uneven).landmarks_
    assert chosen[1:].tolist() == np.minimum.accumulate(paths[chosen]).argmax(1)[:-1].tolist()


@pytest.mark.parametrize("layout", ["csc", "coo", "lil", "dok", "bsr"])
@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csr_array])
def test_every_sparse_format_gives_the_same_result_and_is_not_modified(kind, layout):
    graph = kind(GRAPH).tobsr((3, 3)) if layout == "bsr" else kind(GRAPH).asformat(layout)
    before = GRAPH.indices.copy()
    assert_same_bytes(embed_graph(graph, 2), embed_graph(GRAPH, 2))
    assert_same_bytes(GRAPH.indices, before)


@pytest.mark.slow
def test_a_pipeline_repairs_the_graph_and_places_new_rows(backend):
    rows, sheet = folded_sheets.roll(1200, noise=0.5)(np.random.default_rng(1))
    steps = KNeighborsTransformer(n_neighbors=10), on_graph(backend)
    pipeline = make_pipeline(*steps)
    embedding = pipeline.fit_transform(rows[:700])
    assert (steps[1].n_cut_ > 0, steps[1].n_neighbors_) == (True, 10)
    assert procrustes(sheet[:700], embedding)[2] < 0.02
    assert procrustes(sheet[700:], pipeline.transform(rows[700:]))[2] < 0.02
    assert_same_bytes(pipeline.transform(rows[:700]), embedding)
    glued = embed_graph(steps[0].transform(rows[:700]), 2, backend=backend)
    assert procrustes(sheet[:700], glued)[2] > 0.1


def test_an_edge_listed_twice_keeps_its_length(backend):
    edges = GRAPH.tocoo()
    ends = np.r_[edges.row, edges.col], np.r_[edges.col, edges.row]
    twice = sparse.coo_matrix((np.tile(edges.data, 2), ends))
    assert_same_bytes(*(landmark_geodesics(g, [0], backend=backend) for g in (twice, GRAPH)))


def test_the_estimator_takes_the_result_of_knn_graph(backend):
    graph = knn_graph(FLAT, 8)
    model = on_graph(backend, repair=False).fit(graph)
    assert_same_bytes(model.embedding_, embed_graph(graph, 2))
    assert procrustes(model.embedding_, model.transform(graph))[2] < 1e-3


def test_n_neighbors_shortens_each_list(backend):
    longer = KNeighborsTransformer(n_neighbors=15).fit_transform(FLAT)
    shortened = on_graph(backend, n_neighbors=8).fit_transform(longer)
    assert_same_bytes(shortened, on_graph(backend).fit_transform(GRAPH))


def test_a_fitted_graph_with_duplicates_can_be_embedded_again(backend):
    model = LandmarkIsomap(n_landmarks=300, backend=backend).fit(np.vstack([FLAT, FLAT[:50]]))
    again = embed_graph(model.graph_, 2, 300, backend=backend)
    assert procrustes(model.embedding_, again)[2] < 1e-18


def test_a_model_fitted_on_a_graph_survives_save_and_load(tmp_path):
    model = on_graph("auto").fit(GRAPH)
    model.save(tmp_path / "m.npz")
    assert_same_bytes(uncrease.load(tmp_path / "m.npz").transform(GRAPH), model.transform(GRAPH))


@pytest.mark.native
@pytest.mark.parametrize("seed", range(12))
def test_both_backends_read_ragged_lists_alike(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 90)
    counts = rng.integers(1, 7, n)
    lengths = rng.integers(0, [2, 4, 999][seed % 3], counts.sum()) * [1, 1e-170, 1e170][seed // 4]
    indptr, indices = np.r_[0, counts.cumsum()], rng.integers(0, n, counts.sum()).astype("i4")
    lengths[indices == np.repeat(np.arange(n), counts)] = 0
    lists = ref.Graph(indptr, indices, lengths.astype(float), 0)
    assert_parity(ref.undirected_graph, lists)
    model = assert_parity(ref.isomap_fit, ref.supplied_graph(lists), ref.IsomapOptions())
    assert np.isfinite(assert_parity(ref.isomap_transform_graph, model, lists)).all()


def with_entry(row, column, value):
    graph = sparse.lil_matrix(np.eye(4, k=1))
    graph[row, column] = value
    return graph


def out_of_bounds():
    graph = sparse.csr_matrix(np.eye(4, k=1))
    graph.indices[0] = 9
    return graph


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (sparse.block_diag([GRAPH, np.eye(2, k=1), [[0]]]), "3 components have 300, 2, 1 rows"),
        (sparse.csr_matrix((9, 9)), r"9 components have 1, 1, 1, 1, 1, \.\.\. rows"),
        (GRAPH[:200], r"square and not empty, but has shape \(200, 300\)"),
        (sparse.csr_matrix((0, 0)), "square and not empty"),
        (with_entry(2, 1, np.nan), "NaN at row 2, column 1"),
        (with_entry(2, 1, np.inf), "infinity at row 2, column 1"),
        (with_entry(2, 1, -1), "distance -1 at row 2, column 1"),
        (with_entry(2, 2, 1), "diagonal at row 2.*connectivities"),
        (with_entry(2, 1, 1) * 1j, "real numbers"),
        (out_of_bounds(), "damaged sparse matrix"),
    ],
)
def test_a_bad_graph_raises_a_clear_error(backend, graph, message):
    with pytest.raises(ValueError, match=message):
        embed_graph(graph, 2, backend=backend)
    with pytest.raises(ValueError, match=message):
        on_graph(backend).fit(graph)


@pytest.mark.native
@pytest.mark.parametrize("threads", [1, 2])
def test_the_components_of_a_large_graph_are_counted(threads):
    order = np.random.default_rng(0).permutation(250_000)
    steps = np.delete(np.arange(249_999), [6, 100_006])
    chains = sparse.csr_matrix(
        (np.ones(len(steps)), (order[steps], order[steps + 1])), shape=(250_000, 250_000)
    )
    with pytest.raises(ValueError, match="3 components have 149993, 100000, 7 rows"):
        on_graph("native", n_threads=threads).fit(chains)


def test_input_that_is_not_a_graph_raises_a_clear_error(backend):
    with pytest.raises(TypeError, match="must be a SciPy sparse matrix"):
        embed_graph(GRAPH.toarray(), 2)
    with pytest.raises(TypeError, match="metric='precomputed'"):
        LandmarkIsomap().fit(uncrease.knn_graph([[0], [1]], 1))
    model = on_graph(backend).fit(GRAPH)
    with pytest.raises(ValueError, match="row 1 of X lists no neighbour"):
        model.transform(sparse.vstack([GRAPH[0], sparse.csr_matrix((1, 300))]))
    with pytest.raises(ValueError, match="299 features"):
        model.transform(GRAPH[:, :299])


@pytest.mark.parametrize("spread", [0.3, 0.01])
def test_float32_cosine_distances_are_accepted(backend, spread):
    V = (1 + spread * np.random.default_rng(0).normal(size=(300, 40))).astype("f4")
    V /= np.linalg.norm(V, axis=1, keepdims=True)
    distances = 1 - V @ V.T
    assert distances.min() < 0
    model = on_graph(backend).fit(distances)
    assert np.isfinite(model.transform(distances[:5])).all()
    exact = on_graph(backend).fit(cdist(V, V, "cosine")).eigenvalues_
    np.testing.assert_allclose(model.eigenvalues_, exact, rtol=0.1)


def test_float32_euclidean_distances_from_a_product_are_accepted(backend):
    V = np.random.default_rng(0).normal(size=(200, 5)).astype("f4") * np.float32([9, 5, 1, 1, 1])
    norms = (V * V).sum(1)
    distances = np.sqrt(np.abs(norms[:, None] - 2 * V @ V.T + norms))
    assert distances.diagonal().max() > 1e-5 * distances.max()
    found = on_graph(backend).fit_transform(distances)
    assert procrustes(LandmarkIsomap().fit_transform(V), found)[2] < 1e-8

"""The tools that write embeddings and clusters into an AnnData."""

import numpy as np
import pytest
from scipy.sparse import csc_matrix, csr_matrix
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph

import uncrease
from helpers import assert_same_bytes, ignore_shape_warnings

# anndata requires pandas < 3, so the test extra omits it and CI installs it afterwards.
anndata = pytest.importorskip("anndata")
pytestmark = [pytest.mark.native, ignore_shape_warnings]
X, TYPES = make_blobs([60, 200, 120], 60, random_state=0)


def cells(columns=60, store=np.asarray):
    return anndata.AnnData(store(X[:, :columns]), obsm={"X_pca": X[:, :8] * 2})


@pytest.mark.parametrize(
    ("method", "kind"),
    [("neighbors", uncrease.NeighborEmbedding), ("isomap", uncrease.LandmarkIsomap)],
)
def test_embed_writes_the_estimators_result(method, kind):
    adata = cells()
    assert uncrease.anndata.embed(adata, method, n_components=3) is None
    assert_same_bytes(adata.obsm[f"X_{method}"], kind(3).fit_transform(X[:, :8] * 2))
    uncrease.anndata.embed(adata, method, use_rep="X", key_added="mine")
    assert_same_bytes(adata.obsm["mine"], kind().fit_transform(X))


@pytest.mark.parametrize("store", [np.asarray, csr_matrix, csc_matrix])
def test_a_few_markers_are_used_as_they_are(store):
    uncrease.anndata.embed(adata := cells(20, store))
    expected = uncrease.NeighborEmbedding().fit_transform(X[:, :20])
    assert_same_bytes(adata.obsm["X_neighbors"], expected)


@pytest.mark.parametrize("method", ["neighbors", "isomap"])
@pytest.mark.parametrize(("key", "prefix"), [(None, ""), ("mine", "mine_"), (None, "renamed_")])
def test_a_precomputed_graph_is_that_of_the_distances(method, key, prefix):
    adata, graph = cells(), kneighbors_graph(X[:, 0:2] % 1, 12, mode="distance")
    with pytest.raises(ValueError, match=r"run scanpy\.pp\.neighbors first"):
        uncrease.anndata.embed(adata, method, metric="precomputed", neighbors_key=key)
    adata.obsp[f"{prefix}distances"] = graph
    adata.obsp[f"{prefix}connectivities"] = graph.power(-1)
    adata.uns[key or "neighbors"] = {
        f"{part}_key": prefix + part for part in ("connectivities", "distances")
    }
    uncrease.anndata.embed(adata, method, metric="precomputed", neighbors_key=key)
    kind = uncrease.NeighborEmbedding if method == "neighbors" else uncrease.LandmarkIsomap
    assert_same_bytes(adata.obsm[f"X_{method}"], kind(metric="precomputed").fit_transform(graph))
    with pytest.raises(ValueError, match="neighbors_key names a graph"):
        uncrease.anndata.embed(adata, method, neighbors_key="neighbors", use_rep="X")


def test_clusters_are_categories_from_large_to_small():
    uncrease.anndata.cluster(adata := cells())
    found = adata.obs["uncrease"]
    assert adjusted_rand_score(TYPES, found) == 1
    assert found.value_counts(sort=False).to_dict() == {"0": 200, "1": 120, "2": 60}
    uncrease.anndata.cluster(adata, 5, key_added="finer", min_cluster_size=10)
    assert adata.obs["finer"].cat.categories.tolist() == list("01234")


@pytest.mark.parametrize("store", [np.asarray, csr_matrix])
def test_a_file_opened_in_backed_mode_gives_the_same_and_can_be_written(store, tmp_path):
    adata = cells(20, store)
    adata.write_h5ad(tmp_path / "cells.h5ad")
    backed = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    for own in (adata, backed):
        uncrease.anndata.embed(own)
        uncrease.anndata.cluster(own)
    backed.file.close()
    adata.write_h5ad(tmp_path / "done.h5ad")
    again = anndata.read_h5ad(tmp_path / "done.h5ad")
    assert_same_bytes(backed.obsm["X_neighbors"], again.obsm["X_neighbors"])
    assert backed.obs["uncrease"].tolist() == again.obs["uncrease"].tolist()


@pytest.mark.parametrize("tool", ["embed", "cluster"])
def test_bad_arguments_leave_the_cells_unchanged(tool):
    adata, run = cells(), getattr(uncrease.anndata, tool)
    with pytest.raises(ValueError, match=r"no 'X_scvi'.*\['X', 'X_pca'\]"):
        run(adata, use_rep="X_scvi")
    with pytest.raises(TypeError, match="must be an AnnData"):
        run(X)
    with pytest.raises(TypeError, match="key_added"):
        run(adata, key_added=3)
    with pytest.raises(TypeError, match="min_dist"):
        run(adata, min_dist=0.1)
    with pytest.raises(ValueError, match="method"):
        uncrease.anndata.embed(adata, "umap")
    assert (list(adata.obsm), list(adata.obs)) == (["X_pca"], [])


def test_an_estimator_names_these_tools():
    with pytest.raises(TypeError, match=r"uncrease\.anndata\.embed.*uncrease\.anndata\.cluster"):
        uncrease.KohonenSOM().fit(cells())


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # scanpy's dependencies warn of each other
def test_scanpy_takes_the_neighbour_graph_as_its_transformer():
    scanpy = pytest.importorskip("scanpy")
    ours, theirs = cells(), cells()
    scanpy.pp.neighbors(ours, transformer=uncrease.NeighborGraph(15))
    scanpy.pp.neighbors(theirs, n_neighbors=15)
    assert abs(ours.obsp["connectivities"] - theirs.obsp["connectivities"]).max() < 1e-4


def test_neighbours_fill_scanpys_slots_and_are_reused():
    adata = cells()
    uncrease.anndata.neighbors(adata, n_pcs=5)
    distances, connections = adata.obsp["distances"], adata.obsp["connectivities"]
    expected = kneighbors_graph(X[:, :5] * 2, 25, mode="distance")
    assert abs(distances - expected).max() < 1e-9
    assert (connections != connections.T).nnz == 0
    assert 0 < connections.data.min() < connections.data.max() <= 1
    assert adata.uns["neighbors"]["params"]["n_pcs"] == 5
    adata.obsm["X_pca"] = np.zeros((len(X), 8))
    uncrease.anndata.cluster(adata)
    uncrease.anndata.embed(adata)
    assert adjusted_rand_score(TYPES, adata.obs["uncrease"]) == 1
    assert adata.uns["uncrease"]["params"]["neighbors_key"] == "neighbors"
    assert adata.uns["X_neighbors"]["params"]["neighbors_key"] == "neighbors"
    with pytest.warns(UserWarning, match="not connected"):
        uncrease.anndata.embed(adata, "isomap")


def test_the_graph_of_a_subset_has_short_lists_and_still_serves():
    uncrease.anndata.neighbors(adata := cells(), 10)
    kept = np.random.default_rng(0).random(len(X)) < 0.7
    uncrease.anndata.cluster(subset := adata[kept].copy())
    assert adjusted_rand_score(TYPES[kept], subset.obs["uncrease"]) > 0.95


@pytest.mark.parametrize("has_graph", [False, True])
def test_one_cluster_can_be_divided(has_graph):
    adata = cells()
    if has_graph:
        uncrease.anndata.neighbors(adata)
    uncrease.anndata.cluster(adata)
    copy = uncrease.anndata.cluster(adata, 2, restrict_to=("uncrease", ["0"]), copy=True)
    assert "uncrease_R" not in adata.obs
    pairs = set(zip(copy.obs["uncrease"], copy.obs["uncrease_R"], strict=True))
    assert pairs == {("0", "0,0"), ("0", "0,1"), ("1", "1"), ("2", "2")}
    with pytest.raises(ValueError, match="restrict_to"):
        uncrease.anndata.cluster(adata, restrict_to=("uncrease", ["7"]))


def test_components_under_another_name_and_layers_are_used():
    adata = anndata.AnnData(X * 0, obsm={"pca": X[:, :8]}, layers={"scaled": X})
    for options in ({}, {"layer": "scaled"}):
        uncrease.anndata.cluster(adata, **options)
        assert adjusted_rand_score(TYPES, adata.obs["uncrease"]) == 1


def test_a_view_of_a_backed_file_gets_its_result(tmp_path):
    cells().write_h5ad(tmp_path / "cells.h5ad")
    backed = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    uncrease.anndata.cluster(view := backed[TYPES > 0])
    backed.file.close()
    assert adjusted_rand_score(TYPES[TYPES > 0], view.obs["uncrease"]) == 1


def test_transfer_labels_known_cells_and_calls_a_new_type_unknown():
    rows, types = make_blobs(1200, 60, centers=4, cluster_std=6, random_state=1)
    is_known = (np.arange(1200) % 2 == 0) & (types < 3)
    reference, query = anndata.AnnData(rows[is_known]), anndata.AnnData(rows[1::2])
    pca = PCA(20, random_state=0).fit(reference.X)
    reference.obsm["X_pca"], reference.varm["PCs"] = pca.transform(reference.X), pca.components_.T
    reference.obs["type"], truth = types[is_known], types[1::2]
    uncrease.anndata.embed(reference)
    query = uncrease.anndata.transfer(reference, query[:, ::-1], "type", copy=True)
    found = query.obs["type"].to_numpy(str)
    assert (found[truth == 3] == "unknown").mean() > 0.9
    assert (found[truth < 3] == truth[truth < 3].astype(str)).mean() > 0.9
    assert query.obs["type_confidence"][truth < 3].mean() > 0.9
    places = KNeighborsClassifier().fit(reference.obsm["X_neighbors"], types[is_known])
    assert places.score(query.obsm["X_neighbors"][truth < 3], truth[truth < 3]) > 0.98
    with pytest.raises(ValueError, match="query lacks 1 variables"):
        uncrease.anndata.transfer(reference, query[:, 1:], "type")
    del reference.varm["PCs"]
    with pytest.raises(ValueError, match="use_rep"):
        uncrease.anndata.transfer(reference, query, "type")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # scanpy's dependencies warn of each other
def test_scanpys_tools_read_our_neighbours():
    scanpy = pytest.importorskip("scanpy")
    pytest.importorskip("igraph")
    uncrease.anndata.neighbors(adata := cells())
    uncrease.anndata.cluster(adata, 5)  # paga fails if no edge joins two clusters
    scanpy.tl.leiden(adata, 0.1, flavor="igraph", n_iterations=2)
    scanpy.tl.paga(adata, "uncrease")
    assert adjusted_rand_score(TYPES, adata.obs["leiden"]) == 1
    assert adata.uns["paga"]["connectivities"].shape == (5, 5)


def forked_cells():
    rng = np.random.default_rng(0)
    time, fate = rng.random(900), rng.choice([-1, 1], 900)
    rows = np.column_stack([time, np.maximum(time - 0.4, 0) * fate, np.zeros((900, 4))])
    types = np.where(time < 0.2, "stem", np.where(time < 0.6, "young", fate.astype(str)))
    adata = anndata.AnnData(rows + rng.normal(0, 0.015, rows.shape))
    adata.obs["type"] = types
    return adata, time


@pytest.mark.parametrize("given", ["position", "name", "type", "iroot", "graph"])
def test_pseudotime_runs_from_the_root_into_both_fates(tmp_path, given):
    adata, time = forked_cells()
    first = int(time.argmin())
    if given == "iroot":
        adata.uns["iroot"] = first
    if given == "graph":
        uncrease.anndata.neighbors(adata)
    roots = {"name": str(first), "type": ("type", "stem"), "iroot": None}
    uncrease.anndata.pseudotime(adata, roots.get(given, first))
    assert np.corrcoef(adata.obs["pseudotime"], time)[0, 1] > 0.98
    branches = adata.obs.groupby("type", observed=True)["pseudotime_branch"].unique()
    assert branches["stem"].tolist() == ["0"]
    assert sorted([*branches["-1"], *branches["1"]]) == ["1", "2"]
    adata.write_h5ad(tmp_path / "cells.h5ad")
    assert anndata.read_h5ad(tmp_path / "cells.h5ad").uns["pseudotime"]["shape"] == "tree"


def test_pseudotime_of_clusters_needs_a_root_that_exists():
    with pytest.raises(ValueError, match="pass the root"):
        uncrease.anndata.pseudotime(cells())
    with pytest.raises(ValueError, match="names no cell"):
        uncrease.anndata.pseudotime(cells(), "nobody")

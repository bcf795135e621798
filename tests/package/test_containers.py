"""A DataArray is treated as the array inside it, and an AnnData is rejected with advice."""

import dask.array as da
import numpy as np
import pytest
import xarray as xr
from matplotlib.figure import Figure
from scipy.sparse import csr_matrix
from sklearn.base import clone

import uncrease
from helpers import assert_same_bytes, ignore_shape_warnings, output_of, small_models, small_table
from uncrease import KohonenSOM, LandmarkIsomap, RiemannianSRNG, TableMap, plot
from uncrease.manifolds import SPD, Euclidean

pytestmark = [pytest.mark.native, ignore_shape_warnings]
X = np.random.default_rng(0).normal(size=(40, 3))
WEIGHTS, LABELS = np.arange(40) % 4 / 2, np.array(list("abab" * 10))
MATRICES = SPD(2).random_points(40, 0)


def som():
    return KohonenSOM(2, 3, max_iter=2)


def classifier():
    return RiemannianSRNG(max_iter=2)


def drawn(function, *arguments, **options):
    """Return the colours and the outlines of what a plot draws."""
    ax = function(*arguments, **options, ax=Figure().add_subplot())
    for shapes in ax.collections:
        shapes.update_scalarmappable()
    outlines = [path.vertices for shapes in ax.collections for path in shapes.get_paths()]
    return np.concatenate([shapes.get_facecolor() for shapes in ax.collections]), *outlines


# Each call passes one of its arguments through `wrap`.
CALLS = {
    "weights": lambda wrap: som().fit(X, sample_weight=wrap(WEIGHTS)).prototypes_,
    "weights on Dask": lambda wrap: som().fit(da.from_array(X), None, wrap(WEIGHTS)).prototypes_,
    "init": lambda wrap: som().set_params(init=wrap(X[:6])).fit(X).prototypes_,
    "scale": lambda wrap: som().set_params(scale=wrap(WEIGHTS[1:4])).fit(X).prototypes_,
    "fit": lambda wrap: som().fit(wrap(X)).prototypes_,
    "score": lambda wrap: som().fit(X).score(wrap(X)),
    "hit_counts": lambda wrap: som().fit(X).hit_counts(wrap(X)),
    "label_prototypes": lambda wrap: som().fit(X).label_prototypes(X, wrap(LABELS)).tolist(),
    "classes": lambda wrap: classifier().fit(X, wrap(LABELS)).prototypes_,
    "accuracy": lambda wrap: classifier().fit(X, LABELS).score(X, wrap(LABELS)),
    "inverse_transform": lambda wrap: LandmarkIsomap().fit(X).inverse_transform(wrap(X[:, :2])),
    "table labels": lambda wrap: (
        TableMap(2, 3).fit(small_table()[1], wrap(LABELS)).unit_labels_.tolist()
    ),
    "knn_graph": lambda wrap: uncrease.knn_graph(wrap(MATRICES), 4, metric=SPD(2)),
    "landmarks": lambda wrap: uncrease.landmark_geodesics(
        uncrease.knn_graph(X, 5), wrap(np.arange(3))
    ),
    "pca_seed": lambda wrap: uncrease.pca_seed(wrap(X), ["flat"], [2]),
    "distance": lambda wrap: SPD(2).distance(wrap(MATRICES), MATRICES[0]),
    "mean": lambda wrap: Euclidean(3).mean(X, wrap(WEIGHTS)),
    "plotted rows": lambda wrap: drawn(plot.hits, som().fit(X), wrap(X), color=LABELS),
    "plotted colours": lambda wrap: drawn(plot.hits, som().fit(X), X, color=wrap(LABELS)),
    "plotted values": lambda wrap: drawn(plot.units, som().fit(X), wrap(WEIGHTS[:6])),
}


@pytest.mark.slow
@pytest.mark.parametrize("wrap", [xr.DataArray, lambda values: xr.DataArray(values).chunk()])
@pytest.mark.parametrize("call", CALLS)
def test_a_data_array_gives_the_result_of_its_values(call, wrap):
    assert_same_bytes(CALLS[call](wrap), CALLS[call](np.asarray))


@pytest.mark.parametrize("name", small_models())
def test_every_estimator_takes_a_data_array_and_is_lazy_if_dask_backs_it(name):
    model, rows, y = small_models()[name]
    expected = output_of(clone(model).fit(rows, y), rows)
    assert_same_bytes(output_of(model.fit(xr.DataArray(rows), y), xr.DataArray(rows)), expected)
    lazy = output_of(model, xr.DataArray(rows).chunk(7))
    assert isinstance(lazy, da.Array)
    assert_same_bytes(lazy.compute(), expected)


def test_a_dask_backed_data_array_is_not_loaded_into_memory():
    lazy = xr.DataArray(X).chunk(7)
    assert isinstance(som().fit(lazy).labels_, da.Array)
    with pytest.raises(TypeError, match=r"X.compute\(\)"):
        LandmarkIsomap().fit(lazy)


def test_missing_values_dates_and_dimension_names_of_a_data_array():
    gappy = xr.DataArray(X, dims=("rows", "columns")).where(X < 1.5)
    model = som().set_params(missing="ignore", scale={0: 1, 1: 2, 2: 3}).fit(gappy)
    assert_same_bytes(model.impute(gappy), clone(model).fit(gappy.values).impute(gappy.values))
    with pytest.raises(TypeError, match="dates or durations"):
        som().fit(xr.DataArray(np.arange(6).reshape(3, 2).astype("datetime64[ns]")))


@pytest.fixture
def anndata():
    """anndata requires pandas < 3, so the test extra omits it and CI installs it afterwards."""
    return pytest.importorskip("anndata")


@pytest.fixture
def adata(anndata, monkeypatch):
    """An AnnData that fails the test if it is indexed like a sequence."""
    cells = anndata.AnnData(X)
    cells.raw = cells
    for kind in (type(cells), type(cells.raw)):
        monkeypatch.setattr(kind, "__getitem__", lambda *_: pytest.fail("a row was read"))
    return cells


@pytest.mark.parametrize("call", CALLS)
def test_an_anndata_is_refused_as_any_argument(call, adata):
    with pytest.raises(TypeError, match=r'AnnData.*adata.X or adata.obsm\["X_pca"\]'):
        CALLS[call](lambda _: adata)


@pytest.mark.parametrize("name", [*small_models(), "TableMap"])
def test_every_estimator_refuses_an_anndata(name, adata):
    model, rows, y = (small_models() | {"TableMap": small_table()})[name]
    model.fit(rows, y)
    for given in (adata, adata.raw):
        with pytest.raises(TypeError, match="AnnData"):
            model.fit(given, y)
        with pytest.raises(TypeError, match="AnnData"):
            getattr(model, "predict", getattr(model, "transform", None))(given)


def test_other_sets_of_arrays_are_refused(adata):
    with pytest.raises(TypeError, match="AnnData"):
        som().fit([adata, adata])
    with pytest.raises(TypeError, match="AnnData"):
        uncrease.embed_graph(adata, 2)
    dataset = xr.Dataset({name: ("row", column) for name, column in zip("abc", X.T, strict=True)})
    for given in (dataset, dataset.chunk()):
        with pytest.raises(TypeError, match=r"Dataset.*to_dataarray"):
            som().fit(given)
        columns = given.to_dataarray().transpose(..., "variable")
        assert_same_bytes(som().fit(columns).prototypes_, som().fit(X).prototypes_)


@pytest.mark.parametrize("store", [np.asarray, csr_matrix])
def test_the_arrays_of_an_anndata_view_are_accepted(anndata, store):
    view = anndata.AnnData(store(X), obsm={"X_pca": X})[:30]
    for rows in (view.X, view.obsm["X_pca"]):
        assert_same_bytes(som().fit(rows).prototypes_, som().fit(X[:30]).prototypes_)

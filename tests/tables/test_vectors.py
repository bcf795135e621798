"""Columns of lists, such as embeddings, in the estimators and in the commands."""

from pathlib import Path

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.spatial.distance import pdist

import uncrease
from helpers import assert_same_bytes, output_of, small_models
from uncrease import LandmarkIsomap, NeuralGas, TableEncoder, TableMap
from uncrease.cli.main import main

pytestmark = pytest.mark.native
RNG = np.random.default_rng(0)
TOPICS = np.arange(120) % 3
X = (RNG.normal(size=(120, 6)) * [40, 1, 1, 1, 1, 1] + 90 * np.eye(6)[1 + TOPICS]).astype(
    np.float32
)
FRAME = pd.DataFrame(
    {
        "text": [f"sentence number {i}" for i in range(120)],
        "embedding": list(X),
        "topic": np.array([*"abc"])[TOPICS],
        "stars": RNG.integers(1, 6, 120),
    }
)
CONTAINERS = {
    "pandas arrays": lambda X: pd.Series(list(X)),
    "pandas lists": lambda X: pd.DataFrame({"v": X.tolist()}),
    "pandas Arrow": lambda X: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(list(X)))),
    "NumPy objects": lambda X: pd.Series(list(X)).to_numpy(),
    "Arrow tensors": pa.FixedShapeTensorArray.from_numpy_ndarray,
    "polars List": lambda X: pl.Series(X.tolist()),
    "polars Array": lambda X: pl.DataFrame({"v": X}),
    "Arrow list": lambda X: pa.array(list(X)),
    "Arrow fixed": lambda X: pa.table(
        {"v": pa.FixedSizeListArray.from_arrays(X.ravel(), X.shape[1])}
    ),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_parquet("in.parquet")


def run(line):
    return main(line.split())


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    "name", ["LandmarkIsomap", "NeighborEmbedding", "KohonenSOM", "RiemannianSRNG"]
)
def test_an_estimator_takes_a_list_column_as_its_rows(container, name):
    model, rows, y = small_models()[name]
    rows = rows.reshape(len(rows), -1)
    expected, column = output_of(model.fit(rows, y), rows), CONTAINERS[container](rows)
    assert_same_bytes(output_of(model.fit(column, y), column), expected)


def test_functions_take_a_list_column_too():
    assert_same_bytes(uncrease.knn_graph(FRAME["embedding"], 5), uncrease.knn_graph(X, 5))


def test_a_null_is_a_missing_row_and_other_faults_are_named():
    with pytest.raises(ValueError, match="NaN at row 1"):
        NeuralGas(1).fit(pl.Series([[1.0, 2], None, [3, 4]]))
    with pytest.raises(ValueError, match="row 2 of X has 3 numbers, but most have 2"):
        NeuralGas(1).fit(pa.array([[1, 2], [3, 4], [5, 6, 7]]))
    with pytest.raises(ValueError, match=r"pass X\['embedding'\]"):
        NeuralGas(1).fit(FRAME)
    with pytest.raises(ValueError, match=r"index 7, column 'embedding'.* has 2 numbers, and not 6"):
        TableEncoder().fit(FRAME.assign(embedding=[*X[:7], X[7, :2], *X[8:]]))


@pytest.mark.parametrize("library", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_an_encoder_keeps_the_vectors_geometry_and_carries_the_rest(library):
    encoder = TableEncoder().fit(library(FRAME))
    assert list(encoder.columns_.values()) == ["carried", "vector", "carried", "carried"]
    features = encoder.transform(library(FRAME))
    assert features.var(0).sum() == pytest.approx(1)
    np.testing.assert_allclose(
        pdist(features) * np.sqrt(X.astype(float).var(0).sum()), pdist(X), 1e-6
    )
    back = pa.table(encoder.inverse_transform(features))["embedding"].to_pylist()
    np.testing.assert_allclose(back, X, atol=1e-9)
    both = TableEncoder(["embedding", "stars"]).fit_transform(library(FRAME))
    assert both.var(0).sum() == pytest.approx(2)


@pytest.mark.parametrize("library", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_a_map_of_vectors_is_saved_and_fills_their_gaps(library):
    rows = X.copy()
    rows[0, 1] = np.nan
    frame = library(FRAME.assign(embedding=[*rows[:-1], None]))
    TableMap(3, 4).fit(frame, "topic").save("m.npz")
    model = uncrease.load("m.npz")
    # With pa.table, polars would hand over string views, which pyarrow 15 cannot read.
    labels = nw.from_native(model.annotate(frame))["label"].to_arrow()
    assert labels.to_pylist() == [*FRAME["topic"][:-1], None]
    filled = pa.table(model.impute(frame))["embedding"].to_pylist()
    assert filled[0][1] == pytest.approx(90, abs=10)
    assert filled[0][2:] == X[0, 2:].tolist()
    assert filled[1:] == [*X[1:-1].tolist(), None]


def test_embed_learns_from_the_vectors_alone_and_says_so(capsys):
    assert run("embed in.parquet -o out.csv -k 50 --label topic --plot out.png") == 0
    assert "learnt from the vectors in embedding" in capsys.readouterr().err
    written = pd.read_csv("out.csv", engine="pyarrow")
    assert list(written) == ["text", "topic", "stars", "axis_0", "axis_1"]
    assert (written.iloc[:, 3:].to_numpy() == LandmarkIsomap(n_neighbors=50).fit_transform(X)).all()


def test_columns_chooses_among_several_vectors_in_fit_and_predict(capsys):
    FRAME.assign(image=list(-X[:, :4])).to_parquet("in.parquet")
    assert run("fit neural-gas in.parquet -o m.npz") == 2
    assert "choose one, as with --columns 'embedding'" in capsys.readouterr().err
    assert run("fit neural-gas in.parquet -o m.npz --columns image") == 0
    assert run("predict m.npz in.parquet -o out.npy") == 0
    assert np.load("out.npy").tolist() == NeuralGas().fit(-X[:, :4]).labels_.tolist()


def test_rows_without_a_vector_get_no_coordinates():
    FRAME.assign(embedding=[*[None] * 70, *X[70:]]).to_parquet("in.parquet")
    assert run("embed in.parquet -o out.npy -k 30") == 0
    assert np.isnan(np.load("out.npy")).any(1).tolist() == [True] * 70 + [False] * 50


def test_map_describes_the_vectors_by_the_other_columns():
    options = "--rows rows.csv --profile profile.csv --units units.csv --plot map.png"
    assert run(f"map in.parquet -o map.html --save m.npz --clusters 3 {options}") == 0
    assert run("predict m.npz in.parquet -o again.csv") == 0
    assert Path("again.csv").read_bytes() == Path("rows.csv").read_bytes()
    assert list(pd.read_csv("rows.csv"))[:4] == ["text", "topic", "stars", "unit"]
    profile = pd.read_csv("profile.csv")
    assert profile[["topic = a", "topic = b", "topic = c"]].max(axis=1).tolist() == [1, 1, 1]
    page = Path("map.html").read_text("utf-8")
    assert "sentence number 7" in page
    assert "embedding[0]" not in page

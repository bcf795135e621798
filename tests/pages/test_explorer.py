"""What explore takes, and what its page holds."""

import html
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest
from browsing import data_of
from explored import questions
from scipy.sparse import csr_matrix
from sklearn.neighbors import NearestNeighbors

from uncrease import GraphClustering, NeighborEmbedding, NeighborGraph, explore
from uncrease._pages.explorer import page as page_module
from uncrease._tables.map.formatting import percent, rounded
from uncrease.cli.main import main

pytestmark = [pytest.mark.slow, pytest.mark.native]
X, FRAME = questions()


def first_cut(data):
    cut = data["cuts"][data["first"]]
    return cut, np.array(cut["parents"])[data["finest"]]


def layer_of(data, name):
    return next(layer for layer in data["layers"] if layer["name"] == name)


def test_the_page_holds_the_picture_the_clusters_and_the_true_neighbours():
    data, points = data_of(page := explore(X, FRAME)), NeighborEmbedding().fit_transform(X)
    correlations = np.abs(np.corrcoef([data["x"], data["y"]], points.T)[:2, 2:])
    assert correlations.max(1).min() > 0.99999
    assert (first_cut(data)[1] == GraphClustering().fit_predict(X)).all()
    neighbors = NearestNeighbors(n_neighbors=10).fit(X.astype(float)).kneighbors()[1]
    assert (data["neighbors"].reshape(-1, 10) == neighbors).all()
    far = np.linalg.norm(points[neighbors] - points[:, None], axis=2) > np.ptp(
        points, axis=0
    ).max() * 2.5 * np.sqrt(10 / np.pi / 600)
    assert f"puts {percent(far.mean())} of the true neighbours far apart" in page.html

    layer, topics = layer_of(data, "topic"), FRAME["topic"].to_numpy()
    [(a, b, share)] = layer["confused"]
    pair = layer["classes"][a][0], layer["classes"][b][0]
    assert set(pair) == {"broken screen", "cracked glass"}
    others = (topics[neighbors] != topics[:, None]) & np.isin(topics[neighbors], pair)
    assert share == percent(others[np.isin(topics, pair)].mean())
    assert "confused" not in layer_of(data, "shop")


def test_clusters_are_named_by_their_words_and_have_the_figures_of_pandas():
    data = data_of(explore(X, FRAME))
    cut, labels = first_cut(data)
    for number, rows in FRAME.groupby(labels):
        assert cut["names"][number].split(", ")[0] in set(rows["topic"])
    for cut in data["cuts"]:
        labels = np.array(cut["parents"])[data["finest"]]
        assert cut["sizes"] == np.bincount(labels).tolist()
        for number, traits in enumerate(cut["traits"]):
            sides = FRAME[labels == number], FRAME[labels != number]
            for name, text in traits:
                level, *figures = re.fullmatch(
                    r"(?:high:|low:|(.*) in) (.*), against (.*)", text
                ).groups()
                means = [(own[name] == level if level else own[name]).mean() for own in sides]
                assert figures == list(map(percent if level else rounded, means))


def test_the_levels_are_nested_and_the_coarse_ones_even():
    rng = np.random.default_rng(0)
    rows = rng.normal(0, 9, (60, 8)).repeat(30, 0) + rng.normal(size=(1800, 8))
    data = data_of(explore(rows))
    assert len(first_cut(data)[0]["names"]) == 60
    parents = [cut["parents"] for cut in data["cuts"]]
    for coarse, fine in pairwise(parents):
        assert len(set(zip(coarse, fine, strict=True))) == len(set(fine))
    assert max(data["cuts"][0]["sizes"]) < 900


def test_chinese_texts_give_names():
    words = np.array(["包裹丢失", "申请退款", "忘记密码", "屏幕破裂", "屏幕破裂"])[
        np.arange(600) % 5
    ]
    names = first_cut(data_of(explore(X, text=[f"你好{w}谢谢{i}" for i, w in enumerate(words)])))[
        0
    ]["names"]
    assert all(any(word in name for name in names) for word in set(words))


@pytest.mark.parametrize("form", ["graph", "sparse", "column", "pandas", "polars", "arrow", "dict"])
def test_every_form_of_the_rows_gives_the_same_page(form):
    whole = FRAME.assign(vector=list(X))
    polars = pl.DataFrame(FRAME.to_dict("list")).with_columns(vector=pl.Series(X))
    arguments = {
        "graph": (NeighborGraph().fit(X), FRAME),
        "sparse": (csr_matrix(X), FRAME),
        "column": (whole["vector"], FRAME),
        "pandas": (whole,),
        "polars": (polars,),
        "arrow": (polars.to_arrow(),),
        "dict": (X.tolist(), FRAME.to_dict("list")),
    }
    np.testing.assert_equal(data_of(explore(*arguments[form])), data_of(explore(X, FRAME)))


def test_a_raw_table_is_encoded_and_its_clusters_are_named_by_columns():
    frame = pd.DataFrame(
        {
            "width": X[:, 0],
            "depth": X[:, 1],
            "kind": FRAME["topic"],
            "secret": "a" + FRAME["customer"],
        }
    )
    frame.loc[5, ["width", "depth"]], frame.loc[6, "width"] = np.nan, np.nan
    page = explore(frame.set_index("secret", drop=False), label="kind", ignore=["secret"])
    data = data_of(page)
    assert data["used"].tolist() == [row for row in range(600) if row != 5]
    assert [field["name"] for field in data["fields"]] == ["kind", "width", "depth"]
    assert set(first_cut(data)[0]["names"]) == {"low width, low depth", "lost parcel", "refund"}
    assert "without a usable cell are not shown: 1" in page.html
    assert not re.search("secret|aCustomer", str(data) + page.html)


def test_a_wide_table_keeps_the_columns_that_mark_its_clusters():
    values = np.random.default_rng(0).normal(size=(300, 200))
    values[:100, 170:] += 4
    data = data_of(page := explore(pd.DataFrame(values).add_prefix("g")))
    assert re.match(r"high g1[7-9]\d", first_cut(data)[0]["names"][1])
    assert "Left out are 136 columns" in page.html


@pytest.mark.parametrize("store", [np.asarray, csr_matrix])
def test_cells_are_named_by_their_genes(tmp_path, store):
    anndata = pytest.importorskip("anndata")
    genes = (
        np.random.default_rng(0)
        .poisson(0.3 + 8 * (np.eye(80)[np.arange(600) % 5 * 7]))
        .astype("f4")
    )
    adata = anndata.AnnData(store(genes), obsm={"X_pca": X})
    adata.var_names, adata.obs["donor"] = (
        [f"G{i}" for i in range(80)],
        pd.Categorical(FRAME["shop"]),
    )
    adata.write_h5ad(tmp_path / "cells.h5ad")
    assert main(["explore", str(tmp_path / "cells.h5ad"), "-o", str(tmp_path / "cells.html")]) == 0
    page = explore(adata, title="cells.h5ad")
    assert page.html == (tmp_path / "cells.html").read_text("utf-8")
    assert {"G0", "G7", "G14"} <= set(first_cut(data := data_of(page))[0]["names"])
    assert (next(f for f in data["fields"] if f["name"] == "G7")["values"] == genes[:, 7]).all()


def test_the_shape_is_told_and_colours_the_picture():
    turn = np.random.default_rng(0).uniform(0, 2 * np.pi, 600)
    page = explore(np.column_stack([np.cos(turn), np.sin(turn)]))
    assert "along a ring" in page.html
    assert layer_of(data_of(page), "angle round the loop")["shades"].max() == 32


def test_without_rows_the_page_holds_no_cell():
    frame = FRAME.copy()
    frame.loc[:19, "text"] = "refund for Wolfeschlegel please"  # one text, however often repeated
    frame.loc[:3, "shop"], frame.loc[3, "amount"] = "Atlantis", 987654.25
    page = explore(X, frame.set_index("customer"), rows=False)
    data = data_of(page)
    assert not re.search("Customer|(?i:wolfe)|Atlantis|987,?654", str(data) + page.html)
    assert not data.keys() & {"fields", "neighbors", "held", "index"}
    assert [layer["name"] for layer in data["layers"]] == ["where the picture misleads"]
    assert (np.diff(data["y"].astype(int)) >= 0).all()
    assert "holds no cell of any row" in page.html
    assert "password" in str(first_cut(data)[0]["names"])


@pytest.mark.parametrize("how", ["columns", "index", "label"])
def test_a_column_that_is_left_out_does_not_return(how):
    ids = FRAME["customer"]
    pages = {
        "columns": lambda: explore(FRAME.assign(vector=list(X)), columns=["vector"]),
        "index": lambda: explore(
            pd.DataFrame(X, ids.tolist()), FRAME.set_axis(ids), ignore="customer"
        ),
        "label": lambda: explore(X, label=ids, rows=False),
    }
    assert "Customer 1" not in str(data_of(page := pages[how]())) + page.html


def test_columns_keep_their_order_and_their_cells():
    topics, order = FRAME["topic"], np.random.default_rng(0).permutation(600)
    columns = {"text": topics.set_axis(order), "topic": topics}
    data = data_of(explore(X, columns, text=FRAME["text"].tolist(), label=topics.tolist()))
    cells = {field["name"]: field["texts"] for field in data["fields"]}
    assert cells == {
        "text_": FRAME["text"].tolist(),
        "text": topics.tolist(),
        "topic": topics.tolist(),
    }
    assert data["label"] == "text"


def test_repeated_texts_name_their_clusters():
    names = first_cut(data_of(explore(X, text=FRAME["topic"])))[0]["names"]
    assert {"lost parcel", "refund", "password"} < set(names)


def test_a_faithful_picture_of_few_rows_is_not_called_misleading():
    page = explore(np.random.default_rng(0).random((150, 2)))
    assert layer_of(data_of(page), "where the picture misleads")["shades"].mean() < 32 / 20


def test_a_page_that_would_be_too_large_holds_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(page_module, "PAGE_BYTES", 30_000)
    page = explore(X, FRAME)
    data = data_of(page)
    assert len(re.search('id="data">(.*?)</script>', page.html)[1]) < 33_000
    assert f"a random {data['n_held']} of the 600 rows" in page.html
    assert data["fields"][0]["texts"] == FRAME["text"][data["held"].cumsum()].tolist()
    assert len(data["x"]) == len(layer_of(data, "topic")["shades"]) == 600


@pytest.mark.parametrize(
    ("arguments", "options", "error", "message"),
    [
        ((X, FRAME[1:]), {}, ValueError, "600 rows, but data, text or label has 599"),
        ((X, FRAME), {"text": "body"}, ValueError, "text='body' is none"),
        ((X, FRAME), {"ignore": ["ssn"]}, ValueError, "ignore='ssn' is none"),
        ((X, "page.html"), {}, TypeError, "as path="),
        ((X, None, "nowhere/page.html"), {}, FileNotFoundError, "folder"),
        ((X * np.nan,), {}, ValueError, "NaN at row 0"),
        ((X, X), {}, ValueError, "data must be a table"),
        (("rows.csv",), {}, TypeError, "reads files"),
        ((X,), {"compress": False}, TypeError, "only if X is a table"),
        ((FRAME,), {"metric": "precomputed"}, ValueError, "pass an array"),
        ((X,), {"names": "ab"}, TypeError, "list of names"),
        ((FRAME[["amount"]], FRAME[::-1]), {}, ValueError, "another order"),
    ],
)
def test_bad_input_is_named(arguments, options, error, message):
    with pytest.raises(error, match=message):
        explore(*arguments, **options)


def test_the_command_takes_vectors_with_a_table_and_a_table_of_vectors(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    np.save("rows.npy", X)
    FRAME.to_csv("about.csv", sep=";", index=False)
    FRAME.assign(vector=list(X)).to_parquet("all.parquet")
    (tmp_path / "names.csv").write_text("cluster,name\n0,big\n1,\n")
    options = "-o page.html --text TEXT --label Topic --id customer --names names.csv"
    for source in ("rows.npy --data about.csv", "all.parquet"):
        assert main(f"explore {source} {options}".split()) == 0
        text = (tmp_path / "page.html").read_text("utf-8")
        data = data_of(type("Page", (), {"html": text}))
        assert [field["name"] for field in data["fields"]] == ["text", "topic", "amount", "shop"]
        assert (data["label"], first_cut(data)[0]["names"][0]) == ("topic", "big")
        assert source.split()[0] in html.unescape(text)
    assert main(["explore", "rows.npy", "--data", "about.csv", "-o", "about.csv"]) == 2
    assert "would overwrite" in capsys.readouterr().err


def test_a_label_that_is_not_learnt_from_still_has_its_layer():
    frame = pd.DataFrame(X[:, :4], columns=[*"abcd"]).assign(y=np.where(X[:, 0] > 0, "up", "down"))
    assert len(layer_of(data_of(explore(frame, ignore=["y"], label="y")), "y")["classes"]) == 2

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import uncrease
import uncrease_ref as ref
from helpers import assert_same_bytes, planted_clusters, run_python, swiss_roll
from uncrease._backend import native_module
from uncrease._verification import cases, report
from uncrease.cli.main import main
from uncrease.manifolds import SPD

X = swiss_roll(60)[0]
IDS = [f"{i:03}" for i in range(60, 0, -1)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(X, pd.Index(IDS, name="id"), list("xyz")).to_csv("in.csv")
    np.save("in.npy", X)


def run(line):
    return main(line.split())


def read(name, **options):
    return pd.read_csv(name, dtype=str, **options)


def test_the_neighbour_embedding_is_embedded_fitted_and_applied(capsys):
    expected = uncrease.NeighborEmbedding(n_neighbors=8).fit_transform(X)
    assert run("embed in.csv -o embedded.npy --method neighbors -k 8 --plot out.png") == 0
    assert run("fit neighbors in.csv -o model.npz --set n_neighbors=8") == 0
    assert run("predict model.npz in.csv -o placed.npy") == 0
    assert (np.load("embedded.npy") == expected).all()
    assert (np.load("placed.npy") == expected).all()
    assert run("embed in.csv -o out.csv --method neighbors --landmarks 9") == 2
    assert "only to --method isomap" in capsys.readouterr().err


def test_embed_matches_the_library_in_every_format():
    expected = uncrease.LandmarkIsomap(2, n_neighbors=8, n_landmarks=20).fit_transform(X)
    assert run("embed in.csv -o out.TSV -k 8 --landmarks 20 --plot out.png") == 0
    table = read("out.TSV", sep="\t")
    assert table["id"].tolist() == IDS
    assert (table[["axis_0", "axis_1"]].to_numpy(object).astype(float) == expected).all()
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    assert run("embed in.npy -o out.npy -k 8 --landmarks 20 --backend reference") == 0
    assert_same_bytes(np.load("out.npy"), expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "Model", "columns"),
    [
        ("neural-gas", uncrease.NeuralGas, []),
        ("GrowingNeuralGas", uncrease.GrowingNeuralGas, ["cluster"]),
        ("Kohonen", uncrease.KohonenSOM, ["row", "column"]),
        ("heskes", uncrease.HeskesSOM, ["row", "column"]),
    ],
)
def test_fit_then_predict_with_columns_in_another_order_and_case(name, Model, columns):
    assert run(f"fit {name} in.csv -o m.npz --set max_iter=3 --plot fit.svg") == 0
    read("in.csv")[["z", "id", "x", "y"]].rename(columns={"x": "X"}).to_csv("new.csv", index=False)
    assert run("predict m.npz new.csv -o out.csv --plot hits.pdf") == 0
    table = read("out.csv")
    assert table.columns.tolist() == ["id", "prototype", *columns, "distance"]
    assert table["prototype"].astype(int).tolist() == Model(max_iter=3).fit_predict(X).tolist()
    assert min(Path(image).stat().st_size for image in ("fit.svg", "hits.pdf")) > 1000


def test_predict_writes_only_an_embeddings_axes_and_refuses_a_neighbour_graph(capsys):
    assert run("fit isomap in.csv -o m.npz") == run("predict m.npz in.csv -o out.csv") == 0
    assert read("out.csv").columns.tolist() == ["id", "axis_0", "axis_1"]
    uncrease.NeighborGraph().fit(X).save("m.npz")
    assert run("predict m.npz in.csv -o out.csv") != 0
    assert "is a NeighborGraph, which cannot predict" in capsys.readouterr().err


def test_a_saved_isomap_embeds_new_rows(capsys):
    assert run("fit isomap in.csv -o m.npz --set n_components=1 --set metric=manhattan") == 0
    assert run("predict m.npz in.npy -o out.npy") == 0
    assert_same_bytes(
        np.load("out.npy"), uncrease.LandmarkIsomap(1, metric="manhattan").fit_transform(X)
    )
    assert "warning" not in capsys.readouterr().err


def test_a_classifier_reads_its_labels_as_text():
    points, labels = planted_clusters(SPD(2), 2, 8)
    table = pd.DataFrame(points.reshape(16, 4), columns=list("abcd"))
    table.assign(State=np.array(["01", "=rest"])[labels]).to_csv("covs.csv", index=False)
    assert run("fit smng covs.csv -o m.npz --manifold spd(2) --label state --plot loss.png") == 0
    assert run("predict m.npz covs.csv -o out.csv") == 0
    assert Path("out.csv").read_text().splitlines()[:3] == ["State,class", "01,01", "'=rest,'=rest"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("embed missing.csv -o out.csv", "No such file"),
        ("embed in.csv -o ./in.csv", "would overwrite in.csv"),
        ("embed in.csv -o nowhere/out.csv", "folder that exists"),
        ("embed in.csv -o out.xlsx", "must end in .csv"),
        ("embed in.csv -o out.csv --plot out.bmp", "must end in .png"),
        ("embed in.csv -o out.csv -k 60", "n_neighbors=60 is too many for 60 rows"),
        ("embed in.csv -o out.csv --id nope", "no column 'nope'"),
        ("embed cut.npy -o out.csv", "not a complete .npy"),
        ("fit kmeans in.csv -o m.npz", "no model 'kmeans'"),
        ("fit kohonen in.csv -o m.npz --set size=3", "with one of grid_height"),
        ("fit kohonen in.npy -o in.csv", "a model is not a table"),
        ("fit riemannian-gas in.csv -o m.npz", "needs --manifold"),
        ("fit srng in.csv -o m.npz --manifold SO(3)", "needs --label"),
        ("predict in.npy in.csv -o out.csv", "not an uncrease model"),
    ],
)
def test_user_errors_print_one_line_and_write_nothing(capsys, line, message):
    Path("cut.npy").write_bytes(Path("in.npy").read_bytes()[:300])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(line) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.slow
@pytest.mark.native
def test_demo_and_info(capsys):
    assert run("demo") == run("info") == 0
    out = capsys.readouterr().out
    assert out.count("backend: native") == 2
    glued, repaired = map(float, re.findall(r"true sheet (\S+)", out))
    assert repaired < 0.01 < 0.3 < glued
    assert "1,797 rows" in Path("uncrease-demo/digits.html").read_text(encoding="utf-8")
    assert Path("uncrease-demo/roll.png").read_bytes().startswith(b"\x89PNG")
    assert "cultivar" in Path("uncrease-demo/wine.html").read_text(encoding="utf-8")
    assert run("map uncrease-demo/wine.csv --label cultivar -o again.html") == 0


@pytest.mark.slow
@pytest.mark.native
def test_the_demo_runs_without_the_extras(tmp_path):
    code = """
        from uncrease.cli.main import main
        raise SystemExit(main(["demo"]))
    """
    done = run_python(code, without=["matplotlib", "pandas", "pyarrow", "jinja2"], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "its 'report' extra" in done.stdout
    assert not (tmp_path / "uncrease-demo").exists()


def test_verify_checks_a_users_file(capsys, monkeypatch):
    monkeypatch.setattr(report, "AREAS", [cases.gases])
    assert run("verify in.csv --json") == 0
    result = json.loads(capsys.readouterr().out)
    assert result["ok"]
    assert "neural_gas_fit [batch] on your data" in [check["name"] for check in result["checks"]]


@pytest.mark.native
def test_verify_names_the_first_difference(capsys, monkeypatch):
    def off_by_one_bit(seed, stream, count):
        draws = ref.random_uniform(seed, stream, count)
        draws[[17, 40]] = np.nextafter(draws[[17, 40]], 2)
        return draws

    monkeypatch.setattr(report, "AREAS", [cases.numeric])
    monkeypatch.setattr(native_module(), "random_uniform", off_by_one_bit)
    assert run("verify") == 1
    [line] = [line for line in capsys.readouterr().out.splitlines() if "differs" in line]
    assert line.split()[:4] == ["random_uniform", "differs", "ok", "result[17]:"]


def test_verify_notices_a_changed_golden_hash(capsys, monkeypatch):
    monkeypatch.setattr(report, "AREAS", [cases.numeric])
    monkeypatch.setattr(report, "built_in_data", lambda: cases.built_in_data() + 1)
    assert run("verify") == 1
    assert "expected" in capsys.readouterr().out

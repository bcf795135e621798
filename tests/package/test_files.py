import json
import os
import signal
import stat
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

import uncrease
from helpers import assert_same_bytes, output_of, run_python, small_models, small_table
from uncrease._verification.comparison import digest
from uncrease.manifolds import SO

EACH = pytest.mark.parametrize("name", list(small_models()))
DATA = Path(__file__).parent.parent / "data"


@pytest.fixture
def saved(tmp_path):
    model, X, _ = small_models()["NeuralGas"]
    model.fit(X).save(tmp_path / "gas.npz")
    return tmp_path / "gas.npz"


def rewrite(path, change):
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(str(arrays["header"]))
    change(header, arrays)
    np.savez(path, **arrays | {"header": json.dumps(header)})


@EACH
def test_a_model_survives_save_and_load_on_either_backend(tmp_path, backend, name):
    model, X, y = small_models()[name]
    model.fit(X, y).save(tmp_path / "model")
    loaded = uncrease.load(tmp_path / "model", backend=backend)
    assert type(loaded) is type(model)
    assert loaded.get_params() == model.get_params() | {"backend": backend}
    assert vars(loaded).keys() == vars(model).keys()
    if hasattr(model, "partial_fit"):
        model.partial_fit(X[:9])
        loaded.partial_fit(X[:9])
    for key in (key for key in vars(model) if key.endswith("_")):
        assert_same_bytes(vars(loaded)[key], vars(model)[key])
    assert_same_bytes(output_of(loaded, X), output_of(model, X))


@EACH
@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_files_of_each_format_open(backend, name, version):
    if name == "NeighborEmbedding" and version < 3:
        pytest.skip("the model is newer than this format")
    _, X, _ = small_models()[name]
    model = uncrease.load(DATA / f"format-{version}" / f"{name}.npz", backend=backend)
    if hasattr(model, "partial_fit"):
        model.partial_fit(X[:9])
    expected = json.loads((DATA / f"format-{version}" / "outputs.json").read_text())
    assert digest(output_of(model, X)) == expected[name]


@pytest.mark.slow
@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_saved_table_map_opens(backend, version):
    table = uncrease.load(DATA / f"format-{version}/TableMap.npz", backend=backend)
    notes = table.annotate(frame := small_table()[1])
    expected = json.loads((DATA / f"format-{version}/outputs.json").read_text())["TableMap"]
    assert digest([notes["unit"], notes["distance"], notes["label"].tolist()]) == expected
    assert table.set_clusters(2).profile(frame)["rows"].sum() == len(frame)
    assert table.impute(frame).notna().all(axis=None)
    assert "<h2>Segments</h2>" in table.report(frame).html


@pytest.mark.parametrize(
    ("version", "clusters"), [(2, "01" * 20), (3, "1313021212030313030313020302021312131203")]
)
def test_a_saved_table_map_keeps_the_clusters_that_its_release_gave(tmp_path, version, clusters):
    uncrease.load(DATA / f"format-{version}/TableMap.npz").save(tmp_path / "m.npz")
    table, frame = uncrease.load(tmp_path / "m.npz"), small_table()[1]
    assert "".join(map(str, table.annotate(frame)["cluster"])) == clusters
    assert table.set_clusters(3).annotate(frame)["cluster"].nunique() == 3
    assert "".join(map(str, table.set_clusters().annotate(frame)["cluster"])) == clusters


def test_a_saved_table_map_keeps_its_names(tmp_path):
    (path := tmp_path / "m.npz").write_bytes((DATA / "format-3/TableMap.npz").read_bytes())
    rewrite(path, lambda header, _: header["state"].update(cluster_names_={"tuple": [*"abcd"]}))
    assert "".join(uncrease.load(path).annotate(small_table()[1])["cluster"][:8]) == "bdbdacbc"


@pytest.mark.parametrize("name", ["cosine-isomap", "cosine-picture", "sparse-isomap"])
def test_embeddings_of_format_3_give_their_old_results_after_another_save(tmp_path, backend, name):
    uncrease.load(DATA / f"format-3/{name}.npz").save(tmp_path / "m.npz")
    model = uncrease.load(tmp_path / "m.npz", backend=backend)
    X = small_models()["LandmarkIsomap"][1] + 0.25
    expected = json.loads((DATA / "format-3/outputs.json").read_text())[name]
    assert digest([model.transform(X), model.graph_.data]) == expected


def test_a_saved_neighbour_graph_opens(backend):
    graph = uncrease.load(DATA / "format-4/NeighborGraph.npz", backend=backend)
    expected = json.loads((DATA / "format-4/outputs.json").read_text())["NeighborGraph"]
    assert digest([graph.indices_, graph.distances_]) == expected


def test_a_saved_clustering_opens(backend):
    model = uncrease.load(DATA / "format-4/GraphClustering.npz", backend=backend)
    expected = json.loads((DATA / "format-4/outputs.json").read_text())["GraphClustering"]
    X = small_models()["LandmarkIsomap"][1] + 0.25
    assert digest([model.cut(2), model.predict(X), model.score_samples(X)]) == expected


def test_an_older_isomap_has_no_distortion(tmp_path):
    uncrease.load(DATA / "format-2/LandmarkIsomap.npz").save(tmp_path / "m.npz")
    with pytest.raises(AttributeError, match=r"fitted before release 0\.3"):
        _ = uncrease.load(tmp_path / "m.npz").distortion_


@EACH
def test_a_users_own_attribute_is_left_out(tmp_path, name):
    model, X, y = small_models()[name]
    model.fit(X, y).note_ = object()
    model.save(tmp_path / "m.npz")
    assert not hasattr(uncrease.load(tmp_path / "m.npz"), "note_")


def test_a_version_1_file_with_a_users_attribute_opens(tmp_path):
    (path := tmp_path / "m.npz").write_bytes((DATA / "format-1/NeuralGas.npz").read_bytes())
    rewrite(path, lambda header, _: header["state"].update(note_=1, classes_=2))
    assert uncrease.load(path).prototypes_.shape == (4, 3)


def test_names_labels_and_array_parameters_survive(tmp_path):
    path, frame = tmp_path / "m.npz", pd.DataFrame({"größe": [0.0, 1, 5], "=x": [1, 2, 3]})
    uncrease.NeuralGas(np.int64(2), init=[[0, 1], [5, 3]], callback=max).fit(frame).save(path)
    gas = uncrease.load(path)
    assert gas.feature_names_in_.tolist() == ["größe", "=x"]
    assert (gas.init.tolist(), gas.callback, gas.predict(frame).tolist()) == (
        [[0, 1], [5, 3]],
        None,
        [0, 0, 1],
    )

    X = SO(3).random_points(4, 0)
    uncrease.RiemannianSRNG(SO(3), 2).fit(X, pd.Series(["007", "7"] * 2)).save(path)
    assert uncrease.load(path).predict(X).tolist() == ["007", "7"] * 2
    uncrease.LandmarkIsomap(1, metric=SO(3)).fit(X).save(path)
    assert uncrease.load(path).metric == SO(3)


def test_what_could_not_be_loaded_is_not_saved(tmp_path):
    class Mine(uncrease.NeuralGas):
        pass

    with pytest.raises(NotFittedError):
        uncrease.NeuralGas().save(tmp_path / "m.npz")
    with pytest.raises(TypeError, match="could not rebuild a Mine"):
        Mine(1).fit([[0]]).save(tmp_path / "m.npz")
    assert list(tmp_path.iterdir()) == []


def test_truncated_and_corrupted_files_are_refused(saved):
    whole = saved.read_bytes()
    flipped = whole[:700] + bytes([whole[700] ^ 1]) + whole[701:]
    for content in (b"", b"a,b\n1,2\n", whole[: len(whole) // 2], whole[:-1], flipped):
        saved.write_bytes(content)
        with pytest.raises(
            ValueError, match=r"is not an uncrease model, or is (truncated|damaged)"
        ):
            uncrease.load(saved)


@pytest.mark.parametrize("content", [{"weights": np.ones(3)}, {"header": np.array([{}], object)}])
def test_foreign_archives_and_pickles_are_refused(saved, content):
    np.savez(saved, **content)
    with pytest.raises(ValueError, match="is not an uncrease model"):
        uncrease.load(saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, _: header.update(version=5), "format version 5.*newer release"),
        (lambda header, _: header.update(model="load"), "there is no model"),
        (lambda _, arrays: arrays.pop("state.prototypes_"), "damaged.*prototypes_"),
        (lambda header, _: header["state"].pop("prototypes_"), "damaged.*prototypes_"),
        (lambda header, _: header["state"].update(predict=1), "damaged.*predict"),
    ],
)
def test_newer_and_inconsistent_files_are_refused(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(ValueError, match=message):
        uncrease.load(saved)


def test_an_inconsistent_isomap_file_is_rejected(tmp_path, backend):
    model, X, _ = small_models()["LandmarkIsomap"]
    model.fit(X).save(tmp_path / "m.npz")
    rewrite(tmp_path / "m.npz", lambda _, arrays: arrays["state._model_.graph.indices"].fill(10**6))
    with pytest.raises(ValueError, match=r"damaged.*graph.indices holds"):
        uncrease.load(tmp_path / "m.npz", backend=backend)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs rlimits")
@pytest.mark.parametrize("killed", [False, True])
def test_a_failed_or_killed_write_leaves_the_old_file(saved, killed):
    before = saved.read_bytes()
    done = run_python(f"""
        import resource, signal, numpy as np, uncrease
        model = uncrease.NeuralGas(1, max_iter=1).fit(np.ones((1, 50_000)))
        signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        model.save({str(saved)!r})
    """)
    assert done.returncode == (-signal.SIGXFSZ if killed else 1)
    assert saved.read_bytes() == before
    assert killed or list(saved.parent.iterdir()) == [saved]


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and links")
def test_saving_again_keeps_permissions_and_links(saved):
    saved.chmod(0o600)
    link = saved.with_name("latest.npz")
    link.symlink_to(saved)
    uncrease.NeuralGas(1).fit([[3]]).save(link)
    assert link.is_symlink()
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert uncrease.load(saved).prototypes_.tolist() == [[3]]


def test_a_read_only_file_is_not_replaced(saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)  # since root may write anything
    with pytest.raises(PermissionError, match="read-only"):
        uncrease.NeuralGas(1).fit([[3]]).save(saved)
    assert saved.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="needs root")
def test_saving_again_keeps_the_owner(saved):
    os.chown(saved, 1234, 4321)
    uncrease.NeuralGas(1).fit([[3]]).save(saved)
    assert (saved.stat().st_uid, saved.stat().st_gid) == (1234, 4321)


def test_an_owner_that_cannot_be_kept_does_not_stop_the_save(saved, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("os.chown", refuse, raising=False)
    uncrease.NeuralGas(1).fit([[3]]).save(saved)
    assert uncrease.load(saved).prototypes_.tolist() == [[3]]


def test_the_longest_name_can_be_saved(tmp_path):
    uncrease.NeuralGas(1).fit([[3]]).save(path := tmp_path / ("図" * 83 + ".npz"))
    assert list(tmp_path.iterdir()) == [path]

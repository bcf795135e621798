"""`load` rejects a damaged model file, unless the damage is harmless."""

import contextlib
import copy
import json
import zipfile

import numpy as np
import pytest

import uncrease
from helpers import assert_same_bytes, output_of, small_models, small_table

pytestmark = pytest.mark.slow


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        yield path
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(item, (*path, key))


def edited(header, path, value):
    own = part = copy.deepcopy(header)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return own


def damages(header, arrays):
    """Yield every single-field or single-array corruption, with a name for it."""
    for path in leaves(header):
        for value in (None, 10**30, -1, "x"):
            yield (path, value), edited(header, path, value), arrays
    for name, array in arrays.items():
        changes = {"short": array[:-1], "narrow": array[..., :-1], "deep": array[None]}
        changes |= {"words": array.astype(str), "scalar": np.zeros(())}
        if array.dtype.kind in "if":
            changes["wild"] = np.full_like(array, 2**30 if array.dtype.kind == "i" else np.nan)
        for change, value in changes.items():
            yield (name, change), header, arrays | {name: value}


def use(model, X, named_when_used):
    if isinstance(model, uncrease.TableMap):
        return model.annotate(X), model.impute(X), model.units()
    if isinstance(model, uncrease.NeighborGraph):
        return model.indices_, model.transform(X), uncrease.LandmarkIsomap(1).fit(model)
    if isinstance(model, uncrease.GraphClustering):
        return model.predict(X), model.score_samples(X), model.levels_, model.exemplars_
    if hasattr(model, "score_samples"):
        assert np.isfinite(model.score_samples(X)).all()
    assert np.isfinite(output_of(model, X)).all()
    if hasattr(model, "node_clusters_"):
        assert model.node_clusters_[model.predict(X)].max() < model.n_clusters_
    if hasattr(model, "partial_fit"):
        with contextlib.suppress(
            *((TypeError, ValueError, MemoryError) if named_when_used else ())
        ):
            model.set_params(max_iter=1).partial_fit(X)
    # A negative distortion marks a model from before that measure, which lacks the attribute.
    names = set(dir(model)) - {"distortion_"}
    fitted = [getattr(model, name) for name in names if name[0] != "_" == name[-1]]
    return [*fitted, getattr(model, "distortion_", None)]


@pytest.mark.native
@pytest.mark.parametrize("name", [*small_models(), "TableMap", "NeighborGraph", "GraphClustering"])
def test_a_damaged_field_is_refused_or_harmless(tmp_path, name):
    graph = uncrease.NeighborGraph(9), *small_models()["LandmarkIsomap"][1:]
    model, X, y = (
        small_models()
        | {
            "TableMap": small_table(),
            "NeighborGraph": graph,
            "GraphClustering": (uncrease.GraphClustering(3), *graph[1:]),
        }
    )[name]
    model.fit(X, y).save(path := tmp_path / "model.npz")
    with np.load(path) as archive:
        arrays = dict(archive)
    refused, whole = [], json.loads(str(arrays.pop("header")))
    for what, header, entries in [(("none", None), whole, arrays), *damages(whole, arrays)]:
        np.savez(path, header=json.dumps(header), **entries)
        try:
            loaded = uncrease.load(path)
        except ValueError:
            refused.append(what)
            continue
        try:
            use(loaded, X, named_when_used="parameters" in what[0])
        except Exception as error:
            pytest.fail(f"{what} loads, and then fails with {error!r}")
    assert (("state", "n_features_in_"), 10**30) in refused
    assert ("none", None) not in refused


def test_every_flipped_bit_in_an_array_header_is_detected(tmp_path):
    # The array exceeds zipfile's read-ahead, so a smaller shape ends the read before the checksum.
    gas = uncrease.NeuralGas(90, max_iter=1).fit(np.random.default_rng(0).random((99, 30)))
    gas.save(path := tmp_path / "gas.npz")
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        start = whole.index(b"\x93NUMPY", archive.getinfo("state.prototypes_.npy").header_offset)
    for bit in range(8 * start, 8 * (start + 80)):
        path.write_bytes(flipped(whole, bit))
        with pytest.raises(ValueError, match="damaged"):
            uncrease.load(path)


def flipped(content, bit):
    return content[: bit // 8] + bytes([content[bit // 8] ^ 1 << bit % 8]) + content[bit // 8 + 1 :]


def test_a_flipped_bit_anywhere_is_refused_or_changes_nothing(tmp_path):
    model, X, _ = small_models()["NeuralGas"]
    model.fit(X).save(path := tmp_path / "gas.npz")
    whole, opened = path.read_bytes(), 0
    for bit in range(0, 8 * len(whole), 29):
        path.write_bytes(flipped(whole, bit))
        with contextlib.suppress(ValueError):
            state = uncrease.load(path)._saved_state()
            assert_same_bytes(list(state.values()), list(model._saved_state().values()))
            opened += 1
    assert 0 < opened < len(whole) // 10  # such as the bits of a timestamp


def test_a_model_that_could_not_be_loaded_does_not_replace_a_good_file(tmp_path):
    model, X, _ = small_models()["GrowingNeuralGas"]
    model.fit(X).save(path := tmp_path / "gas.npz")
    model.node_clusters_ = model.node_clusters_[:-1]
    with pytest.raises(ValueError, match="node_clusters_ has shape"):
        model.save(path)
    assert len(uncrease.load(path).node_clusters_) == len(model.prototypes_)


def test_saving_a_table_map_validates_its_inner_som(tmp_path):
    model, frame, y = small_table()
    model.fit(frame, y).som_.prototypes_[0, 0] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        model.save(tmp_path / "table.npz")


def test_parameters_set_for_a_later_fit_do_not_prevent_loading(tmp_path):
    model, X, _ = small_models()["KohonenSOM"]
    model.fit(X).set_params(grid_height=4, random_seed=None).save(tmp_path / "som.npz")
    assert_same_bytes(uncrease.load(tmp_path / "som.npz").predict(X), model.predict(X))

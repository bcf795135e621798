import copy

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.figure import Figure
from sklearn.exceptions import NotFittedError

import uncrease
from helpers import small_models
from uncrease import plot

mpl.use("agg")


@pytest.fixture
def ax():
    axes = Figure().subplots()
    yield axes
    axes.figure.draw_without_rendering()


def fitted(name):
    model, X, y = small_models()[name]
    return model.fit(X, y), X


def test_embedding_marks_the_landmarks(ax):
    model, _ = fitted("LandmarkIsomap")
    assert plot.embedding(model, color=["a", "b"] * 20, ax=ax) is ax
    points, rings = (dots.get_offsets() for dots in ax.collections)
    assert (points == model.embedding_).all()
    assert (rings == model.embedding_[model.landmarks_]).all()


def test_curves(ax):
    isomap, gas = fitted("LandmarkIsomap")[0], fitted("RiemannianSRNG")[0]
    assert plot.residual_variance(isomap, ax=ax) is plot.loss_curve(gas, ax=ax) is ax
    assert ([[1, 2], isomap.residual_variance_] == ax.lines[0].get_xydata().T).all()
    assert (ax.lines[1].get_ydata() == gas.loss_history_).all()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "corners"), [("KohonenSOM", 4), ("HeskesSOM", 6)])
def test_unit_maps_on_both_lattices(ax, name, corners):
    som, X = fitted(name)
    for drawn in (
        plot.u_matrix(som, ax=ax),
        plot.component_plane(som, 2, ax=ax),
        plot.hits(som, X, ax=ax),
    ):
        assert drawn is ax
    expected = som.u_matrix(), som.prototypes_[:, 2], som.hit_counts(X)
    for cells, values in zip(ax.collections, expected, strict=True):
        assert (cells.get_array() == values.ravel()).all()
        centres = [path.vertices[:corners].mean(0) for path in cells.get_paths()]
        np.testing.assert_allclose(centres, som.grid_positions_[:, ::-1], atol=1e-12)


@pytest.mark.parametrize(
    "name", ["NeuralGas", "GrowingNeuralGas", "HeskesSOM", "RiemannianNeuralGas"]
)
def test_the_graph_joins_the_prototypes(ax, name):
    model, X = fitted(name)
    assert plot.prototype_graph(model, X, features=(2, 0), ax=ax) is ax
    nodes = model.prototypes_.reshape(len(model.prototypes_), -1)[:, [2, 0]]
    assert (ax.lines[0].get_xydata().reshape(-1, 3, 2)[:, :2] == nodes[model.edges_]).all()


def test_feature_names_are_not_parsed_as_math(ax, iris):
    frame = pd.DataFrame(iris, columns=["$a_^$", "b", "c", "d"])
    som = uncrease.KohonenSOM(3, 4, max_iter=2).fit(frame)
    assert plot.prototype_graph(som, frame, ax=ax).get_xlabel() == r"\$a_^\$"
    assert len(ax.lines[0].get_xydata()) == 3 * (3 * 3 + 2 * 4)  # no diagonals
    with pytest.raises(ValueError, match="feature='e' is neither"):
        plot.component_plane(som, "e", ax=ax)


def test_without_an_axes_one_is_made():
    with pytest.raises(NotFittedError):
        plot.loss_curve(uncrease.NeuralGas())
    made = plot.loss_curve(fitted("NeuralGas")[0])
    assert made.get_ylabel() == "loss"
    pyplot.close(made.figure)


def key_of(ax):
    legend = ax.get_legend()
    pairs = zip(legend.get_texts(), legend.legend_handles, strict=True)
    return {text.get_text(): to_hex(patch.get_facecolor()) for text, patch in pairs}


def fills(collection):
    return list(map(to_hex, collection.get_facecolors()))


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_each_label_has_its_colour_in_the_legend_and_missing_values_are_grey(ax, gap):
    labels = ["b", "_a", gap, "$c$"] * 10
    plot.embedding(fitted("LandmarkIsomap")[0], color=labels, landmarks=False, ax=ax)
    key = key_of(ax)
    assert fills(ax.collections[0]) == [key[name] for name in ["b", "_a", "missing", r"\$c\$"]] * 10
    assert (len(set(key.values())), key["missing"]) == (4, "#bbbbbb")


def test_many_rows_become_an_image_in_which_no_class_hides_another(ax):
    model = copy.copy(fitted("NeighborEmbedding")[0])
    model.embedding_ = np.tile(np.random.default_rng(0).random((20_000, 2)), (2, 1))
    plot.embedding(model, color=np.repeat(["a", "b"], 20_000), ax=ax)
    pixels = np.asarray(ax.images[0].get_array())
    mixed = to_rgba_array(list(key_of(ax).values())).mean(0)[:3]
    assert np.abs(pixels[pixels[..., 3] > 0, :3] - mixed).max() < 1e-9


def test_a_dendrogram_has_all_rows_and_a_colour_for_each_cluster(ax):
    som, X = fitted("KohonenSOM")
    plot.dendrogram(som, X, 3, linkage="ward", n_leaves=5, ax=ax)
    counts = [int(label.get_text()) for label in ax.get_xticklabels()]
    assert (len(counts), sum(counts), len(key_of(ax))) == (5, len(X), 3)
    assert set(map(to_hex, ax.collections[0].get_colors())) > set(key_of(ax).values())


def test_numbers_get_a_bar_and_no_row_is_left_out(ax):
    plot.embedding(fitted("LandmarkIsomap")[0], color=np.r_[np.nan, 1:40], landmarks=False, ax=ax)
    assert ax.collections[0].get_offsets().count() == 80
    assert fills(ax.collections[0])[0] == key_of(ax)["missing"]
    bar = ax.figure.axes[1]
    assert (1, 39) in (bar.get_xlim(), bar.get_ylim())


def test_classes_beyond_the_colours_share_one_on_a_map(ax):
    som = uncrease.KohonenSOM(5, 8, max_iter=1).fit(np.eye(40))
    plot.units(som, list(map(str, range(40))), ax=ax)
    assert len(set(key_of(ax).values())) == 25
    assert fills(ax.collections[0]).count(key_of(ax)["16 more"]) == 16


@pytest.mark.parametrize(("name", "sides"), [("KohonenSOM", 3), ("HeskesSOM", 5)])
def test_borders_run_along_the_sides_that_two_groups_share(ax, name, sides):
    rows = np.repeat(["top", "bottom"], 3)
    plot.units(fitted(name)[0], rows, borders=rows, ax=ax)
    cells, lines = ax.collections
    assert fills(cells) == [key_of(ax)[row] for row in rows]
    assert len(lines.get_segments()) == sides
    ends, paths = np.vstack(lines.get_segments()), cells.get_paths()
    for group in (paths[:3], paths[3:]):
        corners = np.vstack([path.vertices for path in group])
        assert abs(ends[:, None] - corners).sum(2).min(1).max() < 1e-9


def test_a_pie_has_the_area_of_its_rows(ax):
    som, X = fitted("HeskesSOM")
    y = np.arange(40) % 3
    plot.hits(som, X, color=y, ax=ax)
    areas = dict.fromkeys(key_of(ax).values(), 0)
    for path, colour in zip(ax.collections[1].get_paths(), fills(ax.collections[1]), strict=True):
        u, v = path.vertices.T
        areas[colour] += abs(u[:-1] @ v[1:] - u[1:] @ v[:-1])
    shares = np.array(list(areas.values())) / sum(areas.values())
    np.testing.assert_allclose(shares, np.bincount(y) / 40, rtol=0.01)


def test_planes_and_profiles_show_every_feature(ax):
    som, _ = fitted("KohonenSOM")
    figure = plot.component_planes(som, figure=Figure())
    for axes, values in zip(figure.axes, som.prototypes_.T, strict=True):
        assert (axes.collections[0].get_array() == values).all()
    plot.profiles(som, ax=ax)
    assert fills(ax.collections[1]) == fills(ax.collections[2]) * 6
    radii = [np.hypot(*(p.vertices[1] - p.vertices[0])) for p in ax.collections[1].get_paths()]
    assert (np.reshape(radii, (6, 3)).argsort(0) == som.prototypes_.argsort(0)).all()


def test_the_graph_colours_its_clusters(ax):
    gas, X = fitted("NeuralGas")
    plot.prototype_graph(gas, X, clusters=[0, 1, 1, 0], ax=ax)
    assert fills(ax.collections[-1]) == [key_of(ax)[name] for name in "0110"]
    with pytest.raises(ValueError, match="clusters has 2 values, but needs 4"):
        plot.prototype_graph(gas, clusters=[0, 1], ax=ax)


def test_a_tables_level_has_one_colour_and_a_heavy_tail_a_compressed_scale():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"income": rng.lognormal(5, 2, 400), "kind": ["a"] * 2 + ["b", "c"] * 199})
    table, legends = uncrease.TableMap(2, 6).fit(frame), []
    left, middle, right = Figure().subplots(1, 3)
    for axes in (
        plot.hits(table, frame, color=frame["kind"], ax=left),
        plot.component_plane(table, "kind", ax=middle),
    ):
        entries = zip(axes.get_legend().get_texts(), axes.get_legend().get_patches(), strict=True)
        legends.append({text.get_text(): patch.get_facecolor() for text, patch in entries})
    assert "a" not in set(table.units()["kind"])
    assert legends[0] == legends[1]
    [tiles] = plot.component_plane(table, "income", ax=right).collections
    assert np.median(tiles.norm(tiles.get_array()).data) > 0.25


def test_a_letter_that_the_font_lacks_is_written_in_another(ax):
    som, _ = fitted("KohonenSOM")
    plot.units(som, ["\N{CIRCLED LATIN CAPITAL LETTER A}", "b"] * 3, ax=ax)
    assert sorted(len(text.get_fontfamily()) for text in ax.get_legend().get_texts()) == [1, 2]


def test_many_long_labels_are_written_on_the_picture_and_leave_it_its_room():
    rng, codes = np.random.default_rng(0), np.arange(1540) % 77
    rows = 30 * np.column_stack(np.divmod(codes, 9)) + rng.normal(size=(1540, 2))
    names = np.array([f"question about the topic {code}" for code in codes])
    figure = Figure(figsize=(8, 6), layout="compressed")
    ax = plot.embedding(uncrease.LandmarkIsomap().fit(rows), color=names, ax=figure.subplots())
    figure.draw_without_rendering()
    assert ax.bbox.width > 0.8 * figure.bbox.width
    assert 2 * len(ax.texts) > 77
    assert {text.get_text() for text in ax.texts} <= set(names)
    boxes = [mpl.text.Text.get_window_extent(text).shrunk(0.9, 0.8) for text in ax.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)
    assert ax.collections[0].get_facecolors()[:, :3].max(1).min() > 0.2  # none is black


def test_each_of_eighteen_markers_is_named_on_the_wheel_of_the_profiles(ax):
    frame = pd.DataFrame(np.random.default_rng(0).random((200, 18))).add_prefix("CD")
    plot.profiles(uncrease.KohonenSOM(3, 3).fit(frame), ax=ax)
    assert [text.get_text() for text in ax.texts] == list(frame)


def test_a_profit_changes_colour_at_zero_and_long_names_are_told_apart():
    rng, start = (
        np.random.default_rng(0),
        "How satisfied were you, all things considered, with our ",
    )
    frame = pd.DataFrame(
        {start + "profit?": rng.normal(3, 9, 300), start + "staff?": rng.random(300)}
    )
    figure = plot.component_planes(uncrease.TableMap(4, 4).fit(frame), figure=Figure())
    assert [own.get_title().split("…")[1] for own in figure.axes] == ["profit?", "staff?"]
    assert figure.axes[0].collections[0].norm(0) == pytest.approx(0.5)


@pytest.mark.parametrize("kind", ["TableMap", "GraphClustering", "KohonenSOM"])
def test_the_heat_map_has_the_means_of_pandas(ax, kind):
    rng, groups = np.random.default_rng(0), np.repeat([0, 1, 2], [150, 100, 50])
    frame = pd.DataFrame(20 * np.eye(4)[groups] + rng.uniform(0, 3, (300, 4)), columns=[*"abcd"])
    model = getattr(uncrease, kind)(**{"compress": False} if kind == "TableMap" else {}).fit(frame)
    plot.heatmap(model, frame, n_lines=3, ax=ax)
    assert [text.get_text() for text in ax.get_yticklabels()] == [*"abc"]
    means = frame.groupby(groups).mean()[[*"abc"]]
    assert [text.get_text() for text in ax.texts] == [
        f"{v:.3g}" for v in means.T.to_numpy().ravel()
    ]
    expected = (means - frame.mean()[:3]) / frame.std(ddof=0)[:3]
    np.testing.assert_allclose(ax.images[0].get_array(), expected.T, atol=1e-9)


def test_written_names_keep_shared_axes_and_the_title():
    model, _ = fitted("NeighborEmbedding")
    ax = Figure().subplots(1, 2, sharex=True, sharey=True)[0]
    ax.set_title("mine", loc="left")
    plot.embedding(model, color=[f"class {at}" for at in range(40)], ax=ax)
    ax.figure.draw_without_rendering()
    assert ax.get_title("left").startswith("mine")


def test_a_heat_map_orders_given_clusters_and_skips_rows_without_one(ax):
    model, X = fitted("NeighborEmbedding")
    clusters = np.array([10] * 15 + [2] * 15 + [None, np.nan] * 5, object)
    plot.heatmap(model, X, clusters=clusters, ax=ax)
    assert [text.get_text().split()[0] for text in ax.get_xticklabels()] == ["2", "10"]
    with pytest.raises(TypeError, match="has no clusters"):
        plot.heatmap(model, X, ax=ax)
    with pytest.raises(NotFittedError):
        plot.dendrogram(uncrease.GraphClustering(), ax=ax)

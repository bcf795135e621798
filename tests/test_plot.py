import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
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


def test_names_stay_text(ax, iris):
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

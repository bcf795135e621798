"""What is built on find_shape: its plot, its command, and the automatic charts."""

import numpy as np
import pandas as pd
import pytest
from figures import FIGURES, figure
from matplotlib.figure import Figure

from helpers import agreement, assert_same_bytes
from uncrease import HeskesSOM, KohonenSOM, find_shape, load, plot, race_seeds
from uncrease.cli.main import main

pytestmark = pytest.mark.native


@pytest.mark.slow
@pytest.mark.parametrize("name", [*FIGURES, "none"])
def test_the_plot_shows_the_evidence(name):
    found = find_shape(np.eye(4) if name == "none" else figure(name, 700)[0])
    drawn = plot.shape(found, figure=Figure(figsize=(12, 4), layout="constrained"))
    drawn.draw_without_rendering()
    _, variances, loops = drawn.axes[:3]
    assert drawn.get_suptitle().split() == str(found).split()
    for line, shares in zip(variances.lines, found.evidence.variances, strict=False):
        assert (line.get_ydata() == shares).all()
    for bar, (birth, death) in zip(loops.patches, found.evidence.bars, strict=False):
        assert bar.get_x() + bar.get_width() == pytest.approx(death / birth)


def test_the_plot_takes_only_a_shape():
    with pytest.raises(TypeError, match="result of find_shape"):
        plot.shape(np.eye(3))


@pytest.mark.parametrize(
    ("name", "chart"),
    [("curve", ("flat", 1)), ("tube", ("periodic", 2)), ("clusters", ("flat", 2))],
)
def test_the_automatic_seed_uses_the_chart_of_the_shape(name, chart):
    X = figure(name)[0]
    assert find_shape(X).chart == chart
    assert_same_bytes(race_seeds(X, "auto").coords, race_seeds(X, *chart).coords)


@pytest.mark.parametrize("model", [KohonenSOM, HeskesSOM])
@pytest.mark.parametrize(
    ("name", "topology"), [("sheet", "plane"), ("tube", "cylinder"), ("torus", "torus")]
)
def test_the_automatic_map_is_the_one_that_a_user_would_ask_for(model, name, topology):
    X = figure(name)[0]
    som = model(topology="auto", max_iter=3).fit(X)
    assert som.topology_ == topology
    assert_same_bytes(som.prototypes_, model(topology=topology, max_iter=3).fit(X).prototypes_)


def test_a_ring_gets_a_cylinder_that_can_be_saved_and_trained_on(tmp_path):
    X, u, _, _ = figure("ring")
    KohonenSOM(topology="auto").fit(X).save(tmp_path / "map.npz")
    som = load(tmp_path / "map.npz").partial_fit(X)
    assert (som.topology, som.topology_) == ("auto", "cylinder")
    assert agreement(som.grid_positions_[som.predict(X), 1] / som.grid_shape_[1], u) > 0.95


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(name, options):
        X = figure(name, 500)[0]
        pd.DataFrame(X).add_prefix("x").rename_axis("id").to_csv("in.csv")
        return X, main(["shape", "in.csv", *options.split()])

    return command


def test_the_command_prints_the_shape_and_writes_the_coordinates(run, capsys, tmp_path):
    X, status = run("ring", "--root 4 -o out.csv --plot out.png")
    found, table = find_shape(X, root=3), pd.read_csv("out.csv", engine="pyarrow")
    assert status == 0
    assert str(found) in capsys.readouterr().out
    assert list(table) == ["id", "angle_0", "position", "branch"]
    assert (table["angle_0"] == found.angles[:, 0]).all()
    assert (table["position"] == found.position).all()
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [("-o out.csv", "gives no angle or position"), ("--root 0", "from 1 to 500")],
)
def test_the_command_says_what_it_cannot_do(run, capsys, tmp_path, options, message):
    assert run("clusters", options)[1] == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()

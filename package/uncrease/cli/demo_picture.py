"""The demo's picture of a noisy roll, beside its Isomap without and with the graph repair."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from uncrease._io.atomic import replacing
from uncrease_ref import Floats


def draw(path: Path, X: Floats, sheet: Floats, textbook: Floats, repaired: Floats) -> None:
    """The rows of X that follow those of `sheet` are outliers."""
    figure = Figure(figsize=(10, 3.5), layout="constrained")
    cells = figure.add_gridspec(1, 3, width_ratios=[1, 1, 1.7])
    ax: Any = figure.add_subplot(cells[0], projection="3d")
    ax.view_init(elev=9, azim=-80)
    ax.set_box_aspect((1, 1, 1), zoom=1.45)
    flat = [figure.add_subplot(cells[at], aspect="equal", adjustable="datalim") for at in (1, 2)]
    panels = {
        "A noisy roll": (ax, X),
        "LandmarkIsomap(repair=False)": (flat[0], textbook),
        "LandmarkIsomap()": (flat[1], repaired),
    }
    for title, (ax, rows) in panels.items():
        roll = ax.scatter(*rows[: len(sheet)].T, c=sheet[:, 0], s=5, linewidths=0, alpha=1)
        strays = ax.scatter(
            *rows[len(sheet) :].T, c="crimson", s=10, marker="x", linewidths=0.7, alpha=1
        )
        ax.set_title(title, family="monospace" if "(" in title else None, size=11)
        ax.set_axis_off()
    bar = figure.colorbar(roll, ax=ax, location="bottom", shrink=0.5, ticks=[])
    bar.set_label("place along the roll")
    ax.legend([strays], ["outliers"], loc="lower right", frameon=False)
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=110)

"""The evidence for a shape: the rows with their skeleton, the variances, and the loops."""

import textwrap
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from uncrease._shape import Shape
from uncrease.plot._fonts import legible
from uncrease.plot._keys import Key, add_key, as_values, class_key, key_for, name_of, number_key
from uncrease.plot._points import draw_dots

SHAPE_SIZE = 12, 4.4  # inches
MOST_BARS = 8
ACCENT = "#c0392b"


def coordinate_key(found: Shape) -> tuple[Key | None, str | None]:
    """Colour the rows by the coordinate that says most about this shape."""
    if found.branches is not None and found.branches.any():
        return class_key(found.branches), "branch"
    if found.position is not None:
        return number_key(found.position), "position"
    if found.n_loops:
        return number_key(found.angles[:, 0], "hsv"), "angle, in turns"
    return None, None


def draw_skeleton(ax: Axes, found: Shape, color: Any) -> None:
    view, centres = found.evidence.view, found.evidence.centres
    key, title = coordinate_key(found)
    if color is not None:
        key, title = key_for(as_values("color", color, len(view))), name_of(color)
    draw_dots(ax, view, key.colours if key else "0.7")
    segments = list(centres[found.evidence.links])
    opacity = min(0.8, 60 / max(len(segments), 1))
    ax.add_collection(LineCollection(segments, colors="k", linewidths=0.6, alpha=opacity))
    ax.scatter(centres[:, 0], centres[:, 1], s=7, c="k", linewidths=0)
    if key:
        add_key(ax, key, title)
    ax.set(title="The rows and their skeleton", xticks=[], yticks=[])
    ax.set(xlabel="first principal axis", ylabel="second principal axis")
    ax.set_aspect("equal", adjustable="datalim")


def draw_variances(ax: Axes, found: Shape) -> None:
    sizes, variances = found.evidence.ball_sizes, found.evidence.variances
    axes = np.arange(variances.shape[1]) + 1
    shades = colormaps["Blues"](np.linspace(1, 0.4, len(sizes))[::-1])
    for size, own, shade in zip(sizes, variances, shades, strict=True):
        ax.plot(axes, own, "o-", color=shade, markersize=4, label=f"balls of {size:,.0f} rows")
    if found.dimension and not found.evidence.n_clusters:
        label = f"the gap after axis {found.dimension}"
        ax.axvline(found.dimension + 0.5, color=ACCENT, linestyle="--", label=label)
    if len(sizes):
        ax.legend(frameon=False, fontsize="small")
    else:
        ax.text(0.5, 0.5, "too few rows", ha="center", transform=ax.transAxes)
    ax.set(title="Dimension: where the variance drops", xlim=(0.5, len(axes) + 0.5))
    ax.set(xlabel="principal axis", ylabel="variance, as a share of the first", ylim=(-0.03, 1.05))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))


def draw_loops(ax: Axes, found: Shape) -> None:
    births, deaths = found.evidence.bars[: max(MOST_BARS, found.n_loops + 1)].T
    ratios, places = deaths / births, np.arange(len(births)) + 1
    colours = [ACCENT if place <= found.n_loops else "0.7" for place in places]
    ax.barh(places, ratios - 1, 0.7, left=1, color=colours)
    if (least := found.evidence.loop_threshold) > 1:  # a ring of clusters is judged otherwise
        ax.axvline(least, color="0.2", linestyle="--", label="chance stays below this")
        ax.legend(frameon=False, fontsize="small", loc="lower right")
    ax.set(title="Loops: how long each lasts", yticks=places, ylabel="candidate loop")
    ax.set(xlabel="filling scale ÷ closing scale")
    ax.set(xlim=(1, 1.05 * max(ratios.max(initial=0), 4)))
    ax.set_ylim(max(MOST_BARS, len(places)) + 1.2, 0.4)


@legible
def shape(found: Shape, *, color: ArrayLike | None = None, figure: Figure | None = None) -> Figure:
    """Draw the evidence for a shape, so that you can judge it yourself.

    The first panel shows the rows on their two principal axes, under the skeleton that was
    measured. The second shows the principal variances of neighbourhoods, which drop after as many
    axes as the data has dimensions. The third shows the candidate loops, with those that count in
    red.

    Parameters
    ----------
    found : Shape
        The result of :func:`~uncrease.find_shape`.
    color : array-like of shape (n,), optional
        A number or a label for each row. By default the rows are coloured by their branch, their
        position or their angle.
    figure : matplotlib.figure.Figure, optional
        The figure to draw on. By default, a new one is created.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> from uncrease import find_shape, plot
    >>> figure = plot.shape(find_shape(make_swiss_roll(1000, random_state=0)[0]))
    """
    if not isinstance(found, Shape):
        raise TypeError(f"plot.shape draws the result of find_shape, not a {type(found).__name__}")
    if figure is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=SHAPE_SIZE, layout="constrained")
    rows, variances, loops = figure.subplots(1, 3, width_ratios=(1.15, 1, 1))
    draw_skeleton(rows, found, color)
    draw_variances(variances, found)
    draw_loops(loops, found)
    for ax in (variances, loops):
        ax.spines[["top", "right"]].set_visible(False)
    width = int(11 * figure.get_figwidth())
    figure.suptitle(textwrap.fill(str(found), width), x=0.01, ha="left", fontsize="large")
    return figure

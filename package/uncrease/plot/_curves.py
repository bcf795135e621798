"""Line plots of the residual variance and the training loss."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from uncrease.plot._fonts import legible
from uncrease.plot._models import axes_for, map_of


@legible
def residual_variance(model: Any, *, ax: Axes | None = None) -> Axes:
    """Plot the residual variance of an Isomap against the number of dimensions.

    The elbow of the curve estimates the intrinsic dimension of the data.

    Parameters
    ----------
    model : LandmarkIsomap
        A fitted model.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. By default, a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes that was drawn on.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> from uncrease import LandmarkIsomap, plot
    >>> X, turn = make_swiss_roll(1000, random_state=0)
    >>> ax = plot.residual_variance(LandmarkIsomap(3).fit(X))
    """
    ax, residuals = axes_for(model, ax), model.residual_variance_
    ax.plot(np.arange(len(residuals)) + 1, residuals, "o-", clip_on=False)
    ax.set(xlabel="dimensions", ylabel="residual variance", ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


@legible
def loss_curve(model: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the loss by epoch, on a log scale if it spans more than a factor of ten.

    Parameters
    ----------
    model : estimator
        A fitted Neural Gas, self-organising map or classifier.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. By default, a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes that was drawn on.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from uncrease import KohonenSOM, plot
    >>> X, y = load_iris(as_frame=True, return_X_y=True)
    >>> som = KohonenSOM().fit(X)
    >>> ax = plot.loss_curve(som)
    """
    ax, losses = axes_for(model, ax), map_of(model).loss_history_
    ax.plot(losses, marker="." if len(losses) < 30 else "")
    wide = 0 < 10 * losses.min() < losses.max()
    ax.set(xlabel="epoch", ylabel="loss", yscale="log" if wide else "linear")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax

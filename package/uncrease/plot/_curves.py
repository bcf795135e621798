"""Figures of merit as curves."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from uncrease.plot._models import axes_for, map_of


def residual_variance(model: Any, *, ax: Axes | None = None) -> Axes:
    """Draw an Isomap's residual variance by dimension. Its elbow is the data's own dimension."""
    ax, residuals = axes_for(model, ax), model.residual_variance_
    ax.plot(np.arange(len(residuals)) + 1, residuals, "o-", clip_on=False)
    ax.set(xlabel="dimensions", ylabel="residual variance", ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def loss_curve(model: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the loss by epoch, on a log scale if it spans more than a factor of ten."""
    ax, losses = axes_for(model, ax), map_of(model).loss_history_
    ax.plot(losses, marker="." if len(losses) < 30 else "")
    wide = 0 < 10 * losses.min() < losses.max()
    ax.set(xlabel="epoch", ylabel="loss", yscale="log" if wide else "linear")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax

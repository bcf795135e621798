"""Where a group of points gets its name, and which colour tells it from its neighbours."""

import numpy as np

from uncrease_ref import Floats, Indices

CELLS = 24  # along each side of the picture; a name is about as wide as two
MOST_SPREAD = 400  # More groups take the colours in turn, since each is then seen among few others.


def anchors_of(points: Floats, groups: Indices, count: int) -> Floats:
    """Give the middle of each group's densest part. Its mean could lie between two of its parts.

    Rows in the group -1 are left out, and an empty group gets the origin.
    """
    low, side = points.min(0), np.ptp(points, axis=0).max() or 1.0
    points, groups = points[groups >= 0], groups[groups >= 0]
    anchors, near = np.zeros((count, 2)), np.ones(len(groups), np.bool_)
    x, y = ((points - low) / side * (CELLS - 1)).astype(np.int64).T
    counts = np.bincount((groups * CELLS + x) * CELLS + y, minlength=count * CELLS**2)
    for own, fullest in zip(
        (x, y), np.divmod(counts.reshape(count, -1).argmax(1), CELLS), strict=True
    ):
        near &= np.abs(own - fullest[groups]) <= 2
    sizes = np.maximum(np.bincount(groups[near], minlength=count), 1)
    for axis in (0, 1):
        anchors[:, axis] = np.bincount(groups[near], points[near, axis], count) / sizes
    return anchors


def spread_colours(anchors: Floats, palette: list[str]) -> list[str]:
    """Give each group in turn the colour whose nearest use is farthest away."""
    chosen = np.arange(len(anchors)) % len(palette)
    for at in range(len(palette), len(anchors) if len(anchors) <= MOST_SPREAD else 0):
        nearest = np.full(len(palette), np.inf)
        np.minimum.at(nearest, chosen[:at], np.square(anchors[:at] - anchors[at]).sum(1))
        chosen[at] = nearest.argmax()
    return [palette[at] for at in chosen]

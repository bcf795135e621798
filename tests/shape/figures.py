"""Figures whose shape is known, turned into 12 columns and blurred."""

import numpy as np
from numpy import cos, sin

FIGURES = {
    "curve": (1, 0, lambda u, v, h: [cos(0.7 * u), sin(0.7 * u), u / 4]),
    "tree": (1, 0, lambda u, v, h: 2 * h * np.eye(4)[(v * 2 / np.pi).astype(int)].T),
    "ring": (1, 1, lambda u, v, h: [cos(u), 0.6 * sin(u)]),
    "loops": (1, 2, lambda u, v, h: [cos(u) + np.sign(h - 0.5), sin(u)]),
    "sheet": (2, 0, lambda u, v, h: [cos(u / 2), sin(u / 2), 2 * h]),
    "tube": (2, 1, lambda u, v, h: [cos(u), sin(u), 3 * h]),
    "sphere": (2, 0, lambda u, v, h: [*(2 * np.sqrt(h - h * h) * [cos(u), sin(u)]), 2 * h - 1]),
    "torus": (2, 2, lambda u, v, h: [cos(u), sin(u), cos(v), sin(v)]),
    "solid": (3, 0, lambda u, v, h: [u / 3, v / 3, 2 * h]),
    "clusters": (0, 0, lambda u, v, h: 2 * np.eye(5)[(5 * h).astype(int)].T),
}


def figure(name, n=1500, seed=0, noise=0.04):
    """Return the rows, their two angles, and their height in [0, 1]."""
    rng = np.random.default_rng(seed)
    (u, v), h = 2 * np.pi * rng.random((2, n)), rng.random(n)
    flat = np.column_stack(list(FIGURES[name][2](u, v, h)))
    turned = flat @ np.linalg.qr(rng.normal(size=(12, flat.shape[1])))[0].T
    return turned + noise * rng.normal(size=turned.shape), u, v, h

"""Plots of fitted models. Most functions draw on `ax`, or on a new Axes, and return it."""

from uncrease._io.extras import with_extra as _with_extra

_with_extra("matplotlib", "plot")

from uncrease.plot._curves import loss_curve, residual_variance  # noqa: E402
from uncrease.plot._dendrogram import dendrogram  # noqa: E402
from uncrease.plot._glyphs import hits, profiles  # noqa: E402
from uncrease.plot._heatmap import heatmap  # noqa: E402
from uncrease.plot._points import embedding, prototype_graph  # noqa: E402
from uncrease.plot._shape import shape  # noqa: E402
from uncrease.plot._tiles import component_plane, component_planes, u_matrix, units  # noqa: E402

__all__ = [
    "component_plane",
    "component_planes",
    "dendrogram",
    "embedding",
    "heatmap",
    "hits",
    "loss_curve",
    "profiles",
    "prototype_graph",
    "residual_variance",
    "shape",
    "u_matrix",
    "units",
]

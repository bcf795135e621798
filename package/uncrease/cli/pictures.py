"""Choose and draw the ``--plot`` figure for each type of model."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from uncrease import Shape, plot
from uncrease._drawing.colours import PALETTE
from uncrease._io.atomic import replacing
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.levels import gap_spellings
from uncrease.cli.data import Data
from uncrease.plot._shape import SHAPE_SIZE


def color_values(labels: Any) -> NDArray[Any] | None:
    """Parse a label column for colouring: as classes, or as numbers if it has many values."""
    if labels is None:
        return None
    missing = gap_spellings(set(labels), Declared(), exact=False)
    words = np.array([None if word in missing else word for word in labels], object)
    with suppress(ValueError):
        return words.astype(float) if len(set(words)) > len(PALETTE) else words
    return words


def draw_model(ax: Axes, model: Any, data: Data, new: bool) -> None:
    color = color_values(data.labels)
    if hasattr(model, "embedding_"):
        plot.embedding(model, color=color, landmarks=color is None, ax=ax)
    elif hasattr(model, "cut"):
        plot.dendrogram(model, ax=ax)
    elif hasattr(model, "classes_"):
        plot.loss_curve(model, ax=ax)
    elif hasattr(model, "unit_clusters_"):
        plot.hits(model, data.features, color=color, borders=model.unit_clusters_, ax=ax)
    elif not hasattr(model, "u_matrix"):
        plot.prototype_graph(model, data.features, color=color, ax=ax)
    elif new or color is not None:
        plot.hits(model, data.features, color=color, ax=ax)
    else:
        plot.u_matrix(model, ax=ax)


def draw(path: Path, model: Any, data: Data, new: bool) -> None:
    if isinstance(model, Shape):
        figure = Figure(figsize=SHAPE_SIZE, layout="constrained")
        plot.shape(model, color=color_values(data.labels), figure=figure)
    else:
        figure = Figure(figsize=(8, 6), layout="compressed")
        draw_model(figure.subplots(), model, data, new)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150, bbox_inches="tight")

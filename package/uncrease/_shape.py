"""The result of find_shape, and the sentences that describe it."""

from os import PathLike
from pathlib import Path

import numpy as np

import uncrease_ref as ref
from uncrease._estimators.state import check_shape, check_type
from uncrease._io.archive import Saved, write_model
from uncrease_ref import CLEAR_GAP, Floats, Indices

PHRASES = {
    "none": "has no clear shape",
    "clusters": "falls into {clusters} clusters",
    "curve": "lies along a curve",
    "tree": "lies along a tree with {branches} branches",
    "ring": "lies along a ring",
    "loops": "has {loops} loops",
    "sheet": "lies on a sheet",
    "tube": "lies on a tube, or on a sheet with a hole",
    "sphere": "lies on a closed surface, like a sphere",
    "torus": "lies on a torus",
    "solid": "fills a solid of {dimension} dimensions",
}


def check_found(found: ref.Shape) -> None:
    """Check a record that may come from a file."""
    check_type("the shape", found, ref.Shape)
    rows, evidence = len(found.angles), found.evidence
    ref.check_range("dimension", found.dimension, 0, len(evidence.gaps))
    check_shape("angles", found.angles, rows, None)
    for name in ("position", "branches"):
        check_shape(name, getattr(found, name), rows if len(found.position) else 0)
    check_shape("variances", evidence.variances, len(evidence.ball_sizes), len(evidence.gaps) + 1)
    check_shape("bars", evidence.bars, max(len(evidence.bars), found.angles.shape[1]), 2)
    check_shape("view", evidence.view, rows, 2)
    check_shape("centres", evidence.centres, None, 2)
    check_shape("links", evidence.links, None, 2, below=len(evidence.centres))
    if found.name not in PHRASES:
        raise ValueError(f"there is no shape {found.name!r}")


class Shape:
    """What :func:`find_shape` returns. ``print(shape)`` describes it, with its evidence.

    Parameters
    ----------
    found : named tuple
        The backend's result. Shapes are made by :func:`find_shape` and :func:`load`.

    Attributes
    ----------
    name : str
        "curve", "tree", "ring", "loops", "sheet", "tube", "sphere", "torus", "solid", "clusters"
        or "none".
    dimension : int
        From 1 to 11, or 0 for "clusters" and "none".
    local_dimension : float
        Levina and Bickel's estimate from the nearest neighbours. It counts the noise too.
    n_loops : int
        The number of independent loops.
    angles : ndarray of shape (n, n_loops)
        Each row's phase around each loop, in [0, 1). Its zero and its direction are arbitrary.
    position : ndarray of shape (n,) or None
        Each row's distance along the data from the root, from 0 to 1. This is its pseudotime. It is
        None if there is neither a root, nor a curve or a tree.
    branches : ndarray of shape (n,) or None
        Each row's branch. A branch runs between two forks or ends, and they are numbered outwards
        from the root. It is None when `position` is.
    evidence : named tuple
        The measurements that :func:`uncrease.plot.shape` draws.

    Examples
    --------
    >>> from uncrease import find_shape
    >>> turn = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    >>> find_shape(np.column_stack([np.cos(turn), np.sin(turn)]))
    Shape(name='ring', dimension=1, n_loops=1)
    """

    def __init__(self, found: ref.Shape) -> None:
        check_found(found)
        self._found = found
        self.name, self.dimension = found.name, found.dimension
        self.local_dimension, self.evidence = found.local_dimension, found.evidence
        self.angles, self.n_loops = found.angles, int(found.angles.shape[1])
        self.position: Floats | None = found.position if len(found.position) else None
        self.branches: Indices | None = found.branches if len(found.branches) else None

    @property
    def chart(self) -> tuple[str, int]:
        """The `kind` and `dim` that suit this shape, for :func:`race_seeds`."""
        kind, dim = ref.chart_of(self._found)
        return kind, dim

    def save(self, path: str | PathLike[str]) -> None:
        """Write the shape to one ``.npz`` file, which :func:`uncrease.load` reads.

        Parameters
        ----------
        path : str or path-like
            The name is used as it is given, without an ending added.
        """
        write_model(Saved("Shape", {}, {"found": self._found}), Path(path))

    def __repr__(self) -> str:
        return f"Shape(name={self.name!r}, dimension={self.dimension}, n_loops={self.n_loops})"

    def __str__(self) -> str:
        return " ".join(
            filter(None, [self._headline(), self._about_dimension(), self._about_loops()])
        )

    def _is_arrangement(self) -> bool:
        """Tell whether the name describes how clusters lie, and not the rows within them."""
        return self.evidence.n_clusters > 0 and self.name != "clusters"

    def _headline(self) -> str:
        if self._is_arrangement():
            return f"The data falls into {self.evidence.n_clusters} clusters along a {self.name}."
        counts = {"clusters": self.evidence.n_clusters, "loops": self.n_loops}
        counts |= {"dimension": self.dimension, "branches": self._found.branches.max(initial=0) + 1}
        return f"The data {PHRASES[self.name].format(**counts)}."

    def _about_dimension(self) -> str:
        gaps = self.evidence.gaps
        if self.evidence.n_clusters:
            return ""
        if not len(self.evidence.ball_sizes) and not self.dimension:
            return "It has too few distinct rows to measure a dimension."
        if not self.dimension:
            clear = np.flatnonzero(gaps >= CLEAR_GAP)
            if len(clear):
                return (
                    f"It spans {clear[0] + 1} dimension{'s' * bool(clear[0])}, and may be one cloud"
                    " that thins out from its centre, as noise does."
                )
            return f"No dimension stands out (a gap of {gaps.max():.1f}, where {CLEAR_GAP} counts)."
        gap = gaps[self.dimension - 1]
        if gap < CLEAR_GAP:
            source = "its loops" if self.n_loops else "its shortest paths"
            return f"Its dimension of 1 rests on {source} alone (a gap of only {gap:.1f})."
        return f"Its dimension is {self.dimension} (a gap of {gap:.1f}, where {CLEAR_GAP} counts)."

    def _about_loops(self) -> str:
        least = self.evidence.loop_threshold
        ratios = self.evidence.bars[:, 1] / self.evidence.bars[:, 0]
        if self._is_arrangement() or not len(ratios):
            return ""
        if self.n_loops:
            subject = "Its loop lasts" if self.n_loops == 1 else "Its weakest loop lasts"
            return (
                f"{subject} to {ratios[self.n_loops - 1]:.1f} times the scale at which it closes,"
                f" where {least:.2f} counts."
            )
        if ratios[0] > least or self.name == "clusters":
            return ""
        return (
            f"It has no loop (the best has a ratio of {ratios[0]:.2f}, where {least:.2f} counts)."
        )

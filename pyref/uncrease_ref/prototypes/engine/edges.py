"""Edges between prototypes, as a set and as the (m, 2) table that models hold."""

from collections.abc import Iterable

import numpy as np

from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.numeric.checks import check_indices, check_range

Edge = tuple[int, int]


def edge_set(table: Indices, nodes: int) -> list[Edge]:
    """Validate the edge table of a model with `nodes` prototypes, and return its edges."""
    check_range("the columns of edges", table.shape[1], 2, 2)
    check_indices("edges", table, nodes)
    edges = [(a, b) for a, b in table.tolist()]
    if edges != sorted({(a, b) for a, b in edges if a < b}):
        raise ValueError("edges must list (lower, higher) pairs in ascending order")
    return edges


def edge_table(edges: Iterable[Edge]) -> Indices:
    return np.array(sorted(set(edges)), np.int64).reshape(-1, 2)

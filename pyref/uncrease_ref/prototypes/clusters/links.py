"""Which prototypes are neighbours, and how many rows say so."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.edges import edges_of
from uncrease_ref.graph.neighbor_graph import neighbor_graph
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import DEFAULT
from uncrease_ref.prototypes.engine.sample import Distinct
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.nearest import nearest_of

# Where rows are few or on a grid, they witness too few links. So each prototype is also linked to
# its nearest others: about as many as border on it in a plane.
NEAREST_OTHERS = 5


class Links(NamedTuple):
    """A connected graph of prototypes."""

    pairs: Indices  # (lower, higher), ascending
    witnesses: Floats  # per pair, the mass of the rows whose two nearest prototypes it is
    hits: Floats  # per prototype, the mass of the rows that it wins
    rows_won: Indices  # per prototype, copies counted once


def link_prototypes(encoded: Floats, among: SearchIndex, sample: Distinct) -> Links:
    """There are at least two frames, and `among` is their index."""
    count, nearest = len(encoded), nearest_of(encoded, sample.rows, 2).indices
    own = edges_of(neighbor_graph(among, min(NEAREST_OTHERS, count - 1), DEFAULT))
    ends = np.sort(np.vstack([nearest, np.column_stack([own.first, own.second])]))
    codes, places = np.unique(ends[:, 0] * count + ends[:, 1], return_inverse=True)
    return Links(
        pairs=np.column_stack(np.divmod(codes, count)),
        witnesses=np.bincount(places[: len(nearest)], sample.masses, len(codes)).astype(np.float64),
        hits=np.bincount(nearest[:, 0], sample.masses, count).astype(np.float64),
        rows_won=np.bincount(nearest[:, 0], minlength=count),
    )

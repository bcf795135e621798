"""Scores how typical new rows are, by comparing their neighbourhoods with the nodes' own."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.sums import ordered_sum, quotient
from uncrease_ref.search.neighbors import Neighbors

# A radius reaches this many neighbours. Fewer are noisy, and more reach out of a small cluster.
RANK = 5
LEAST_RATIO = 2.0**-100  # keeps the score finite beside nodes that all coincide


def scores(hops: Neighbors, radii: Floats) -> Floats:
    """Return minus a row's radius, over the mean radius of its nearest nodes."""
    own, usual = (
        hops.rdists[:, :RANK].max(1),
        ordered_sum(radii[hops.indices]) / hops.indices.shape[1],
    )
    return -quotient(own, np.maximum(usual, LEAST_RATIO * own), 1)

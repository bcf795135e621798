"""A given number of clusters, by joining linked groups of prototypes, cheapest first.

The cost is Ward's, the squared error that a join adds, which keeps outliers from taking clusters of
their own. It is eased where many rows lie on the border, so that a cluster may be long or bent. No
valley is crossed while another join is left.
"""

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.prototypes.clusters.links import Links
from uncrease_ref.spaces.metric import Metric

# In rows. They let a prototype without rows join its nearest, and a link without witnesses be used.
LEAST_HITS = 0.5
LEAST_WITNESSES = 0.1


def join_to(
    wanted: int, encoded: Floats, links: Links, valleys: Indices, metric: Metric
) -> Indices:
    centres, masses, pairs = encoded.copy(), links.hits + LEAST_HITS, links.pairs.copy()
    witnesses, costs = links.witnesses + LEAST_WITNESSES, np.zeros(len(pairs))
    stale, components = np.ones(len(pairs), np.bool_), Components(len(encoded))
    while components.count > wanted:
        first, second = pairs[stale].T
        ward = masses[first] * masses[second] / (masses[first] + masses[second])
        rdists = metric.pair_rdists(centres[first], centres[second])
        costs[stale] = ward * rdists / np.sqrt(np.sqrt(witnesses[stale]))
        a, b = pairs[np.lexsort((costs, valleys[pairs[:, 0]] != valleys[pairs[:, 1]]))[0]].tolist()

        components.join(a, b)
        masses[a] += masses[b]
        metric.pull(centres[a : a + 1], centres[b : b + 1], masses[b : b + 1] / masses[a])
        pairs = np.sort(np.where(pairs == b, a, pairs))
        codes, firsts, places = np.unique(
            pairs[:, 0] * len(encoded) + pairs[:, 1], return_index=True, return_inverse=True
        )
        kept = codes != a * len(encoded) + a
        witnesses = np.bincount(places, witnesses)[kept].astype(np.float64)
        pairs, costs = pairs[firsts][kept], costs[firsts][kept]
        stale = np.asarray((pairs == a).any(1))
    return components.labels()

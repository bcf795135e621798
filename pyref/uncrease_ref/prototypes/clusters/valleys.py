"""Clusters as the regions that valleys of low density part.

Prototypes are joined along their links, densest first, unless both sides are sizeable and the link
is clearly sparser than either. Sparsity is the log of the volume per row around a place.
"""

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.numeric.execution import DEFAULT
from uncrease_ref.numeric.sums import ordered_sum
from uncrease_ref.prototypes.clusters.links import Links
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.sample import Distinct, spread_sample
from uncrease_ref.search.index import MetricIndex
from uncrease_ref.spaces.rows import Rows

# log 3. A density from m rows is off by about 1 / sqrt(m), so with the 12 to 22 rows taken here a
# third of the density is four to five standard errors away: more than hundreds of links reach.
VALLEY = 1.0986122886681098
DIMENSION_ROWS = 200  # which give the dimension to within a few percent
LN2 = 0.6931471805599453


def rows_per_estimate(distinct: int) -> int:
    """Grow with the log of the rows, as the worst chance valley does; tiny tables take fewer."""
    return max(1, min(max(8, 3 * distinct.bit_length() // 2), distinct // 4))


def log_spacings(rows: Rows, rdists: Floats) -> Floats:
    """Give the log of each row's mean distance, in a measure that grows as a radius."""
    rooted = rows.metric.squared or rows.metric.euclidean_rdists
    spacings = np.sqrt(rdists) if rooted else rdists
    return portable_log(np.maximum(ordered_sum(spacings) / rdists.shape[1], 2.0**-600))


def dimension_of(rows: Rows, index: MetricIndex, m: int) -> float:
    """Measure how much farther twice as many neighbours reach: by 2^(1 / dimension)."""
    some = spread_sample(Population(rows), DIMENSION_ROWS)
    rdists = index.nearest_to_rows(some, min(2 * m + 1, rows.size), DEFAULT).rdists
    growth = log_spacings(rows, rdists[:, -1:]) - log_spacings(rows, rdists[:, m, None])
    return max(1.0, LN2 / max(float(ordered_sum(growth)) / some.size, 2.0**-6))


def sparsities(encoded: Floats, pairs: Indices, sample: Distinct, m: int) -> Floats:
    """Give the sparsity at each prototype, and then halfway along each link."""
    rows = sample.rows
    index, metric = MetricIndex(rows, rows.boundary.space), rows.metric
    dimension = dimension_of(rows, index, m)
    ends, parts = np.vstack([np.arange(len(encoded)).repeat(2).reshape(-1, 2), pairs]), []
    for block in row_blocks(len(ends), encoded.shape[1]):
        first, second = encoded[ends[block, 0]], encoded[ends[block, 1]]
        places = rows.boundary.decode(metric.exps(first, metric.logs(first, second) * 0.5))
        found = index.nearest_to("prototypes", places, m, DEFAULT)
        masses = ordered_sum(sample.masses[found.indices])
        parts.append(dimension * log_spacings(rows, found.rdists) - portable_log(masses))
    return np.concatenate(parts)


def valley_clusters(encoded: Floats, links: Links, sample: Distinct) -> Indices:
    count, m = len(encoded), rows_per_estimate(sample.rows.size)
    if sample.rows.size < 2:
        return np.zeros(count, np.int64)
    own, halfway = np.split(sparsities(encoded, links.pairs, sample, m), [count])
    saddles = np.maximum(halfway, own[links.pairs].max(1))
    components, members = Components(count), [[k] for k in range(count)]
    hits, rows_won = links.hits.tolist(), links.rows_won.tolist()

    def usual_sparsity(root: int) -> float:
        """Give the median over a side's rows."""
        order = sorted(members[root], key=lambda k: (own[k], k))
        masses = links.hits[order].cumsum()
        return float(own[order[np.searchsorted(masses, masses[-1] / 2)]])

    for link in np.argsort(saddles, kind="stable").tolist():
        a, b = sorted(map(components.root, links.pairs[link].tolist()))
        sizeable = a != b and min(hits[a], hits[b]) >= 2 * m and min(rows_won[a], rows_won[b]) >= m
        if sizeable and saddles[link] >= max(usual_sparsity(a), usual_sparsity(b)) + VALLEY:
            continue
        if components.join(a, b):
            members[a] += members[b]
            hits[a] += hits[b]
            rows_won[a] += rows_won[b]
    return components.labels()

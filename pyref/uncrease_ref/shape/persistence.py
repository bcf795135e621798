"""The loops of a Rips filtration, by persistent cohomology (de Silva et al., 2011).

Pairs are joined in the order of their distance, and each triangle is filled as soon as it is
complete. A cocycle gives every edge an integer, such that their sum round each triangle is 0.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.search.precomputed_index import check_distance_matrix

PRIME = 47  # large enough that a cocycle's values can be read as ordinary integers
MOST_POINTS = 256  # each cocycle takes memory for all pairs


class Loop(NamedTuple):
    birth: float
    death: float
    cocycle: Indices  # antisymmetric, and valid on the pairs that are nearer than the death


def find_loops(distances: Floats, execution: Execution) -> list[Loop]:
    """Give the loops by falling ratio of death to birth. Infinite distances are never joined."""
    execution.report("loops", 0)
    n = len(distances)
    first, second = np.nonzero(np.triu(distances < np.inf, 1))
    components, joined = Components(n), np.zeros((n, n), np.bool_)
    births, alive, loops = list[float](), np.zeros((0, n, n), np.int64), list[Loop]()
    for pair in np.argsort(distances[first, second], kind="stable").tolist():
        a, b = int(first[pair]), int(second[pair])
        distance, corners = float(distances[a, b]), np.flatnonzero(joined[a] & joined[b])
        joined[a, b] = joined[b, a] = True
        if len(corners) == 0:
            if not components.join(a, b):
                births.append(distance)
                alive = np.concatenate([alive, np.zeros((1, n, n), np.int64)])
                alive[-1, a, b], alive[-1, b, a] = 1, PRIME - 1
            continue
        alive[:, a, b] = (alive[:, a, corners[0]] + alive[:, corners[0], b]) % PRIME
        alive[:, b, a] = -alive[:, a, b] % PRIME
        while (
            sums := (alive[:, a, corners] + alive[:, corners, b] + alive[:, b, [a]]) % PRIME
        ).any():
            # This triangle ends the youngest loop that runs round it, and the others are mended.
            around = sums[:, sums.any(0).argmax()]
            *older, youngest = np.flatnonzero(around).tolist()
            cocycle, birth = alive[youngest], births.pop(youngest)
            for other in older:
                factor = around[other] * pow(int(around[youngest]), -1, PRIME)
                alive[other] = (alive[other] - factor * cocycle) % PRIME
            if 0 < birth < distance:
                loops.append(Loop(birth, distance, (cocycle + PRIME // 2) % PRIME - PRIME // 2))
            alive = np.delete(alive, youngest, 0)
    return sorted(loops, key=lambda loop: -(loop.death / loop.birth))


def bars_of(loops: list[Loop]) -> Floats:
    return np.array([loop[:2] for loop in loops], np.float64).reshape(-1, 2)


def persistent_loops(distances: Floats, execution: Execution = DEFAULT) -> Floats:
    """Return the birth and death of each loop that is born after 0, by falling ratio."""
    check_distance_matrix("distances", distances)
    check_range("len(distances)", len(distances), 0, MOST_POINTS)
    return bars_of(find_loops(distances, execution))

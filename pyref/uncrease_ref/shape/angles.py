"""Turns each loop's cocycle into a phase for every patch, and then for every node."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.small_matrices import cholesky, solve_lower
from uncrease_ref.numeric.sums import dot, ordered_sum, product, quotient, squared_norm
from uncrease_ref.shape.patches import Patches, members_of
from uncrease_ref.shape.persistence import Loop
from uncrease_ref.shape.skeleton import Skeleton

REDUCTIONS = 8  # each at least halves the overlap of two loops


def nearest_integer(values: Floats) -> Floats:
    return np.floor(values + 0.5)


def patch_phases(skeleton: Skeleton, loops: list[Loop]) -> Floats:
    """Spread each loop's one turn over the links, by least squares. The result is in turns."""
    lengths = skeleton.lengths
    death, birth = min(loop.death for loop in loops), max(loop.birth for loop in loops)
    usable = skeleton.links & ((lengths < death) | (lengths <= birth))
    # With these weights the phase along a ring grows in step with its length.
    weights = np.where(usable, 1 / np.maximum(lengths, birth / 1024), 0.0)
    cocycles = np.array([loop.cocycle for loop in loops], np.float64)
    lower = cholesky(np.diag(ordered_sum(weights)) - weights, 1e-10)
    forward = solve_lower(lower, dot(weights, cocycles).T)
    phases = solve_lower(lower.T[::-1, ::-1], forward[::-1])[::-1].T.copy()

    # On a torus a cocycle may wind round both ways, so take the shortest whole combinations.
    steps = (cocycles + (phases[:, None] - phases[:, :, None])).reshape(len(loops), -1)
    for _ in range(REDUCTIONS):
        for own, other in zip(*np.nonzero(~np.eye(len(loops), dtype=np.bool_)), strict=True):
            weighted = weights.ravel() * steps[other]
            overlap = quotient(dot(weighted, steps[own]), dot(weighted, steps[other]), 0.0)
            steps[own] -= nearest_integer(overlap) * steps[other]
            phases[own] -= nearest_integer(overlap) * phases[other]
    return phases


def node_phases(
    coordinates: Floats, patches: Patches, skeleton: Skeleton, loops: list[Loop]
) -> Floats:
    """Move each node's phase from its patch's towards those of the linked patches that it nears."""
    result = np.zeros((len(coordinates), len(loops)))
    if not loops:
        return result
    phases = patch_phases(skeleton, loops).T
    for patch, members in enumerate(members_of(patches.of_nodes)):
        others = np.flatnonzero(skeleton.links[patch])
        directions = patches.centres[others] - patches.centres[patch]
        along = product(coordinates[members] - patches.centres[patch], directions.T)
        shares = np.clip(quotient(along, squared_norm(directions), 0.0), 0, 1)
        steps = phases[others] - phases[patch]
        moves = dot((shares * shares)[:, None], (steps - nearest_integer(steps)).T)
        result[members] = phases[patch] + quotient(moves, ordered_sum(shares)[:, None], 0.0)
    result -= np.floor(result)
    return np.where(result < 1, result, 0.0)

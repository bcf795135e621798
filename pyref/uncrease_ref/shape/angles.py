"""Turns each loop's cocycle into a phase for every patch, and then for every node."""

from itertools import permutations

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.small_matrices import cholesky, solve_lower
from uncrease_ref.numeric.sums import dot, ordered_sum, product, quotient, squared_norm
from uncrease_ref.shape.patches import Patches, members_of
from uncrease_ref.shape.persistence import Loop
from uncrease_ref.shape.skeleton import Skeleton

REDUCTIONS = 8  # each at least halves the overlap of two loops
# Least squares makes the phase race through thin parts of a ring, and stand still in thick ones.
# Each of these rounds stiffens the links where it races, so that it comes to follow the length.
EVENING_ROUNDS = 2
SLOWEST = 1 / 16  # of the fastest pace, since the phase must stand still outside its own loop


def nearest_integer(values: Floats) -> Floats:
    return np.floor(values + 0.5)


def smoothed(weights: Floats, phases: Floats, steps: Floats) -> tuple[Floats, Floats]:
    """Move the phases so that the steps between them have the least weighted sum of squares."""
    lower = cholesky(np.diag(ordered_sum(weights)) - weights, 1e-10)
    forward = solve_lower(lower, dot(weights, steps)[:, None])
    moves = solve_lower(lower.T[::-1, ::-1], forward[::-1])[::-1, 0]
    return phases + moves, steps + (moves - moves[:, None])


def evened(weights: Floats, lengths: Floats, phases: Floats, steps: Floats) -> Floats:
    for _ in range(EVENING_ROUNDS):
        turned, travelled = (
            squared_norm(np.where(weights > 0, own, 0)) for own in (steps, lengths)
        )
        paces = np.sqrt(quotient(turned, travelled, 0.0))
        paces = np.maximum(quotient(paces, np.array(paces.max()), 0.0), SLOWEST)
        weights = weights * (paces[:, None] + paces)
        phases, steps = smoothed(weights, phases, steps)
    return phases


def patch_phases(skeleton: Skeleton, loops: list[Loop]) -> Floats:
    """Spread each loop's one turn over the links. The result is in turns."""
    lengths = skeleton.lengths
    death, birth = min(loop.death for loop in loops), max(loop.birth for loop in loops)
    usable = skeleton.links & ((lengths < death) | (lengths <= birth))
    weights = np.where(usable, 1 / np.maximum(lengths, birth / 1024), 0.0)
    starts = [
        smoothed(weights, np.zeros(len(lengths)), loop.cocycle.astype(np.float64)) for loop in loops
    ]
    phases, steps = zip(*starts, strict=True)

    # On a torus a cocycle may wind round both ways, so take the shortest whole combinations.
    for _ in range(REDUCTIONS):
        for own, other in permutations(range(len(loops)), 2):
            weighted = (weights * steps[other]).ravel()
            overlap, energy = (dot(weighted, steps[loop].ravel()) for loop in (own, other))
            times = nearest_integer(quotient(overlap, energy, 0.0))
            steps[own][:] -= times * steps[other]
            phases[own][:] -= times * phases[other]
    return np.array([evened(weights, lengths, *turn) for turn in zip(phases, steps, strict=True)])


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

"""One batch epoch as pure functions: state = apply(state, accumulate(state, rows)).

Statistics of separate rows merge. Those of aligned runs of 4,096 * 2^j rows, merged in pairs, have
the bits of one call on all rows.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_finite, check_not_empty, check_positive, check_rate
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.scaling import check_reach
from uncrease_ref.numeric.sums import quotient
from uncrease_ref.prototypes.engine.assignment import encode_prototypes, prototype_rows
from uncrease_ref.prototypes.engine.coupling import (
    Coupling,
    check_coupling,
    make_rule,
    winner_rule,
)
from uncrease_ref.prototypes.engine.outlier_weights import Fringe, bounded
from uncrease_ref.prototypes.engine.statistics import (
    Statistics,
    Wanted,
    no_statistics,
    shapes_of,
    sum_by_share,
    sum_by_winner,
)
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.boundary import Boundary, check_space
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.metrics import make_metric
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class EpochState(NamedTuple):
    coupling: Coupling
    masses: Floats  # per prototype, the weight of earlier rows, which count as resting on it
    rate: float  # the share of the way to the mean that a step goes
    learning: bool  # if not, accumulate only measures, and is faster

    # The prototypes in working form; epoch_result gives them back.
    space: Space
    scale: float
    cols: int
    frames: Floats

    observed: Floats = np.zeros((0, 0))  # `masses` by column, if earlier rows had gaps
    fringe: Fringe = Fringe()  # the far rows that accumulate weighs down, as a Heskes fit does


class EpochResult(NamedTuple):
    prototypes: Floats
    loss: float  # the weighted mean, in the user's units
    masses: Floats  # per prototype, its share in the weight of the rows
    observed: Floats  # the same by column; no columns without gaps


def state_of(encoded: Floats, coupling: Coupling, rows: Rows) -> EpochState:
    space, scale, cols = rows.boundary.space, rows.boundary.scale, rows.source.shape[1]
    return EpochState(coupling, np.zeros(len(encoded)), 1.0, True, space, scale, cols, encoded)


def sums_by_winner(state: EpochState, metric: Metric) -> bool:
    return state.coupling.rule != "rank" and (metric.straight or not state.learning)


def wanted_by(state: EpochState, metric: Metric) -> Wanted:
    columns = metric.tangent_size(state.frames.shape[1]) if state.learning else 0
    appraises = state.coupling.rule == "nearest" and not state.learning
    dims = state.frames.shape[1]
    return Wanted(columns, dims * state.space.ignore_missing, dims * appraises)


def gather_statistics(state: EpochState, rows: Rows) -> tuple[Statistics, Indices]:
    """Give the statistics of checked rows, and each row's winner."""
    metric, count = make_metric(state.space), len(state.frames)
    wanted = wanted_by(state, metric)
    if sums_by_winner(state, metric):
        found = (
            nearest_of(state.frames, rows, min(2, count))
            if wanted.worst_rows
            else winner_rule(state.coupling).winners(state.frames, rows)
        )
        return sum_by_winner(rows, found, count, wanted), found.indices[:, 0]
    labels, rule = np.zeros(rows.size, np.int64), make_rule(state.coupling, count)
    return sum_by_share(rows, state.frames, metric, rule, wanted, labels), labels


def masses_of(state: EpochState, statistics: Statistics) -> tuple[Floats, Floats]:
    """Give each prototype's share in the weight of the rows, and the same by column."""
    if not sums_by_winner(state, make_metric(state.space)):
        return statistics.masses, statistics.observed
    spread, observed = winner_rule(state.coupling).spread, statistics.observed
    return spread(statistics.masses[:, None])[:, 0], spread(observed) if observed.size else observed


def by_column(masses: Floats, observed: Floats) -> Floats:
    return observed if observed.size else masses[:, None]


def advance(state: EpochState, statistics: Statistics) -> EpochState:
    """Move each prototype towards its weighted mean. A column that it saw nothing of stays."""
    metric, (masses, observed) = make_metric(state.space), masses_of(state, statistics)
    moving, encoded = masses > 0, state.frames.copy()
    seen = by_column(masses, observed)[moving]
    all_seen = by_column(state.masses, state.observed)[moving] + seen
    if sums_by_winner(state, metric):
        means = quotient(winner_rule(state.coupling).spread(statistics.sums)[moving], seen, 0)
        steps = state.rate * quotient(seen, all_seen, 0) * (means - encoded[moving])
    else:
        steps = state.rate * quotient(statistics.sums[moving], all_seen, 0)
    encoded[moving] = metric.exps(encoded[moving], steps)
    return state._replace(frames=encoded)


def check_state(state: EpochState) -> Boundary:
    """Check a state, which the caller may have edited or carried over a network."""
    check_not_empty("frames", state.frames)
    check_reach("frames", check_finite("frames", state.frames), 1)
    check_positive("scale", state.scale)
    check_rate("rate", state.rate)
    check_space(state.space, state.cols)
    boundary = Boundary(state.space, state.scale)
    check_coupling(state.coupling, state.frames, boundary.metric)
    centre, _, others = state.fringe
    if not (
        state.frames.shape[1] == boundary.metric.encoded_size(state.cols)
        and len(state.masses) == len(state.frames)
        and (state.masses >= 0).all()
        and (state.observed.size == 0 or state.observed.shape == state.frames.shape)
        and (state.observed >= 0).all()
        and all(
            not len(part) or part.shape[1] == state.frames.shape[1] for part in (centre, others)
        )
    ):
        raise ValueError("the parts of the epoch's state do not fit together")
    for part in (centre, others):
        check_reach("fringe", check_finite("fringe", part), 1)
    boundary.metric.check("frames", boundary.metric.decode(state.frames))
    return boundary


def check_statistics(state: EpochState, statistics: Statistics, metric: Metric) -> None:
    expected = no_statistics(len(state.frames), wanted_by(state, metric))
    if shapes_of(statistics) != shapes_of(expected):
        raise ValueError("the statistics come from another state")
    check_finite("sums", statistics.sums)
    check_finite("observed", statistics.observed)
    check_finite("masses", statistics.masses[None])


def epoch_state(
    prototypes: Floats, coupling: Coupling, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> EpochState:
    """Begin from these prototypes, at the full rate and with no earlier rows."""
    own = prototype_rows("prototypes", prototypes, space)
    state = state_of(encode_prototypes(prototypes, own), coupling, own)._replace(space=space)
    check_state(state)
    return state


def accumulate(state: EpochState, X: Samples, execution: Execution = DEFAULT) -> Statistics:
    """Pass over the rows with the prototypes at rest."""
    check_state(state)
    check_not_empty("X", X)
    rows = Rows("X", X, state.space, state.cols)
    rows.rescale(state.scale)
    return gather_statistics(state, bounded(rows, state.fringe))[0]


class Accumulator:
    """For one array of rows, epoch after epoch, which must not be edited meanwhile.

    The native twin remembers their checks and what speeds up their search.
    """

    def accumulate(
        self, state: EpochState, X: Samples, execution: Execution = DEFAULT
    ) -> Statistics:
        return accumulate(state, X, execution)


def apply(state: EpochState, statistics: Statistics, execution: Execution = DEFAULT) -> EpochState:
    """Take the batch step that the statistics of this state call for."""
    check_statistics(state, statistics, check_state(state).metric)
    return advance(state, statistics) if state.learning else state


def epoch_result(
    state: EpochState, statistics: Statistics, execution: Execution = DEFAULT
) -> EpochResult:
    """Give a state and what was measured on it in the user's terms."""
    boundary = check_state(state)
    check_statistics(state, statistics, boundary.metric)
    loss = boundary.loss(statistics.loss / statistics.weight if statistics.weight > 0 else 0.0)
    return EpochResult(boundary.decode(state.frames), loss, *masses_of(state, statistics))

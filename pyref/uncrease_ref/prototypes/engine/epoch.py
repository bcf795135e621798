"""One batch epoch as pure functions: state = apply(state, accumulate(state, rows)).

Statistics of disjoint rows can be merged. Merging aligned chunks of 4,096 * 2^j rows pairwise gives
the same bits as one call on all rows.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import (
    are_magnitudes,
    check_finite,
    check_not_empty,
    check_positive,
    check_range,
    check_rate,
)
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.scaling import check_scaled_range
from uncrease_ref.numeric.sums import quotient
from uncrease_ref.prototypes.engine.assignment import encode_prototypes, prototype_rows
from uncrease_ref.prototypes.engine.coupling import (
    Coupling,
    check_coupling,
    make_rule,
    winner_rule,
)
from uncrease_ref.prototypes.engine.outlier_weights import OutlierRule, downweight_outliers
from uncrease_ref.prototypes.engine.statistics import (
    Statistics,
    Wanted,
    have_same_shapes,
    no_statistics,
    sum_by_share,
    sum_by_winner,
)
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.search.rounded.nearest import nearest_rounded
from uncrease_ref.search.rounded.rounding import can_round
from uncrease_ref.spaces.boundary import Boundary, check_space
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.metrics import make_metric
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class Rounding(NamedTuple):
    """Asks for best-matching units by the distances between rows that are rounded to seven bits.

    The losses are then approximate too; the sums stay exact. It applies to the rules "kohonen" and
    "nearest", on complete Euclidean or cosine rows of up to 4,096 columns.
    """

    origin: Floats = np.zeros(0)  # an encoded point amid the rows, or empty for exact distances
    scale: float = 1.0  # a power of two that brings the rows' distances from it near 1


class EpochState(NamedTuple):
    coupling: Coupling
    masses: Floats  # per prototype, the weight of earlier rows, treated as located at it
    rate: float  # the fraction of the way to the weighted mean that a step moves
    learning: bool  # if false, accumulate only evaluates the model, which is faster

    # The prototypes as scaled, encoded points. epoch_result decodes them.
    space: Space
    scale: float
    cols: int
    encoded: Floats

    observed: Floats = np.zeros((0, 0))  # `masses` per column, if earlier rows had missing values
    outlier_rule: OutlierRule = (
        OutlierRule()
    )  # the outliers that accumulate down-weights, as a Heskes fit does
    rounding: Rounding = Rounding()
    scoring: bool = False  # under the rule "nearest", whether to score prototypes while learning


class EpochResult(NamedTuple):
    prototypes: Floats
    loss: float  # the weighted mean, in the user's units
    masses: Floats  # per prototype, the neighbourhood-weighted sum of the row weights
    observed: Floats  # `masses` per column; has no columns unless missing values are allowed


def state_of(encoded: Floats, coupling: Coupling, rows: Rows) -> EpochState:
    space, scale, cols = rows.boundary.space, rows.boundary.scale, rows.source.shape[1]
    return EpochState(coupling, np.zeros(len(encoded)), 1.0, True, space, scale, cols, encoded)


def sums_by_winner(state: EpochState, metric: Metric) -> bool:
    return state.coupling.rule != "rank" and (metric.straight or not state.learning)


def wanted_by(state: EpochState, metric: Metric) -> Wanted:
    scores = state.coupling.rule == "nearest" and (not state.learning or state.scoring)
    count, dims = state.encoded.shape
    # Evaluating a lone prototype sums the rows themselves, for the means that fill missing values.
    totals = scores and count == 1 and state.space.ignore_missing
    columns = metric.tangent_size(dims) if state.learning or totals else 0
    return Wanted(columns, dims * state.space.ignore_missing, dims * scores)


def find_winners(state: EpochState, rows: Rows, ranks: int) -> Neighbors:
    """With `ranks` = 2, the distance to the second nearest prototype is found too."""
    k, rounds = min(ranks, len(state.encoded)), len(state.rounding.origin) > 0
    if (
        rounds
        and state.coupling.rule != "heskes"
        and not state.space.ignore_missing
        and can_round(rows)
    ):
        return nearest_rounded(state.encoded, rows, k, *state.rounding)
    if ranks > 1:
        return nearest_of(state.encoded, rows, k)
    return winner_rule(state.coupling).winners(state.encoded, rows)


def gather_statistics(state: EpochState, rows: Rows) -> tuple[Statistics, Indices]:
    """Return the statistics of validated rows, and each row's best-matching unit."""
    metric, count = make_metric(state.space), len(state.encoded)
    wanted = wanted_by(state, metric)
    if sums_by_winner(state, metric):
        found = find_winners(state, rows, 2 if wanted.worst_rows else 1)
        return sum_by_winner(rows, found, count, wanted), found.indices[:, 0]
    labels, rule = np.zeros(rows.size, np.int64), make_rule(state.coupling, count)
    return sum_by_share(rows, state.encoded, metric, rule, wanted, labels), labels


def masses_of(state: EpochState, statistics: Statistics) -> tuple[Floats, Floats]:
    """Return each prototype's neighbourhood-weighted row weight, in total and per column."""
    if not sums_by_winner(state, make_metric(state.space)):
        return statistics.masses, statistics.observed
    spread, observed = winner_rule(state.coupling).spread, statistics.observed
    return spread(statistics.masses[:, None])[:, 0], spread(observed) if observed.size else observed


def by_column(masses: Floats, observed: Floats) -> Floats:
    return observed if observed.size else masses[:, None]


def advance(state: EpochState, statistics: Statistics) -> EpochState:
    """Move each prototype towards its weighted mean, except in columns with no observed value."""
    metric, (masses, observed) = make_metric(state.space), masses_of(state, statistics)
    moving, prototypes = masses > 0, state.encoded.copy()
    seen = by_column(masses, observed)[moving]
    all_seen = by_column(state.masses, state.observed)[moving] + seen
    if sums_by_winner(state, metric):
        means = quotient(winner_rule(state.coupling).spread(statistics.sums)[moving], seen, 0)
        steps = state.rate * quotient(seen, all_seen, 0) * (means - prototypes[moving])
    else:
        steps = state.rate * quotient(statistics.sums[moving], all_seen, 0)
    prototypes[moving] = metric.exps(prototypes[moving], steps)
    return state._replace(encoded=prototypes)


def check_state(state: EpochState) -> Boundary:
    """Validate a state, which the caller may have edited or sent over a network."""
    check_not_empty("encoded", state.encoded)
    check_scaled_range("encoded", check_finite("encoded", state.encoded), 1)
    check_positive("scale", state.scale)
    check_rate("rate", state.rate)
    check_space(state.space, state.cols)
    boundary = Boundary(state.space, state.scale)
    check_coupling(state.coupling, state.encoded, boundary.metric)
    centre, _, others = state.outlier_rule
    if not (
        state.encoded.shape[1] == boundary.metric.encoded_size(state.cols)
        and len(state.masses) == len(state.encoded)
        and are_magnitudes(state.masses)
        and (state.observed.size == 0 or state.observed.shape == state.encoded.shape)
        and are_magnitudes(state.observed)
        and all(
            not len(part) or part.shape[1] == state.encoded.shape[1] for part in (centre, others)
        )
    ):
        raise ValueError("the parts of the epoch's state do not fit together")
    for part in (centre, others):
        check_scaled_range("outlier_rule", check_finite("outlier_rule", part), 1)
    if len(origin := state.rounding.origin):
        check_range(
            "len(rounding.origin)", len(origin), state.encoded.shape[1], state.encoded.shape[1]
        )
        check_scaled_range("rounding", check_finite("rounding", origin[None]), 1)
        if not 2.0**-400 <= state.rounding.scale <= 2.0**400:
            raise ValueError("the scale of the rounding must be between 2^-400 and 2^400")
    boundary.metric.check("encoded", boundary.metric.decode(state.encoded))
    return boundary


def check_statistics(state: EpochState, statistics: Statistics, metric: Metric) -> None:
    expected = no_statistics(len(state.encoded), wanted_by(state, metric))
    if not have_same_shapes(statistics, expected):
        raise ValueError("the statistics come from another state")
    check_finite("sums", statistics.sums)
    check_finite("observed", statistics.observed)
    check_finite("masses", statistics.masses[None])


def epoch_state(
    prototypes: Floats, coupling: Coupling, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> EpochState:
    """Create a state from these prototypes, with a rate of 1 and no earlier rows."""
    own = prototype_rows("prototypes", prototypes, space)
    state = state_of(encode_prototypes(prototypes, own), coupling, own)._replace(space=space)
    check_state(state)
    return state


def accumulate(state: EpochState, X: Samples, execution: Execution = DEFAULT) -> Statistics:
    """Compute the statistics of one pass over the rows, with the prototypes held fixed."""
    check_state(state)
    check_not_empty("X", X)
    rows = Rows("X", X, state.space, state.cols)
    rows.rescale(state.scale)
    return gather_statistics(state, downweight_outliers(rows, state.outlier_rule))[0]


class Accumulator:
    """Accumulates one array of rows in every epoch.

    The array must not change in between. The native class caches the validation of the rows and
    their search structures.
    """

    def accumulate(
        self, state: EpochState, X: Samples, execution: Execution = DEFAULT
    ) -> Statistics:
        return accumulate(state, X, execution)


def apply(state: EpochState, statistics: Statistics, execution: Execution = DEFAULT) -> EpochState:
    """Move the prototypes by one batch step, using statistics accumulated for this state."""
    check_statistics(state, statistics, check_state(state).metric)
    return advance(state, statistics) if state.learning else state


def epoch_result(
    state: EpochState, statistics: Statistics, execution: Execution = DEFAULT
) -> EpochResult:
    """Return the decoded prototypes, the mean loss in the data's units, and the masses."""
    boundary = check_state(state)
    check_statistics(state, statistics, boundary.metric)
    loss = boundary.loss(statistics.loss / statistics.weight if statistics.weight > 0 else 0.0)
    return EpochResult(boundary.decode(state.encoded), loss, *masses_of(state, statistics))

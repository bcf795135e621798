"""The functions of one epoch: statistics merged from row ranges match a full fit exactly."""

import pickle

import numpy as np
import pytest

import uncrease_ref as ref
from helpers import assert_same_bytes
from uncrease_ref.numeric.sums import ROW_BLOCK, tree_sum

GRID = ref.Grid(2, 3)


def rows_of(n, gaps=False):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3)) * 10.0 ** rng.integers(-3, 4, (n, 1))
    X[:, 1:][rng.random((n, 2)) < 0.1 * gaps] = np.nan
    return X, rng.random(n)


def test_tree_sum_adds_pairwise():
    assert tree_sum("abcdefg", lambda a, b: f"({a}{b})") == "(((ab)(cd))((ef)g))"
    assert tree_sum("abcde", lambda a, b: f"({a}{b})") == "(((ab)(cd))e)"


@pytest.mark.slow
@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("rule", ["rank", "kohonen", "heskes"])
@pytest.mark.parametrize("run", [ROW_BLOCK, 2 * ROW_BLOCK, 4 * ROW_BLOCK])
def test_merged_row_ranges_match_a_full_fit(core, rule, run, gaps):
    (X, weights), start = rows_of(6 * ROW_BLOCK + 70, gaps), rows_of(6)[0]
    if rule == "heskes":  # a Heskes fit would down-weight outliers
        X, start = np.sin(X), np.sin(start)
    space = ref.Space(divisors=np.array([1, 3, 0.7]), ignore_missing=gaps)
    common = {"training": ref.Training(2), "space": space}
    if rule == "rank":
        options = ref.GasOptions(6, None, None, 0.8, 0.8, "batch", init=start, **common)
        fitted = core.neural_gas_fit(ref.Weighted(X, weights), options)
    else:
        options = ref.MapOptions(rule == "heskes", 2, 3, sigma_init=0.8, sigma_final=0.8, **common)
        fitted = core.map_fit(ref.Weighted(X, weights), options._replace(init="given", given=start))

    def gathered(state):
        state = pickle.loads(pickle.dumps(state))
        runs = (slice(first, first + run) for first in range(0, len(X), run))
        parts = (core.accumulate(state, ref.Weighted(X[r], weights[r])) for r in runs)
        return tree_sum(parts, core.merge)

    coupling = ref.Coupling(rule, 0.8, GRID)
    state = core.epoch_state(start, coupling, space)
    for _ in range(2):
        statistics = gathered(state)
        state = core.apply(state, statistics)
    prototypes = core.epoch_result(state, statistics).prototypes
    assert_same_bytes(prototypes, fitted.prototypes)

    state = core.epoch_state(prototypes, coupling, space)._replace(learning=False)
    statistics = gathered(state)
    result = core.epoch_result(state, statistics)
    assert_same_bytes((result.loss, result.masses), (fitted.loss_history[-1], fitted.masses))
    np.testing.assert_allclose(statistics.hits, np.bincount(fitted.labels, weights, 6))
    assert rule != "rank" or np.array_equal(statistics.links, fitted.edges)


def test_an_accumulator_follows_other_rows_scales_and_prototypes(core):
    X, weights = rows_of(8300)
    accumulator = core.Accumulator()
    spaces = [
        ref.Space(),
        ref.Space(),
        ref.Space(divisors=np.array([1, 1e3, 2])),
        ref.Space("cosine"),
    ]
    for first, space in enumerate(spaces):
        state = core.epoch_state(X[first : first + 130], ref.Coupling("nearest"), space)
        for rows in (X[::-1].copy(), X, ref.Weighted(X, weights), X)[first:]:
            assert_same_bytes(accumulator.accumulate(state, rows), core.accumulate(state, rows))
    # Successive arrays, and the copies made of them, may reuse the same address.
    for shift in range(3):
        rows = np.asfortranarray(X + shift)
        for _ in range(3):
            assert_same_bytes(accumulator.accumulate(state, rows), core.accumulate(state, rows))
    with pytest.raises(ValueError, match="NaN at row 0"):
        accumulator.accumulate(state, X * np.nan)


def test_a_census_and_a_draw_leave_out_rows_without_weight(core):
    X = np.array([[1, -2], [3, 4], [np.nan, -8], [5, 6.0]])
    rows = ref.Weighted(X, np.array([1, 0, 2, 0.5]))
    space = ref.Space(divisors=np.array([1, 2.0]), ignore_missing=True)
    assert core.census(rows, space) == (3, 5, True, 0.5, 2)
    assert core.census(X[:2], space) == (2, 3, False, 1, 1)
    drawn = core.draw_rows(rows, np.array([2, 0, 1]))
    np.testing.assert_array_equal(drawn.rows, X[[3, 0, 2]])
    assert drawn.weights.tolist() == [0.5, 1, 2]


def test_rows_without_weight_add_nothing(core):
    X, _ = rows_of(50)
    state = core.epoch_state(X[:6], ref.Coupling())
    some, none = core.accumulate(state, X), core.accumulate(state, ref.Weighted(X, np.zeros(50)))
    assert_same_bytes(core.merge(none, some), some)
    assert_same_bytes(core.apply(state, none), state)


def test_mismatched_states_and_statistics_are_rejected(core):
    X, _ = rows_of(50)
    state, other = (core.epoch_state(X[:count], ref.Coupling()) for count in (6, 5))
    own, foreign = core.accumulate(state, X), core.accumulate(other, X)
    calls = {
        "different states": lambda: core.merge(own, foreign),
        "another state": lambda: core.apply(state, foreign),
        "sums contains NaN": lambda: core.apply(state, own._replace(sums=own.sums * np.nan)),
        "do not fit together": lambda: core.accumulate(state._replace(masses=np.ones(2)), X),
        "2 columns, but 3": lambda: core.accumulate(state, X[:, :2].copy()),
        "width=0": lambda: core.epoch_state(X, ref.Coupling(width=0)),
        "6 units": lambda: core.epoch_state(X, ref.Coupling("kohonen", 1, GRID)),
        "damaged sparse": lambda: core.accumulate(
            state, ref.Sparse(np.array([0, 2]), np.array([1, 3], "i4"), np.ones(2), 3)
        ),
    }
    for message, call in calls.items():
        with pytest.raises(ValueError, match=message):
            call()

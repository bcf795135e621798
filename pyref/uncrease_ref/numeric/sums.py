"""Sums in ascending index order from +0.0, and products made of them.

NumPy's `sum`, `mean` and `@` add in an order that depends on the machine; `cumsum` does not.
"""

import operator
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from uncrease_ref.numeric.arrays import Floats

# Sums over all rows use blocks of this many rows, whose totals are added in a fixed binary tree.
ROW_BLOCK = 4096

T = TypeVar("T")


def ordered_sum(values: Floats, axis: int = -1) -> Floats:
    if values.shape[axis] == 0:
        empty: Floats = values.sum(axis)
        return empty
    # cumsum starts from the first term. Starting from +0.0 differs only by turning -0.0 into +0.0.
    total: Floats = values.cumsum(axis).take(-1, axis) + 0.0
    return total


def tree_sum(parts: Iterable[T], add: Callable[[T, T], T] = operator.add) -> T:
    """Add the parts pairwise in a fixed binary tree: 0 + 1, 2 + 3, and so on upwards.

    Each aligned run of 2^j parts is a subtree, which a thread or a machine can sum alone.
    """
    pending: list[T] = []
    for count, part in enumerate(parts, 1):
        while count % 2 == 0:
            part, count = add(pending.pop(), part), count // 2
        pending.append(part)
    total = pending.pop()
    while pending:
        total = add(pending.pop(), total)
    return total


def blocked_sum(values: Floats) -> Floats:
    """Sum over the first axis."""
    firsts = range(0, max(len(values), 1), ROW_BLOCK)
    return tree_sum(ordered_sum(values[first : first + ROW_BLOCK], 0) for first in firsts)


def blocked_mean(values: Floats) -> float:
    return float(blocked_sum(values)) / len(values)


def dot(a: Floats, b: Floats) -> Floats:
    """Take inner products along the last axis."""
    return ordered_sum(a * b)


def squared_norm(a: Floats) -> Floats:
    return dot(a, a)


def norm(a: Floats) -> Floats:
    return np.sqrt(dot(a, a))


def quotient(a: Floats, b: Floats, otherwise: float) -> Floats:
    """Return a / b where b is above 0, and `otherwise` elsewhere."""
    return np.where(b > 0, a / np.where(b > 0, b, 1.0), otherwise)


def largest_magnitude(values: Floats) -> float:
    return float(np.abs(values).max(initial=0))


def product(left: Floats, right: Floats) -> Floats:
    """Multiply matrices, or stacks of them."""
    if max(left.size * right.shape[-1], right.size * left.shape[-2]) < 65536:
        return ordered_sum(left[..., None] * right[..., None, :, :], -2)
    total = left[..., :1] * right[..., :1, :] + 0.0  # the same sum, with no cubic temporary
    for j in range(1, left.shape[-1]):
        total += left[..., j, None] * right[..., None, j, :]
    return total


def cross_product(left: Floats, right: Floats) -> Floats:
    """Multiply the transpose of `left` by `right`. The sum over their rows is blocked."""
    blocks = (slice(first, first + ROW_BLOCK) for first in range(0, len(left), ROW_BLOCK))
    return tree_sum(product(left[block].T, right[block]) for block in blocks)


def column_means(matrix: Floats) -> Floats:
    return blocked_sum(matrix) / len(matrix)

"""The genes, or the columns of a wide table, that mark each cluster."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, issparse

from uncrease._pages.explorer.analysis import Analysis
from uncrease._pages.explorer.fields import Field
from uncrease._pages.explorer.sources import Matrix
from uncrease._tables.encoder.fitting import plain_column
from uncrease_ref import Floats, Indices

MOST_ROWS, MOST_GENES = 50_000, 4000  # that are compared; the genes are the most variable ones
MOST_MEASURED = 64  # columns and genes, which keeps the page quick
MARKERS = 6  # of each cluster
LEAST_EFFECT = 0.5  # in standard deviations


def dense(values: Any) -> Floats:
    return np.asarray(values.toarray() if issparse(values) else values, np.float64)


def squared(values: Any) -> Any:
    return values.multiply(values) if issparse(values) else values * values


class Markers:
    def __init__(self, matrix: Matrix) -> None:
        self.matrix, self.step = matrix, 1 + matrix.values.shape[0] // MOST_ROWS
        values = matrix.values[:: self.step]
        values = (
            csr_matrix(values, dtype=float)
            if issparse(values)
            else np.nan_to_num(np.asarray(values, np.float32))
        )
        variances = np.ravel(squared(values).mean(0)) - np.ravel(values.mean(0)) ** 2
        self.genes = np.sort(np.argsort(-variances, kind="stable")[:MOST_GENES])
        self.values = values[:, self.genes]
        self.squares = squared(self.values)

    def of(self, labels: Indices, count: int, least: int) -> list[list[int]]:
        """List the genes whose mean in each cluster is farthest above that of the other rows."""
        own = labels[:: self.step]
        ones = np.ones(len(own), np.float32)
        members = csr_matrix((ones, (own, np.arange(len(own)))), (count, len(own)))
        sizes = np.bincount(own, minlength=count)[:, None]
        totals = np.array([dense(members @ self.values), dense(members @ self.squares)])
        inside = totals / np.maximum(sizes, 1)
        outside = (totals.sum(1, keepdims=True) - totals) / np.maximum(len(own) - sizes, 1)
        variances = (inside[1] - inside[0] ** 2 + outside[1] - outside[0] ** 2) / 2
        effects = (inside[0] - outside[0]) / np.sqrt(np.maximum(variances, 1e-12))
        # The best of so many genes reaches this in a cluster of random rows.
        chance = np.sqrt(2 * np.log(100 * len(self.genes)) / np.maximum(sizes, 1))
        effects[
            (effects < np.maximum(chance, LEAST_EFFECT)) | (sizes < least) | (sizes == len(own))
        ] = 0
        best = np.argsort(-effects, kind="stable")[:, :MARKERS]
        return [self.genes[own[effects[at, own] > 0]].tolist() for at, own in enumerate(best)]

    def fields(self, genes: list[int]) -> list[Field]:
        names, values = [self.matrix.names[at] for at in genes], dense(self.matrix.values[:, genes])
        return [
            Field(name, None, plain_column(name, own), own)
            for name, own in zip(names, np.ascontiguousarray(values.T), strict=True)
        ]


def in_turns(lists: list[list[int]], most: int) -> list[int]:
    """Take the best of each list, then the second best, and so on."""
    ranked = sorted(
        (rank, at, own) for at, items in enumerate(lists) for rank, own in enumerate(items)
    )
    return list(dict.fromkeys(own for _, _, own in ranked))[:most]


def telling_fields(fields: list[Field], analysis: Analysis, least: int) -> list[Field]:
    """Of a wide table's numbers, keep those that mark a cluster, and then the first ones."""
    numbers = [field for field in fields if field.column is not None and not field.is_category]
    if len(numbers) <= MOST_MEASURED:
        return fields
    values = np.column_stack([field.values - np.nanmean(field.values) for field in numbers])
    markers = Markers(Matrix(values / np.maximum(np.nanstd(values, 0), 1e-300), []))
    marking = markers.of(analysis.cuts[analysis.first], analysis.counts[analysis.first], least)
    kept = [*dict.fromkeys([*in_turns(marking, MOST_MEASURED), *range(MOST_MEASURED)])][
        :MOST_MEASURED
    ]
    dropped = {field.name for field in numbers} - {numbers[at].name for at in kept}
    return [field for field in fields if field.name not in dropped]

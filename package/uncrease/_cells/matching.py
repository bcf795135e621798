"""Matches new cells to those of a reference."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, issparse

import uncrease
from uncrease._cells.slots import Source, components_key
from uncrease_ref import Floats, Indices

NEIGHBORS = 15
# A cell's offset from the reference is averaged with those of its nearest others, ten cells in all.
# Noise then cancels, and what a new cell type has in common remains.
AVERAGED = 10
# A cell is unknown if it is stranger than this share of the reference's own cells.
KNOWN_SHARE = 0.98


class Match(NamedTuple):
    shares: csr_matrix  # how much each reference cell counts for each new cell
    strangeness: Floats  # above 1 for a cell that is unlike the reference


def dense(rows: Any) -> Floats:
    return np.asarray(rows.toarray() if issparse(rows) else rows, np.float64)


def common_rows(reference: Any, query: Any, source: Source) -> tuple[Floats, Floats]:
    """Give both sets of cells the same coordinates. Their own components would differ."""
    key, known = source.key(reference), dense(source.rows(reference))
    if source.use_rep not in (None, "X"):
        return known, dense(source.rows(query))
    if len(lacking := reference.var_names.difference(query.var_names)):
        raise ValueError(
            f"query lacks {len(lacking):,} variables of the reference, such as {lacking[0]!r}"
        )
    genes = Source("X", None, source.layer)
    new = genes.rows(query[:, reference.var_names])
    if key != components_key(reference):
        return known, dense(new)
    if "PCs" not in reference.varm:
        raise ValueError(
            f"the reference has {key!r}, but no varm['PCs'] to project the query with; pass a"
            " use_rep that means the same in both, or use_rep='X'"
        )
    axes = dense(reference.varm["PCs"])[:, : known.shape[1]]
    offset = known.mean(0) - dense(genes.rows(reference) @ axes).mean(0)
    return known, dense(new @ axes) + offset


def averaging(indices: Indices, columns: int, weights: Floats | None = None) -> csr_matrix:
    """Return the matrix that averages the listed rows, by default with equal weights."""
    n, k = indices.shape
    shares = np.full(k, 1 / k) if weights is None else weights / weights.sum()
    return csr_matrix((np.tile(shares, n), indices.ravel(), k * np.arange(n + 1)), (n, columns))


def match(known: Floats, new: Floats, options: dict[str, Any]) -> Match:
    if len(known) <= NEIGHBORS:
        raise ValueError(f"the reference has {len(known)} cells, but needs more than {NEIGHBORS}")
    graph = uncrease.NeighborGraph(NEIGHBORS, **options).fit(known)
    nearest = graph.kneighbors(new, return_distance=False)
    others = uncrease.NeighborGraph(AVERAGED - 1, **options).fit(new).indices_
    if options.get("metric") == "cosine":
        known, new = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (known, new))
    known, new = known / graph.scale_, new / graph.scale_
    noise = np.linalg.norm(known - averaging(graph.indices_, len(known)) @ known, axis=1)

    def shifts(rows: Floats, listed: Indices, own: Indices) -> Floats:
        """Measure how far some cells together lie beside the reference, in units of its noise."""
        means, together = averaging(listed, len(known)), np.c_[np.arange(len(rows)), own]
        offsets = averaging(together, len(rows)) @ (rows - means @ known)
        # Fewer cells cancel less of their noise.
        lengths = np.linalg.norm(offsets, axis=1) * np.sqrt(together.shape[1] / AVERAGED)
        return np.asarray(lengths / np.maximum(means @ noise, 1e-100))

    usual = shifts(known, graph.indices_, graph.indices_[:, : AVERAGED - 1])
    limit = max(float(np.quantile(usual, KNOWN_SHARE)), 1e-100)
    by_rank = averaging(nearest, len(known), np.arange(NEIGHBORS, 0.0, -1))
    return Match(by_rank, shifts(new, nearest, others) / limit)

"""User-supplied neighbour lists: compressed sparse rows, in any order, and maybe asymmetric."""

import numpy as np

from uncrease_ref.graph.components import pieces
from uncrease_ref.graph.edges import Edges, Graph, check_layout, edges_of, graph_of
from uncrease_ref.numeric.arrays import Indices, Mask, median
from uncrease_ref.numeric.checks import check_indices
from uncrease_ref.numeric.scaling import check_scaled_range
from uncrease_ref.numeric.sums import largest_magnitude
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.search.precomputed_index import as_rdists, negative_distance, rounding_slack

MAX_SIZES_SHOWN = 5  # component sizes shown in an error message


def check_lists(name: str, lists: Graph, columns: int) -> float:
    """Validate lists of distances to `columns` points, and return the largest distance."""
    check_indices(f"{name}.indices", lists.indices.astype(np.int64), columns)
    rows, weights = lists.entry_rows(), lists.weights
    for at in np.flatnonzero(~np.isfinite(weights))[:1]:
        kind = "NaN" if np.isnan(weights[at]) else "infinity"
        raise ValueError(f"{name} contains {kind} at row {rows[at]}, column {lists.indices[at]}")
    largest = float(np.abs(weights).max(initial=0))
    for at in np.flatnonzero(weights < -rounding_slack(largest))[:1]:
        raise negative_distance(name, weights[at], rows[at], lists.indices[at])
    return largest


def ranks_in_rows(lists: Graph, usable: Mask) -> Indices:
    """Rank each row's entries by (distance, column), the unusable ones last."""
    rows = lists.entry_rows()
    order = np.lexsort((lists.indices, as_rdists(lists.weights, 1), ~usable, rows))
    ranks = np.empty(len(rows), np.int64)
    ranks[order] = np.arange(len(rows)) - lists.indptr[rows]
    return ranks


def check_supplied(name: str, lists: Graph) -> None:
    """Check lists of distances among their own rows."""
    check_layout(name, lists)
    largest, rows = check_lists(name, lists, lists.size), lists.entry_rows()
    for at in np.flatnonzero((rows == lists.indices) & (lists.weights > largest / 2))[:1]:
        raise ValueError(
            f"{name} holds {lists.weights[at]:g} on its diagonal at row {rows[at]}, but a point's"
            " distance to itself is 0; are these similarities or connectivities?"
        )


def union_of_lists(name: str, lists: Graph, k: int | None) -> tuple[Graph, int]:
    """Link each row to the others that it lists, or to the k nearest of them.

    Also give the median number of others that a row is linked to by its own list.
    """
    check_supplied(name, lists)
    rows = lists.entry_rows()
    kept = rows != lists.indices
    if k is not None:
        kept &= ranks_in_rows(lists, kept) < k
    edges = Edges(rows, lists.indices.astype(np.int64), as_rdists(lists.weights, 1)).where(kept)
    median_degree = median(np.bincount(edges.first, minlength=lists.size))
    return graph_of(lists.size, edges), int(median_degree)


def tied_together(graph: Graph) -> Graph:
    """Tie each component to the first by one long edge, as nothing says how far apart they are."""
    firsts = np.unique(pieces(graph, np.inf))[1:]
    lengths = np.full(len(firsts), min(largest_magnitude(graph.weights), 2.0**1000) * 2 or 1.0)
    ties = Edges(np.zeros_like(firsts), firsts, lengths)
    return graph_of(graph.size, edges_of(graph).joined(ties))


def check_connected(name: str, graph: Graph) -> None:
    sizes = np.bincount(pieces(graph, np.inf))
    sizes = np.sort(sizes[sizes > 0])[::-1]
    if len(sizes) > 1:
        listed = ", ".join(map(str, sizes[:MAX_SIZES_SHOWN])) + ", ..." * (
            len(sizes) > MAX_SIZES_SHOWN
        )
        raise ValueError(
            f"{name} is not connected: its {len(sizes)} components have {listed} rows. Build it"
            " with more neighbours, embed each component alone, or pass the rows themselves"
        )


def nearest_in_lists(name: str, lists: Graph, nodes: Indices, scale: float, k: int) -> Neighbors:
    """Return each new row's k nearest listed points.

    A short list is padded with its nearest. `nodes` maps each training row to the index to return.
    """
    check_layout(name, lists, least_rows=0)
    check_scaled_range(name, check_lists(name, lists, len(nodes)), scale)
    counts = np.diff(lists.indptr)
    for row in np.flatnonzero(counts == 0)[:1]:
        raise ValueError(f"row {row} of {name} lists no neighbour among the training rows")
    rdists, targets = as_rdists(lists.weights, scale), nodes[lists.indices]
    order = np.lexsort((targets, rdists, lists.entry_rows()))
    ranks = np.where(np.arange(k) < counts[:, None], np.arange(k), 0)
    entries = order[lists.indptr[:-1, None] + ranks]
    return Neighbors(targets[entries], rdists[entries])


def usual_length(lists: Graph) -> int:
    """Return the median number of other rows in these checked lists."""
    rows = lists.entry_rows()
    counts = np.bincount(rows[rows != lists.indices], minlength=lists.size)
    return int(median(counts))


def padded_lists(lists: Graph, k: int) -> Neighbors:
    """Return the k nearest others in each checked list.

    A short list is padded with its own row, at the distance of its last entry. An empty one takes
    the greatest distance of all.
    """
    rows = lists.entry_rows()
    others, lengths = rows != lists.indices, as_rdists(lists.weights, 1)
    ranks = ranks_in_rows(lists, others)
    chosen = others & (ranks < k)
    indices, rdists = np.arange(lists.size)[:, None].repeat(k, 1), np.zeros((lists.size, k))
    indices[rows[chosen], ranks[chosen]] = lists.indices[chosen]
    rdists[rows[chosen], ranks[chosen]] = lengths[chosen]
    rdists[np.bincount(rows[others], minlength=lists.size) == 0] = lengths.max(initial=0)
    return Neighbors(indices, np.maximum.accumulate(rdists, 1))


def nearest_others_in_lists(name: str, lists: Graph, k: int) -> Neighbors:
    """Return the k nearest other rows that each row lists, with their distances."""
    check_supplied(name, lists)
    nearest = padded_lists(lists, k)
    for row in np.flatnonzero((nearest.indices == np.arange(lists.size)[:, None]).any(1))[:1]:
        raise ValueError(f"row {row} of {name} lists fewer than n_neighbors={k} other rows")
    return nearest


def undirected_graph(lists: Graph) -> Graph:
    """Make an edge wherever either end lists the other, with the lesser of their distances."""
    return union_of_lists("graph", lists, None)[0]

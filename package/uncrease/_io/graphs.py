"""Convert user-supplied graphs to the Graph record that the backends take."""

from typing import Any

import numpy as np

import uncrease_ref as ref
from uncrease._io.containers import refuse_anndata
from uncrease._io.samples import checked_copy, is_sparse
from uncrease._io.values import as_floats, as_indices
from uncrease_ref import MAX_COUNT, check_indices


def neighbor_lists(name: str, matrix: Any) -> ref.Graph:
    """Convert a sparse matrix to neighbour lists, keeping explicit zeros and duplicate entries."""
    entries = checked_copy(name, matrix).tocoo()
    if matrix.format in ("bsr", "dia"):  # these formats store zeros as padding
        entries.eliminate_zeros()
    order = np.argsort(entries.row, kind="stable")
    indptr = np.searchsorted(entries.row[order], np.arange(matrix.shape[0] + 1))
    return as_record(name, indptr, entries.col[order], as_floats(name, entries.data)[order])


def as_record(name: str, indptr: Any, indices: Any, weights: Any) -> ref.Graph:
    columns = as_indices(f"{name}.indices", indices)
    check_indices(f"{name}.indices", columns, MAX_COUNT)
    return ref.Graph(
        as_indices(f"{name}.indptr", indptr),
        columns.astype(np.int32),
        as_floats(f"{name}.weights", weights).ravel(),
        0,
    )


def as_graph(name: str, graph: Any) -> ref.Graph:
    """Convert a square sparse matrix, or the result of `knn_graph`, to a validated Graph."""
    if is_sparse(graph):
        lists = neighbor_lists(name, graph)
        if graph.shape[0] != graph.shape[1] or graph.shape[0] == 0:
            raise ValueError(f"{name} must be square and not empty, but has shape {graph.shape}")
        return lists
    refuse_anndata(name, type(graph))
    if not all(hasattr(graph, part) for part in ("indptr", "indices", "weights")):
        raise TypeError(
            f"{name} must be a SciPy sparse matrix, or have indptr, indices and weights as"
            " knn_graph returns them"
        )
    record = as_record(name, graph.indptr, graph.indices, graph.weights)
    check_indices(f"{name}.indices", record.indices.astype(np.int64), record.size)
    return record


def upper_half(graph: ref.Graph) -> ref.Graph:
    """List each edge at its lower end only. `undirected_graph` restores the other half."""
    rows = graph.entry_rows()
    kept = rows < graph.indices
    indptr = np.searchsorted(rows[kept], np.arange(graph.size + 1))
    return graph._replace(indptr=indptr, indices=graph.indices[kept], weights=graph.weights[kept])

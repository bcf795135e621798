// An undirected graph in compressed sparse rows, and its edges as a list.
#pragma once

#include <algorithm>

#include "numeric/arrays.hpp"
#include "numeric/kernel_types.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

struct Edge {
  Node first;
  Node second;
  double length;
};

inline Index rows_of(const Graph& graph) { return size_of(graph.indptr) - 1; }

/// Returns the position of `other` in the adjacency list of `row` within graph.indices, or -1.
inline Index entry_of(const Graph& graph, Index row, Node other) {
  const auto last = graph.indices.begin() + graph.indptr[row + 1];
  const auto at = std::lower_bound(graph.indices.begin() + graph.indptr[row], last, other);
  return at != last && *at == other ? at - graph.indices.begin() : -1;
}

/// Each edge once, lower end first, in ascending order.
std::vector<Edge> edges_of(const Graph& graph);

/// Builds an undirected graph from edges. A repeated edge keeps its least length.
Graph graph_of(Index size, const std::vector<Edge>& edges, Index n_bridges = 0);

void check_layout(const char* name, const Graph& graph, Index least_rows = 1);
/// Requires an undirected graph, as the struct describes it.
void check_graph(const Graph& graph);

}  // namespace uncrease::detail

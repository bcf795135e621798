// Chooses the rows that a Landmark-Isomap works on, and links them into a connected graph.
#pragma once

#include "graph/compact_graph.hpp"
#include "graph/lists.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// The rows that are nodes, and their connected graph before any repair.
struct Nodes {
  Indices originals;  ///< for each row, the row that stands for it, or itself
  std::shared_ptr<const SearchIndex> points;  ///< none for a supplied graph
  CompactGraph compact;
  Graph graph;  ///< the same as `compact`, until it is moved into a model
  Index k;
  double scale;
  std::optional<double> recall;
  LeftOut left_out;
};

/// By default, enough neighbours to span the tangent space and make a connected graph likely.
Index neighbor_count(const IsomapOptions& options, Index n, Index dims);

Nodes linked(Lists lists, Index k, bool close_rings, LeftOut left_out, Workers& workers);

/// Links the rows of a graph, in the options' space. If `may_tie`, supplied lists need not be
/// connected.
Nodes nodes_of(const NeighborGraph& graph, const IsomapOptions& options, Index dims, bool may_tie,
               Workers& workers);

}  // namespace uncrease::detail

// Mending a connected neighbour graph, and choosing the rows that may be its landmarks.
#pragma once

#include "graph/compact_graph.hpp"
#include "spaces/search_index.hpp"

namespace uncrease::detail {

struct Repair {
  /// The graph as it is, with every row a candidate.
  Repair(Graph whole, Workers& workers);

  Graph graph;
  CompactGraph compact;  ///< of `graph`
  Index n_cut = 0;
  Indices candidates;  ///< the rows that may be landmarks
};

/// Cuts short circuits, closes an open ring if there are points, and sets far rows aside.
void repair_graph(Repair& repair, const SearchIndex* points, Index k, Index d, Workers& workers);

}  // namespace uncrease::detail

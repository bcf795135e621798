// From geodesics to coordinates: y[c] = sum over a of axes[c][a] (g[a]^2 - row_means[a]), divided
// by divisors[c].
#pragma once

#include "graph/compact_graph.hpp"
#include "search/neighbors.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// The geodesics from the sources to all training rows: kept if they fit the budget, else not.
SharedMatrix keep_geodesics(const CompactGraph& graph, const Indices& sources, Index memory_budget,
                            Workers& workers);

/// Reads the kept geodesics, or recomputes them from the graph if there are none.
struct GeodesicSource {
  MatrixView kept;
  const CompactGraph* graph;
  const Indices& sources;
  Workers& workers;

  /// block(a, b) is the geodesic from source a to source b.
  [[nodiscard]] Matrix landmark_block() const;
  [[nodiscard]] Matrix extend_training_rows(const Extension& extension, Index n, Index d) const;
  /// `hops` holds lengths, not keys. A new row's geodesic is its least hop plus geodesic.
  [[nodiscard]] Matrix extend_new_rows(const Extension& extension, const Neighbors& hops,
                                       Index d) const;
};

}  // namespace uncrease::detail

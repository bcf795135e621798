// The Nystrom extension of landmark MDS, which maps geodesics g to coordinates y. Here y[c] = sum
// over a of axes[c][a] (g[a]^2 - row_means[a]), divided by divisors[c].
#pragma once

#include "graph/compact_graph.hpp"
#include "search/neighbors.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// Returns the geodesics from the sources to all nodes, or an empty matrix if over the budget.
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
  /// Embeds new rows, given the distances (not rdists) to their nearest nodes in `hops`. A row's
  /// geodesic is the minimum over those nodes of that distance plus the node's geodesic.
  [[nodiscard]] Matrix extend_new_rows(const Extension& extension, const Neighbors& hops,
                                       Index d) const;
};

}  // namespace uncrease::detail

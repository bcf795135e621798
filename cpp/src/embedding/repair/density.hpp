// Sorts the rows of a graph into those in dense regions, those in sparse ones, and outliers.
#pragma once

#include "graph/compact_graph.hpp"

namespace uncrease::detail::repair {

/// By node, the length of its k-th shortest edge, or of its longest if it has fewer.
Vector kth_lengths(const CompactGraph& graph, Index k, Workers& workers);

struct Density {
  /// Each kind of row is set aside for more purposes than those before it.
  enum class Kind : std::uint8_t {
    dense,
    sparse,   ///< in the sparsest tenth
    remote,   ///< far from the main body, if a tenth of the rows at most are
    outlier,  ///< far from the main body, in a group of at most k rows
  };

  [[nodiscard]] Indices rows_up_to(Kind kind) const;

  Vector radii;             ///< by node, the distance to the k-th neighbour
  std::vector<Kind> kinds;  ///< by row
};

/// Assumes that at most a tenth of the rows are outliers. The graph must be connected.
Density measure_density(const Graph& graph, const CompactGraph& compact, Index k, Workers& workers);

}  // namespace uncrease::detail::repair

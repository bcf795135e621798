// Which rows of a graph lie where rows are dense, and which lie far from all the rest.
#pragma once

#include "graph/compact_graph.hpp"

namespace uncrease::detail::repair {

/// By node, the length of its k-th shortest edge, or of its longest if it has fewer.
Vector kth_lengths(const CompactGraph& graph, Index k, Workers& workers);

struct Density {
  /// Each kind of row is set aside for more purposes than those before it.
  enum class Kind : std::uint8_t {
    dense,
    sparse,  ///< in the sparsest tenth
    island,  ///< far from the main body, with a tenth of the rows at the most
    far,     ///< alone, or with fewer rows than would be each other's neighbours
  };

  [[nodiscard]] Indices rows_up_to(Kind kind) const;

  Vector radii;             ///< by node, the distance to the k-th neighbour
  std::vector<Kind> kinds;  ///< by row
};

/// Takes a tenth of the rows as the most that may be outliers. The graph is connected.
Density measure_density(const Graph& graph, const CompactGraph& compact, Index k, Workers& workers);

}  // namespace uncrease::detail::repair

// Which rows of a graph lie where rows are dense, and which lie far from all the rest.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

struct Density {
  /// Each kind of row is set aside for more purposes than those before it.
  enum class Kind : std::uint8_t {
    dense,
    sparse,  ///< in the sparsest tenth
    remote,  ///< in an island that is a small share of the rows
    far,     ///< alone, or with fewer rows than would be each other's neighbours
  };

  [[nodiscard]] bool is_remote(Index row) const { return kinds[row] >= Kind::remote; }
  [[nodiscard]] Indices rows_up_to(Kind kind) const;

  Vector radii;  ///< the distance to the k-th neighbour, or to the last
  std::vector<Kind> kinds;
};

/// Takes a tenth of the rows as the most that may be outliers. The graph is connected.
Density measure_density(const Graph& graph, Index k, Workers& workers);

}  // namespace uncrease::detail

// What a node's own edges say: how sparse the data is there, and its dimension at that scale.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail::shape {

/// The middles of `count` equal parts of the population, or all of a smaller one.
Indices spread(Index population, Index count);

struct Surroundings {
  Surroundings(const Graph& of, Workers& workers);

  /// Pools Levina and Bickel's estimate over the nodes, as MacKay and Ghahramani advise.
  [[nodiscard]] double local_dimension(Index k) const;

  const Graph& graph;
  std::vector<std::int32_t> ranks;  ///< of each entry among its node's, from 1
  Vector radii;
  /// Samples are drawn from this order, so that they do not depend on the order of the rows.
  Indices densest_first;
};

}  // namespace uncrease::detail::shape

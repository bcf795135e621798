// The best-matching units, topographic error and U-matrix of a fitted map, in its own metric.
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/coupling.hpp"
#include "prototypes/engine/lattice.hpp"
#include "uncrease/som.hpp"

namespace uncrease {

using namespace detail;

Indices map_winners(MatrixView prototypes, const Grid& grid, double winner_sigma, SampleView X,
                    const Space& space, const Execution& execution) {
  check_grid(grid, prototypes);
  Coupling coupling{Coupling::Rule::kohonen, 1, grid};
  if (winner_sigma != 0) {
    check_positive("winner_sigma", winner_sigma);
    coupling = {Coupling::Rule::heskes, winner_sigma, grid};
  }
  Workers workers(execution);
  const Query query(prototypes, X, space, workers);
  check_rule(coupling.rule, query.rows.traits());
  return labels_of(
      winner_rule(coupling, workers)->winners(query.encoded, {query.rows, grid.units()}).found);
}

double topographic_error(MatrixView prototypes, const Grid& grid, SampleView X, const Space& space,
                         const Execution& execution) {
  check_grid(grid, prototypes);
  Workers workers(execution);
  const Query query(prototypes, X, space, workers);
  const Neighbors found = nearest_of(query.encoded, query.rows, std::min<Index>(2, grid.units()));
  Vector apart(X.rows);
  for (Index r = 0; r < X.rows; ++r) {
    apart[r] = are_adjacent(grid, found.at(r, 0).index, found.at(r, found.k - 1).index) ? 0 : 1;
  }
  return query.rows.mean(std::move(apart));
}

Matrix u_matrix(MatrixView prototypes, const Grid& grid, const Space& space,
                const Execution& execution) {
  check_grid(grid, prototypes);
  Workers workers(execution);
  const Rows units = prototype_rows("prototypes", prototypes, space, workers);
  Vector scratch;
  const MatrixView encoded = units.read(0, units.size(), scratch);
  const IndexMatrix edges = grid_edges(grid, execution);
  Matrix means(grid.height, grid.width);
  Vector counts(grid.units());
  for (Index e = 0; e < edges.rows; ++e) {
    const double length = units.metric().distance(encoded, edges(e, 0), edges(e, 1));
    for (const Index unit : {edges(e, 0), edges(e, 1)}) {
      means.values[unit] += length;
      ++counts[unit];
    }
  }
  for (Index unit = 0; unit < grid.units(); ++unit)
    means.values[unit] /= std::max(counts[unit], 1.0);
  unscale(means.values, units.boundary.scale);
  return means;
}

}  // namespace uncrease

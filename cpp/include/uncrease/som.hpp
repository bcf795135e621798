// Self-organising maps after Kohonen, and after Heskes (1999).
#pragma once

#include <cstdint>
#include <optional>

#include "uncrease/lattice.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease {

/// How a map starts. `automatic` races the principal axes against the geodesic ones.
enum class MapInit : std::uint8_t { automatic, pca, intrinsic, random, given };

/// The settings of map_fit. Sigma and the rate fall geometrically from first to last.
struct MapOptions {
  bool heskes = false;  ///< which needs the batch algorithm, and takes no learning rates
  /// A side left out follows from about 5 sqrt(n) units in the seed's aspect ratio.
  std::optional<Index> grid_height;
  std::optional<Index> grid_width;
  Grid::Lattice lattice = Grid::Lattice::rectangular;
  Grid::Topology topology = Grid::Topology::plane;
  /// Default: the widest that leaves the start's order intact. That is half the long side if it has
  /// none, and else from 1.5 down to 0.5.
  std::optional<double> sigma_init;
  double sigma_final = 0.5;
  std::optional<double>
      lr_init;  ///< default: 1 in batch; online 0.5, or 0.05 from a near-final start
  std::optional<double> lr_final;  ///< default: 0.01 online, lr_init in batch
  Algorithm algorithm = Algorithm::batch;
  MapInit init = MapInit::automatic;
  Matrix given;  ///< the starting prototypes of MapInit::given
  Training training;
  Space space;  ///< a Heskes map takes the Euclidean or the cosine metric
};

/// A trained map, with one prototype per unit of its grid.
struct MapModel {
  Matrix prototypes;
  Grid grid;
  MapInit init = MapInit::random;
  double winner_sigma = 0;  ///< the neighbourhood in Heskes's winner rule; 0 for the nearest unit
  Indices labels;           ///< of the rows last trained on
  Vector loss_history;
  Vector masses;    ///< per unit, the weight of the rows seen so far
  Matrix observed;  ///< the same by column, if any of them had gaps
};

/// Lays a grid of prototypes over the rows of X, so that neighbours on the grid are near in the
/// data.
MapModel map_fit(SampleView X, const MapOptions& options = {}, const Execution& execution = {});

/// One pass over new rows at the schedule's final values.
MapModel map_resume(const MapModel& model, SampleView X, const MapOptions& options,
                    const Execution& execution = {});

/// Each row's winning unit: the nearest if winner_sigma is 0, else the one by Heskes's rule.
Indices map_winners(MatrixView prototypes, const Grid& grid, double winner_sigma, SampleView X,
                    const Space& space, const Execution& execution = {});

/// The weighted share of rows whose two nearest units don't touch.
double topographic_error(MatrixView prototypes, const Grid& grid, SampleView X, const Space& space,
                         const Execution& execution = {});

/// Each unit's mean distance to those that it touches, height x width.
Matrix u_matrix(MatrixView prototypes, const Grid& grid, const Space& space,
                const Execution& execution = {});

/// map_winners in Euclidean space. It and the next two are templates only so that a final `{}` is
/// not ambiguous.
template <class = void>
Indices map_winners(MatrixView prototypes, const Grid& grid, double winner_sigma, SampleView X,
                    const Execution& execution = {}) {
  return map_winners(prototypes, grid, winner_sigma, X, Space(), execution);
}
/// topographic_error in Euclidean space.
template <class = void>
double topographic_error(MatrixView prototypes, const Grid& grid, SampleView X,
                         const Execution& execution = {}) {
  return topographic_error(prototypes, grid, X, Space(), execution);
}
/// u_matrix in Euclidean space.
template <class = void>
Matrix u_matrix(MatrixView prototypes, const Grid& grid, const Execution& execution = {}) {
  return u_matrix(prototypes, grid, Space(), execution);
}

}  // namespace uncrease

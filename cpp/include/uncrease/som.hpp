// Self-organising maps after Kohonen, and after Heskes (1999).
#pragma once

#include <cstdint>
#include <optional>

#include "uncrease/lattice.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease {

/// How a map is initialised. `automatic` tries the principal and the geodesic axes and picks one.
enum class MapInit : std::uint8_t { automatic, pca, intrinsic, random, given };

/// The settings of map_fit. Sigma and the learning rate decay geometrically.
struct MapOptions {
  bool heskes = false;  ///< Heskes's rule, which needs the batch algorithm and no learning rates
  /// An omitted side is chosen to give about 5 sqrt(n) units, in the seed's aspect ratio.
  std::optional<Index> grid_height;
  std::optional<Index> grid_width;
  Grid::Lattice lattice = Grid::Lattice::rectangular;
  /// std::nullopt takes it from find_shape: a ring or a tube gets a cylinder, and a torus a torus.
  std::optional<Grid::Topology> topology = Grid::Topology::plane;
  /// Default: the largest sigma that preserves the order of the initial map. That is between 0.5
  /// and 1.5, or half the long side if the initial map is unordered.
  std::optional<double> sigma_init;
  double sigma_final = 0.5;
  /// Default: 1 in batch. Online it is 0.5, or 0.05 if the initial map is nearly final.
  std::optional<double> lr_init;
  std::optional<double> lr_final;  ///< default: 0.01 online, lr_init in batch
  Algorithm algorithm = Algorithm::batch;
  MapInit init = MapInit::automatic;
  Matrix given;  ///< the starting prototypes of MapInit::given
  Training training;
  Space space;  ///< a Heskes map takes the Euclidean or the cosine metric
};

/// A trained map, with one prototype per unit of its grid.
struct MapModel : PrototypeModel {
  Grid grid;
  MapInit init = MapInit::random;
  double winner_sigma = 0;  ///< the sigma of Heskes's rule; 0 assigns rows to the nearest unit
  Vector masses;            ///< per unit, the weight of the rows seen so far
  Matrix observed;          ///< `masses` per column, if any rows had missing values

  /// Each row's best-matching unit, which for a Heskes map need not be the nearest.
  [[nodiscard]] Indices predict(SampleView X, const Execution& execution = {}) const;
  [[nodiscard]] double topographic_error(SampleView X, const Execution& execution = {}) const;
  [[nodiscard]] Matrix u_matrix(const Execution& execution = {}) const;
};

/// Fits a grid of prototypes to X, so that neighbours on the grid are close in the data.
MapModel map_fit(SampleView X, const MapOptions& options = {}, const Execution& execution = {});

/// Continues training with one pass over new rows, at the final values of the schedules. It keeps
/// the space of the model, and a Heskes map keeps its rule. The options must agree with the grid.
MapModel map_resume(const MapModel& model, SampleView X, const MapOptions& given,
                    const Execution& execution = {});

/// Returns each row's best-matching unit: by Heskes's rule, or the nearest if winner_sigma is 0.
Indices map_winners(MatrixView prototypes, const Grid& grid, double winner_sigma, SampleView X,
                    const Space& space, const Execution& execution = {});

/// Returns the weighted fraction of rows whose two nearest units are not adjacent.
double topographic_error(MatrixView prototypes, const Grid& grid, SampleView X, const Space& space,
                         const Execution& execution = {});

/// Returns each unit's mean distance to its adjacent units, as a height x width matrix.
Matrix u_matrix(MatrixView prototypes, const Grid& grid, const Space& space,
                const Execution& execution = {});

}  // namespace uncrease

// Seeds (starting coordinates for a map) from PCA or Isomap, and the choice between the two.
#pragma once

#include <cstdint>
#include <vector>

#include "uncrease/execution.hpp"
#include "uncrease/matrix.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease {

/// The topology and the number of a seed's coordinates.
struct Chart {
  enum class Kind : std::uint8_t {
    flat,      ///< each coordinate in [-0.5, 0.5]; a constant one is 0
    periodic,  ///< a phase in [0, 1), then flat coordinates
    sphere,    ///< latitude and longitude in radians; dim must be 2
    torus,     ///< one phase in [0, 1) per dimension
  };

  Kind kind = Kind::flat;
  Index dim = 2;
};

/// One matrix per chart, each padded with zero columns to the largest dim. All charts come from
/// one Landmark-Isomap embedding.
std::vector<Matrix> intrinsic_seed(MatrixView X, const std::vector<Chart>& charts,
                                   const Execution& execution = {});

/// Like intrinsic_seed, but from the principal components.
std::vector<Matrix> pca_seed(MatrixView X, const std::vector<Chart>& charts,
                             const Execution& execution = {});

/// The outcome of race_seeds. The seed with the higher evidence is chosen.
struct Race {
  bool intrinsic_wins = false;
  Matrix coords;  ///< the chosen seed's coordinates, n x dim
  double pca_evidence = 0;
  double intrinsic_evidence = 0;
};

/// Fits a smooth decoder from each seed's coordinates back to X, and compares REML evidence.
/// Isomap measures in `space`. PCA and the decoder see the rows after its divisors, and as unit
/// vectors under the cosine metric.
Race race_seeds(MatrixView X, const Chart& chart = {}, const Execution& execution = {},
                const Space& space = {});

}  // namespace uncrease

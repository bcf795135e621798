// What all prototype models share: how they train, and how new rows meet their prototypes.
#pragma once

#include <cstdint>
#include <functional>

#include "uncrease/spaces.hpp"

namespace uncrease {

/// Whether prototypes move after each sample, or once per epoch and on all threads.
enum class Algorithm : std::uint8_t { online, batch };

/// The length of a training, and its random numbers.
struct Training {
  Index max_iter = 100;  ///< epochs
  std::uint64_t random_seed = 42;
  /// Called after each epoch, counted from 0, on the calling thread. Returning true stops.
  std::function<bool(Index epoch, double loss)> callback;
};

/// Each row's k nearest prototypes.
Nearest nearest_prototypes(MatrixView prototypes, SampleView X, Index k, const Space& space = {},
                           const Execution& execution = {});

/// The distance, not squared, from each row to each prototype.
Matrix prototype_distances(MatrixView prototypes, SampleView X, const Space& space = {},
                           const Execution& execution = {});

/// The weighted mean distance to the nearest prototype.
double quantization_error(MatrixView prototypes, SampleView X, const Space& space = {},
                          const Execution& execution = {});

/// A value for each NaN of X, row by row, from that row's nearest prototype.
Vector imputed_cells(MatrixView prototypes, SampleView X, const Space& space = {},
                     const Execution& execution = {});

/// Each prototype's cluster, numbered by their lowest prototypes. Without `n_clusters`, they are
/// the regions that valleys in the density of X part.
Indices cluster_prototypes(MatrixView prototypes, SampleView X,
                           std::optional<Index> n_clusters = {}, const Space& space = {},
                           const Execution& execution = {});

/// The commonest label, from 0 up, of the rows that each prototype wins, and the lowest of equals.
/// A prototype without rows takes the label of the nearest that has some.
Indices label_prototypes(MatrixView prototypes, const Indices& winners, const Indices& labels,
                         const Space& space = {}, const Execution& execution = {});

}  // namespace uncrease

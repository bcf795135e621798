// What all prototype models share: how they train, and how new rows meet their prototypes.
#pragma once

#include <cstdint>
#include <functional>

#include "uncrease/spaces.hpp"

namespace uncrease {

enum class Algorithm : std::uint8_t { online, batch };

struct Training {
  Index max_iter = 100;  ///< epochs
  std::uint64_t random_seed = 42;
  /// Called after each epoch, counted from 0, on the calling thread. Returning true stops.
  std::function<bool(Index epoch, double loss)> callback;
};

/// The geometric schedule from `first` at step 0 to `last` at `last_step`.
double schedule_value(double first, double last, Index step, Index last_step);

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

}  // namespace uncrease

// What all prototype models share: training settings, and queries against fitted prototypes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "uncrease/clusters.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease {

/// Whether prototypes move after each sample, or once per epoch and on all threads.
enum class Algorithm : std::uint8_t { online, batch };

/// The number of epochs, the random seed and the progress callback.
struct Training {
  /// The number of epochs over all rows. By default it is chosen from the data. A map or a gas gets
  /// 100 epochs for up to 2,000 rows, and a shorter schedule for more.
  std::optional<Index> max_iter;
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

/// Imputes each NaN of X from its row's nearest prototype. The values are in row-major order.
Vector imputed_cells(MatrixView prototypes, SampleView X, const Space& space = {},
                     const Execution& execution = {});

/// Labels each prototype by majority vote of its rows. Labels count from 0, and ties go to the
/// lowest. A prototype without rows takes the label of the nearest one that has rows.
Indices label_prototypes(MatrixView prototypes, const Indices& winners, const Indices& labels,
                         const Space& space = {}, const Execution& execution = {});

/// What every trained map and gas has. Its methods measure in the space that it was trained in.
struct PrototypeModel {
  Matrix prototypes;
  Space space;
  Indices labels;  ///< the best-matching unit of each row last trained on
  Vector loss_history;

  /// Each row's k nearest prototypes.
  [[nodiscard]] Nearest nearest(SampleView X, Index k = 1, const Execution& execution = {}) const {
    return nearest_prototypes(prototypes, X, k, space, execution);
  }
  /// The distance from each row to each prototype.
  [[nodiscard]] Matrix distances(SampleView X, const Execution& execution = {}) const {
    return prototype_distances(prototypes, X, space, execution);
  }
  /// The weighted mean distance to the nearest prototype.
  [[nodiscard]] double quantization_error(SampleView X, const Execution& execution = {}) const {
    return uncrease::quantization_error(prototypes, X, space, execution);
  }
};

}  // namespace uncrease

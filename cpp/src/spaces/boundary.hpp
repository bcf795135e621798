// Converts rows in the user's units to encoded points, and converts results back.
#pragma once

#include "spaces/metric.hpp"

namespace uncrease::detail {

void check_space(const Space& space, Index cols);

/// Encodes rows by applying the divisors, a power-of-two scale and the metric's encoding.
struct Boundary {
  Boundary(Space own_space, double own_scale, Workers& workers);

  /// Whether encoding leaves a row unchanged.
  [[nodiscard]] bool is_plain() const {
    return metric->traits.plain && scale == 1 && !space.divisors;
  }
  void divide(double* cells, const Node* columns, Index count) const;
  /// Encodes in place, for a flat metric. `columns` holds the column indices of a sparse row.
  void encode_row(double* cells, const Node* columns, Index count) const;
  [[nodiscard]] Matrix encode(Matrix rows) const;
  [[nodiscard]] Matrix decode(MatrixView encoded) const;

  /// Converts reduced distances to distances in the user's units.
  void to_distances(Vector& rdists) const;
  /// Converts a mean rdist to the user's units: squared if rdists are, else a distance.
  [[nodiscard]] double loss(double mean_rdist) const;

  Space space;
  double scale;
  std::shared_ptr<const Metric> metric;
};

}  // namespace uncrease::detail

// The one place where the user's units become frames, and results come back.
#pragma once

#include "spaces/metric.hpp"

namespace uncrease::detail {

void check_space(const Space& space, Index cols);

/// A frame is a row over the space's divisors, times a power of two, in the metric's form.
struct Boundary {
  Boundary(Space own_space, double own_scale, Workers& workers);

  /// Whether a row is its own frame.
  [[nodiscard]] bool is_plain() const {
    return metric->traits.plain && scale == 1 && !space.divisors;
  }
  void divide(double* cells, const Node* columns, Index count) const;
  /// In place, for a flat metric. `columns` names the cells of a sparse row.
  void encode_row(double* cells, const Node* columns, Index count) const;
  [[nodiscard]] Matrix encode(Matrix rows) const;
  [[nodiscard]] Matrix decode(MatrixView encoded) const;

  /// Turns keys into distances.
  void to_distances(Vector& rdists) const;
  /// A mean key in the user's units: a squared distance if it is one, else a distance.
  [[nodiscard]] double loss(double mean_rdist) const;

  Space space;
  double scale;
  std::shared_ptr<const Metric> metric;
};

}  // namespace uncrease::detail

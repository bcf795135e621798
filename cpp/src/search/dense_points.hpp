// The encoded points of a dense index. Float32 rows that need no encoding are borrowed, and are
// widened as a whole only for the exact searches. Widening is exact, so it changes no bit.
#pragma once

#include <memory>

#include "numeric/lazy.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// May borrow the source of the rows. Copies share their points.
class DensePoints {
 public:
  explicit DensePoints(const Rows& rows);

  [[nodiscard]] Index size() const { return size_; }
  /// Whether they are float32, and all() has not been called.
  [[nodiscard]] bool is_narrow() const { return floats_ != nullptr && !own_->built(); }
  [[nodiscard]] MatrixView all() const;
  /// The points [first, last) of float32 rows.
  MatrixView read(Index first, Index last, Vector& scratch) const;
  [[nodiscard]] DensePoints subset(const Indices& rows) const;
  [[nodiscard]] bool equal(Index a, Index b) const;
  void rdists(const DistanceKernels::Norm& norm, Index row, const Node* listed, Index count,
              double* out) const;

 private:
  [[nodiscard]] const float* float_row(Index row) const { return floats_ + places_[row] * stride_; }

  Index size_;
  Index cols_;
  Index stride_ = 0;  // of the float32 rows
  const float* floats_ = nullptr;
  std::vector<Node> places_;  // of the points among the float32 rows
  const double* doubles_ = nullptr;
  std::shared_ptr<Lazy<Vector>> own_ = std::make_shared<Lazy<Vector>>();
};

}  // namespace uncrease::detail

// Squared distances estimated as |q|^2 + |p|^2 - 2 q.p in float32, with a proven error bound.
//
// After centring, the roundings of the inputs, the norms and the product add up to at most
// c (|q|^2 + |p|^2), with c = (3 dims + 16) 2^-24. As |p|^2 <= 2 |q|^2 + 2 d^2, an estimate of the
// key d^2 is off by at most c (3 |q|^2 + 2 d^2): a far outlier harms no query but itself. The same
// holds when a point's non-negative offset is counted in both its key and its norm.
#pragma once

#include <vector>

#include "numeric/buffer.hpp"
#include "numeric/workers.hpp"
#include "spaces/shortlist_kernels.hpp"

namespace uncrease::detail {

class Estimates {
 public:
  /// Rows ready to be queries, padded to whole tiles.
  struct Queries {
    std::vector<float> values;
    std::vector<float> norms;
    std::vector<float> margins;  ///< the part of the error bound that does not grow with the key
  };

  /// `offsets` is empty, or holds one value per point that is added to its keys.
  Estimates(MatrixView points, const Vector& offsets, Workers& workers);

  void prepare(MatrixView rows, Queries& queries) const;

  /// Estimates from `rows` queries to `cols` points, with padded(cols) values per row. The first
  /// query is a multiple of ShortlistKernels::kRows, and the first point one of kPanel. Padding
  /// columns hold infinity.
  void fill(const Queries& queries, Index first_query, Index rows, Index first_point, Index cols,
            std::vector<float>& tile) const;

  /// If k points have estimates up to `estimate`, the k nearest all have estimates below this.
  [[nodiscard]] float limit(float estimate, float margin) const {
    return (estimate + margin) * growth_ + margin;
  }

  const ShortlistKernels& kernels;

 private:
  Index dims_;
  Vector centre_;
  double scale_ = 1;
  float error_;
  float growth_;
  Buffer<float> packed_;  // -2 p
  std::vector<float> norms_;
};

}  // namespace uncrease::detail

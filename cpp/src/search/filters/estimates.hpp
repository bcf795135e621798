// Squared distances estimated as |q|^2 + |p|^2 - 2 q.p in float32, with a proven error bound. No
// result depends on an estimate, since filters only drop points that the bound rules out.
//
// After centring, the roundings of the inputs, the norms and the product add up to at most
// c (|q|^2 + |p|^2), with c = (3 dims + 16) 2^-24. As |p|^2 <= 2 |q|^2 + 2 d^2, an estimate of d^2
// is off by at most c (3 |q|^2 + 2 d^2). So an outlier loosens the bound of no query but itself.
// The same holds when a point's non-negative offset is counted in both its distance and its norm.
//
// A query's missing value is set to the centre, and the points' squares in that column are
// subtracted again. Those squares add their own share of c to the query's margin.
//
// Half a Manhattan distance is the sum of max(q, p), less half the sums of q and of p. The same
// bound holds for that estimate, with the sum of the absolute entries in place of a squared norm.
//
// Quantized estimates scale each vector to a length of 32,000 and round it to 16-bit integers. That
// moves it by e = sqrt(dims) / 64,000 of its length, adds 2e to c, and halves the work.
#pragma once

#include "numeric/scaling.hpp"
#include "numeric/workers.hpp"
#include "search/filters/estimate_kernels.hpp"
#include "search/filters/int16_kernels.hpp"
#include "search/neighbors.hpp"
#include "spaces/distance_kernels.hpp"

namespace uncrease::detail {

inline constexpr float kNoLimit = std::numeric_limits<float>::infinity();

/// Borrows the points.
class Estimates {
 public:
  /// Rows that are ready to be queries, padded to whole tiles.
  struct Queries {
    std::vector<float> values;
    std::vector<float> norms;
    std::vector<float> units;    ///< the size of one integer step, if the values are quantized
    std::vector<float> margins;  ///< the part of the error bound that does not grow with d^2
    std::vector<Node> missing;   ///< the missing columns of each query in turn
    Indices missing_starts;      ///< empty if queries may not have missing values

    /// The factor that scales a sum over a query's observed columns up to all columns.
    [[nodiscard]] double stretch(Index query, Index dims) const {
      if (missing_starts.empty()) return 1;
      const Index observed = dims - (missing_starts[query + 1] - missing_starts[query]);
      return static_cast<double>(dims) / static_cast<double>(observed);
    }
  };

  /// `offsets` is empty, or holds one non-negative value per point that is added to its distances.
  /// With `missing`, queries may hold NaN, and their estimates are sums over the other columns.
  /// `manhattan` allows neither. Only complete Euclidean rows can be quantized.
  Estimates(MatrixView all, const Vector& offsets, bool missing, bool manhattan, bool quantized,
            Workers& workers);

  /// The constant c of the error bound, for complete queries.
  static float error_of(Index dims, bool quantized);

  void prepare(MatrixView rows, Queries& queries) const;

  /// Estimates from `rows` queries to `cols` points, with padded(cols) values per row. The first
  /// query must be a multiple of EstimateKernels::kRows, and the first point one of kPanel. Padding
  /// columns hold infinity.
  void fill(const Queries& queries, Index first_query, Index rows, Index first_point, Index cols,
            std::vector<float>& tile) const;

  /// If k points have estimates up to `estimate`, the k nearest all have estimates below this.
  [[nodiscard]] float limit(float estimate, float margin) const {
    return limit_of(estimate, margin, error_);
  }
  /// The same for any c. The factor is at least (1 + 2c) / (1 - 2c), up to kLargestError.
  static float limit_of(float estimate, float margin, float error) {
    return (estimate + margin) * (1 + 5 * error) + margin;
  }
  static constexpr float kLargestError = 0.02F;
  /// The margin of a query of this squared norm. Its last term covers underflow.
  static float margin_of(float error, float norm, Index dims) {
    return 3 * error * norm + static_cast<float>(dims) * 0x1p-100F;
  }
  /// Scales points of this size to about 2^30. Float32 squares then neither overflow for distant
  /// queries nor underflow for data beside an outlier.
  static double scale_for(double size) { return std::min(unit_scale(size), 0x1p370) * 0x1p30; }

  MatrixView points;
  const EstimateKernels& kernels;
  const DistanceKernels::Norm& exact;  ///< computes the sums that are estimated here

 private:
  // Lists a row's missing columns, and returns the sum of the points' largest squares in them.
  float fill_missing(const double* row, Vector& filled, Queries& queries) const;
  // Rounds a row whose squared norm is known, and returns the size of one integer step.
  float quantize(const double* row, float norm, Index step, float* out) const;

  const Int16Kernels& int16_;
  Index dims_;
  bool manhattan_;
  bool quantized_;
  Index words_;  // of a row: its floats, or its pairs of integers
  Vector centre_;
  double scale_ = 1;
  float error_;
  Buffer<float> packed_;  // -2 p, or p for Manhattan distances
  std::vector<float> norms_;
  std::vector<float> units_;
  Table<float> squares_;  // by column and point, for missing values
  std::vector<float> largest_squares_;
};

}  // namespace uncrease::detail

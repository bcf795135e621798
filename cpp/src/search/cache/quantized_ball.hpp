// The rows of a ball in 16-bit integers, kept for many searches for their nearest points.
//
// With the ball's pivot as the origin, the squared distance from a row y to a point z is |y|^2 + c
// - 2 y.z, where the point's cost c is |z|^2 plus its offset. Integer products give that within a
// proven error. Exact distances decide among the points that are left, so the bits are those of
// brute force.
#pragma once

#include <optional>

#include "search/filters/int16_kernels.hpp"
#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// Some rows, with their squared distances from a pivot.
struct Ball {
  Index pivot;
  std::vector<Node> members;
  Vector rdists;
  double radius;
};

/// The points that may be the nearest of some row in a ball.
struct BallCandidates {
  MatrixView points;      ///< all points; the next two cover them all too
  const Vector& offsets;  ///< empty, or added to each point's squared distances
  Vector rdists;          ///< to the pivot
  Indices listed;         ///< the candidates, ascending

  [[nodiscard]] double offset(Index point) const { return offsets.empty() ? 0 : offsets[point]; }
  [[nodiscard]] double cost(Index point) const { return rdists[point] + offset(point); }
};

class QuantizedBall {
 public:
  /// The bytes that it keeps per row.
  static Index row_bytes(Index dims) { return 2 * padded(dims, 2); }

  QuantizedBall(const Rows& rows, const Ball& ball, MatrixView pivots);

  /// Finds the nearest points of the ball's first rows, and returns for how many. It stops where
  /// its bounds leave so many points that the float32 filter would be faster. It does not write
  /// the distances.
  Index search(const Rows& rows, const Ball& ball, const BallCandidates& candidates,
               const Neighbors& found) const;

 private:
  struct Rounded;
  class ExactPass;

  [[nodiscard]] std::optional<Rounded> rounded(const BallCandidates& candidates, double radius,
                                               const Int16Kernels& kernels) const;

  Vector pivot_;
  Index pairs_;
  Buffer<Int16Kernels::Pair> panels_;
};

}  // namespace uncrease::detail

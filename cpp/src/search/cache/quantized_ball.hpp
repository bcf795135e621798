// The rows of a ball in 16-bit integers, kept for many searches of their nearest points.
//
// Seen from the ball's pivot, a row y costs |y|^2 + c - 2 y.z at a point z whose own cost is c.
// Integer products give that to within a proven error, or a lower bound on it if wide vectors stand
// in by their outlines. Exact keys decide among the points that those cannot rule out.
#pragma once

#include <optional>

#include "search/cache/leading_axes.hpp"
#include "search/filters/int16_kernels.hpp"
#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// Some rows, and how far they lie from a pivot.
struct Ball {
  Index pivot;
  std::vector<Node> members;
  Vector rdists;
  double radius;
};

/// The points that may win a row of a ball.
struct Rivals {
  MatrixView points;       ///< all, and so are the next three
  const Vector& offsets;   ///< none, or what is added to a point's keys
  MatrixView coordinates;  ///< none, or those on the leading axes, from the first pivot
  Vector rdists;           ///< to the pivot
  Indices listed;          ///< ascending

  [[nodiscard]] double offset(Index point) const { return offsets.empty() ? 0 : offsets[point]; }
  [[nodiscard]] double cost(Index point) const { return rdists[point] + offset(point); }
};

class QuantizedBall {
 public:
  /// The bytes that it keeps per row.
  static Index row_bytes(Index dims);

  QuantizedBall(const Rows& rows, const Ball& ball, MatrixView pivots,
                const std::optional<LeadingAxes>& axes);

  /// Finds the winners of the ball's first rows, and returns of how many. It stops where its bounds
  /// leave so many points that float32 estimates of whole rows would be faster. Their keys are
  /// written only if there are axes.
  Index search(const Rows& rows, const Ball& ball, const Rivals& rivals,
               const Neighbors& found) const;

 private:
  struct Rounded;
  class Contest;

  [[nodiscard]] std::optional<Rounded> rounded(const Rivals& rivals, double radius,
                                               const Int16Kernels& kernels) const;

  Vector pivot_;      // or its coordinates on the axes
  double reach_ = 0;  // from the origin of those, whose rounding grows with it
  Index pairs_;
  Buffer<Int16Kernels::Pair> panels_;
};

}  // namespace uncrease::detail

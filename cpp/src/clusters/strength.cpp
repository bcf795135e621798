#include "clusters/strength.hpp"

#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"

namespace uncrease::detail {
namespace {

// Added to a border's weight, in rows, since a few edges may be missing by chance.
constexpr double kChanceWeight = 0.2;
// What a valley and a step count for, beside a bottleneck.
constexpr double kValley = 1.15;
constexpr double kStep = 0.35;
// In many dimensions the estimates of density are noisy, so a greater difference counts no more.
constexpr double kMostDepth = 3;
// A border is never expected to be lighter than the share 1 / kMostEdgesApart.
constexpr double kMostEdgesApart = 100;

// Estimates the distance between two centres, in edges. A landmark sees only the part of it that
// points its way, which is a third of its square in three dimensions.
double edges_apart(const Side& a, const Side& b) {
  double square = 0;
  for (Index i = 0; i < kPositionLandmarks; ++i) {
    const double offset = a.position[i] / a.mass - b.position[i] / b.mass;
    square += offset * offset;
  }
  const double edge = (a.edge_length + b.edge_length) / (a.mass + b.mass);
  return std::clamp(std::sqrt(3 * square / kPositionLandmarks) / edge, 1.0, kMostEdgesApart);
}

double mean_sparsity(Index sum, Index weight) {
  return static_cast<double>(sum) / static_cast<double>(weight) / (2 * kSparsitySteps);
}

}  // namespace

double threshold_for(double resolution) {
  check_positive("resolution", resolution);
  return kThreshold - portable_log(resolution);
}

double strength_of(const Side& a, const Side& b, const Border& border, double row_size) {
  const double first = mean_sparsity(a.sparsity, a.size);
  const double second = mean_sparsity(b.sparsity, b.size);
  const double rows = static_cast<double>(border.weight) / row_size;
  double apart = 1;
  double depth = kMostDepth;
  if (border.weight > 0) {
    apart = edges_apart(a, b);
    depth = mean_sparsity(border.sparsity, border.weight) - std::max(first, second);
  }
  // A valley is more certain the more rows it has: it counts with their power 3/4.
  const double root = std::sqrt(rows + 1);
  const double valley = std::clamp(depth, 0.0, kMostDepth) * (root * std::sqrt(root));
  const double bottleneck =
      static_cast<double>(std::min(a.size, b.size)) / row_size / apart / (rows + kChanceWeight);
  return portable_log(bottleneck) +
         kValley * portable_log(valley + std::sqrt(valley * valley + 1)) +
         kStep * std::min(std::abs(first - second), kMostDepth);
}

double gain_of(double strength, double threshold, double a, double b) {
  const double excess = strength - threshold;
  return excess / std::sqrt(1 + excess * excess) * (a * b);
}

}  // namespace uncrease::detail

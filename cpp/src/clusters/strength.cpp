#include "clusters/strength.hpp"

#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"

namespace uncrease::detail {
namespace {

// Added to a border's weight, in rows, since a few edges may be missing by chance.
constexpr double kChanceWeight = 0.0625;
// What a valley and the share of edges that leave a side count for, beside a bottleneck.
constexpr double kValley = 1.5;
constexpr double kLeak = 1.7;
// In many dimensions the estimates of density are noisy, so a deeper valley counts no more.
constexpr double kMostDepth = 3;
// Centres that are farther apart than this count as this far.
constexpr double kMostEdgesApart = 100;
// A long, thin shape has many places where it may be narrow by chance. Centres that are this many
// edges apart need a border half as heavy, or a quarter of all rings would be cut.
constexpr double kLong = 24;

// Estimates the distance between two centres, in edges of the sparser side. A landmark sees only
// the part of it that points its way, which is a third of its square in three dimensions.
double edges_apart(const Side& a, const Side& b) {
  double square = 0;
  for (Index i = 0; i < kPositionLandmarks; ++i) {
    const double offset = a.position[i] / a.mass - b.position[i] / b.mass;
    square += offset * offset;
  }
  const double edge = std::max(a.edge_length / a.mass, b.edge_length / b.mass);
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

double strength_of(const Side& a, const Side& b, const Border& border, const WeightedGraph& graph) {
  const double first = mean_sparsity(a.sparsity, a.size);
  const double second = mean_sparsity(b.sparsity, b.size);
  const double rows = static_cast<double>(border.weight) / graph.row_size;
  double apart = 1;
  double depth = kMostDepth;
  if (border.weight > 0) {
    apart = edges_apart(a, b);
    depth = mean_sparsity(border.sparsity, border.weight) - std::max(first, second);
  }
  // A valley is more certain the more rows it has.
  const double valley = std::clamp(depth, 0.0, kMostDepth) * std::sqrt(rows + 1);
  // A border is less likely to be light by chance in more dimensions, and between larger parts.
  const double sizes = JoinSize(a.size).with(JoinSize(b.size)) /
                       std::sqrt(std::sqrt(static_cast<double>(graph.total)));
  const double expected =
      sizes / graph.row_size / (apart * (1 + apart / kLong)) * std::sqrt(graph.dimension);
  const auto leak = [&](const Side& side) {
    return static_cast<double>(side.outer) / static_cast<double>(side.size);
  };
  return portable_log(expected / (rows + kChanceWeight)) +
         kValley * portable_log(valley + std::sqrt(valley * valley + 1)) -
         kLeak * (leak(a) + leak(b));
}

double gain_of(double strength, double threshold, double a, double b) {
  const double excess = strength - threshold;
  return excess / std::sqrt(4 + excess * excess) * std::sqrt(a * b);
}

}  // namespace uncrease::detail

#include "graph/scores.hpp"

namespace uncrease::detail {
namespace {

constexpr double kLeastRatio = 0x1p-100;  // keeps the score finite beside nodes that all coincide

}  // namespace

Vector scores(const Neighbors& hops, const Vector& radii) {
  Vector result(hops.rows);
  for (Index row = 0; row < hops.rows; ++row) {
    double own = 0;
    double sum = 0;
    for (Index rank = 0; rank < hops.k; ++rank) {
      if (rank < kScoreRank) own = std::max(own, hops.at(row, rank).rdist);
      sum += radii[hops.at(row, rank).index];
    }
    const double usual = std::max(sum / static_cast<double>(hops.k), kLeastRatio * own);
    result[row] = usual > 0 ? -(own / usual) : -1;
  }
  return result;
}

}  // namespace uncrease::detail

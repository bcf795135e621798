#include "search/cache/balls.hpp"

#include <cmath>

#include "numeric/arrays.hpp"
#include "search/farthest_points.hpp"
#include "search/nearest.hpp"
#include "spaces/outliers.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kBallRows = 1536;  // at most; smaller balls spend their time on the set-up
constexpr Index kCacheBudget = Index{1} << 29;  // bytes

// Farthest-point sampling reaches every cluster. Each such point then moves to the mean of the rows
// nearest to it, which is more central.
Matrix choose_pivots(const Matrix& sample, Index count, Workers& workers) {
  const Rows rows("X", sample, {}, workers);
  const auto points = make_index("X", sample, {}, workers);
  const Indices all = first_indices(sample.rows);
  Matrix pivots = take_rows(sample, sample_farthest(FarthestPoints(*points, all, workers), 0, count,
                                                    "landmarks", workers));
  const Neighbors nearest = nearest_of(pivots, rows, 1);
  Vector sizes(pivots.rows);
  for (Index r = 0; r < sample.rows; ++r) {
    double* pivot = pivots.row(nearest.indices[r]);
    const double share = 1 / ++sizes[nearest.indices[r]];
    for (Index f = 0; f < sample.cols; ++f) pivot[f] += share * (sample(r, f) - pivot[f]);
  }
  return pivots;
}

// An outlier would loosen the bounds of its whole ball, so outliers get balls of their own.
void add_balls(Index pivot, std::vector<Node> members, const double* rdists,
               std::vector<Ball>& balls) {
  while (!members.empty()) {
    Vector sample;
    for (Index i = 0; i < 15; ++i) sample.push_back(rdists[members[i * size_of(members) / 15]]);
    const double limit = size_of(members) > kPanel ? squared_outlier_limit(sample) : kInf;
    const auto distant = std::stable_partition(members.begin(), members.end(),
                                               [&](Node row) { return rdists[row] <= limit; });
    for (auto first = members.begin(); first != distant;) {
      const auto last = first + std::min<Index>(kBallRows, distant - first);
      Ball& ball = balls.emplace_back(Ball{pivot, {first, last}, {}, 0});
      for (; first != last; ++first) ball.rdists.push_back(rdists[*first]);
      ball.radius = std::sqrt(*std::max_element(ball.rdists.begin(), ball.rdists.end()));
    }
    members.erase(members.begin(), distant);
  }
}

}  // namespace

RowCache cache_rows(const Rows& rows, Index point_count, bool many_epochs) {
  const Index n = rows.size();
  // A pivot is worth its cost for about a dozen points and a few hundred rows.
  const Index count = std::clamp<Index>(std::min(point_count / 12, n / 256), 32, 512);
  Indices sample(16 * count);
  for (Index i = 0; i < size_of(sample); ++i) sample[i] = i * n / size_of(sample);
  RowCache cache{choose_pivots(rows.take(sample), count, rows.workers)};

  const Neighbors nearest = nearest_of(cache.pivots, rows, 1);
  std::vector<std::vector<Node>> members(cache.pivots.rows);
  for (Node r = 0; r < n; ++r) members[nearest.indices[r]].push_back(r);
  for (Index pivot = 0; pivot < size_of(members); ++pivot) {
    add_balls(pivot, std::move(members[pivot]), nearest.rdists.data(), cache.balls);
  }
  if (!many_epochs) return cache;
  Index bytes = 0;
  for (const Ball& ball : cache.balls) {
    bytes += padded(size_of(ball.members)) * QuantizedBall::row_bytes(rows.dims());
    if (bytes <= kCacheBudget) cache.quantized.emplace_back();
  }
  return cache;
}

}  // namespace uncrease::detail

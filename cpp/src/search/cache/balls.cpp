#include "search/cache/balls.hpp"

#include <cmath>

#include "graph/landmarks.hpp"
#include "numeric/arrays.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kBallRows = 1536;  // at most; fewer would spend their time on the set-up
constexpr Index kSketchBudget = Index{1} << 29;  // bytes

// Farthest points of a sample reach every cluster, and the means of their cells lie central.
Matrix choose_pivots(const Matrix& sample, Index count, Workers& workers) {
  const Rows rows("X", sample, {}, workers);
  const auto points = make_index("X", sample, {}, workers);
  Matrix pivots = take_rows(
      sample, choose_landmarks(*points, first_indices(sample.rows), count, "landmarks", workers));
  const Neighbors cells = nearest_of(pivots, rows, 1);
  Vector sizes(pivots.rows);
  for (Index r = 0; r < sample.rows; ++r) {
    double* pivot = pivots.row(cells.indices[r]);
    const double share = 1 / ++sizes[cells.indices[r]];
    for (Index f = 0; f < sample.cols; ++f) pivot[f] += share * (sample(r, f) - pivot[f]);
  }
  return pivots;
}

// A row that is four times as far from the pivot as the middle one would blunt the bounds of its
// whole ball, so such rows get balls of their own.
void add_balls(Index pivot, std::vector<Node> members, const double* rdists,
               std::vector<Ball>& balls) {
  while (!members.empty()) {
    Vector sample;
    for (Index i = 0; i < 15; ++i) sample.push_back(rdists[members[i * size_of(members) / 15]]);
    const double limit = size_of(members) > kPanel ? 16 * at_rank(sample, 7) : kInf;
    const auto far = std::stable_partition(members.begin(), members.end(),
                                           [&](Node row) { return rdists[row] <= limit; });
    for (auto first = members.begin(); first != far;) {
      const auto last = first + std::min<Index>(kBallRows, far - first);
      Ball& ball = balls.emplace_back(Ball{pivot, {first, last}, {}, 0});
      for (; first != last; ++first) ball.rdists.push_back(rdists[*first]);
      ball.radius = std::sqrt(*std::max_element(ball.rdists.begin(), ball.rdists.end()));
    }
    members.erase(members.begin(), far);
  }
}

}  // namespace

Grouping group_rows(const Rows& rows, Index point_count, bool lasting) {
  const Index n = rows.size();
  const Index count = std::clamp<Index>(std::min(point_count / 12, n / 256), 32, 512);
  const auto sample = [&](Index size) {
    Indices chosen(size);
    for (Index i = 0; i < size; ++i) chosen[i] = i * n / size;
    return rows.take(chosen);
  };
  Grouping grouping{choose_pivots(sample(16 * count), count, rows.workers)};
  if (LeadingAxes::suit(rows.dims())) {
    // What the axes leave of a pivot would loosen the bound between every row and every point.
    grouping.axes.emplace(sample(LeadingAxes::kSampleRows), rows.workers);
    grouping.pivots = grouping.axes->projected(grouping.pivots, rows.workers);
  }

  const Neighbors cells = nearest_of(grouping.pivots, rows, 1);
  std::vector<std::vector<Node>> members(grouping.pivots.rows);
  for (Node r = 0; r < n; ++r) members[cells.indices[r]].push_back(r);
  for (Index pivot = 0; pivot < size_of(members); ++pivot) {
    add_balls(pivot, std::move(members[pivot]), cells.rdists.data(), grouping.balls);
  }
  if (!lasting) return grouping;
  Index bytes = 0;
  for (const Ball& ball : grouping.balls) {
    bytes += padded(size_of(ball.members)) * QuantizedBall::row_bytes(rows.dims());
    if (bytes <= kSketchBudget) grouping.sketches.emplace_back();
  }
  return grouping;
}

}  // namespace uncrease::detail

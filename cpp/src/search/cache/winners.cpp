#include "search/cache/winners.hpp"

#include <array>
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "search/filters/dense_filter.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kLeastRows = 8192;
constexpr Index kLeastPoints = 128;
// To group and outline wide rows costs as much as to compare them with about this many points.
constexpr Index kOutlineCost = 1500;
constexpr Index kChunk = 48;

// Let b be the point that costs the pivot least. Moving from the pivot by at most the radius, the
// lead of b over a point k shrinks by at most 2 radius |k - b| (Kanungo et al., 2002). The slack is
// far above the rounding of any cost in the ball, and covers underflow.
void list_rivals(Rivals& rivals, const double* pivot, double ball_radius, const Metric& metric,
                 const PackedPoints& panels) {
  const Index count = rivals.points.rows;
  rivals.rdists.resize(padded(count));
  metric.rdists(pivot, panels, rivals.rdists.data());
  Vector costs(count);
  for (Index k = 0; k < count; ++k) costs[k] = rivals.cost(k);
  const Index best = std::min_element(costs.begin(), costs.end()) - costs.begin();
  Vector spans(padded(count));
  metric.rdists(rivals.points.row(best), panels, spans.data());
  const double error = static_cast<double>(rivals.points.cols + 16) * 0x1p-46;
  const double radius = ball_radius + 0x1p-480;
  for (Index k = 0; k < count; ++k) {
    const double slack = error * (costs[k] + radius * radius) + 0x1p-900;
    if (costs[k] - costs[best] <= 2 * radius * (std::sqrt(spans[k]) + 0x1p-480) + slack)
      rivals.listed.push_back(k);
  }
}

// The winners of the members from `first` on, without a sketch.
void search_whole_rows(const Rows& rows, const std::vector<Node>& members, Index first,
                       const Rivals& rivals, const Neighbors& found) {
  const Matrix near = take_rows(rivals.points, rivals.listed);
  const DenseFilter shortlist(
      near, rows.workers, rivals.offsets.empty() ? Vector() : take(rivals.offsets, rivals.listed));
  DenseFilter::Scratch scratch;
  Matrix chunk(kChunk, near.cols);
  std::array<Node, kChunk> indices;
  std::array<double, kChunk> rdists;
  for (; first < size_of(members); first += kChunk) {
    const Index count = std::min(kChunk, size_of(members) - first);
    for (Index i = 0; i < count; ++i) {
      if (first + i + 8 < size_of(members)) rows.prefetch_row(members[first + i + 8]);
      rows.copy(members[first + i], chunk.row(i));
    }
    shortlist.winners(row_range(chunk, 0, count), scratch, indices.data(), rdists.data());
    for (Index i = 0; i < count; ++i) {
      found.indices[members[first + i]] = static_cast<Node>(rivals.listed[indices[i]]);
      found.rdists[members[first + i]] = rdists[i];
    }
  }
}

}  // namespace

void Winners::measure(const Rows& rows, Index first, Index last) const {
  if (points.rows == 0) return;
  const auto listed = rows.traits().norm->listed;
  Vector scratch;
  for (Index at = first; at < last; at += 8) {
    for (Index r = at + 24; r < std::min(at + 32, rows.size()); ++r) rows.prefetch_row(r);
    const MatrixView some = rows.read(at, std::min(at + 8, last), scratch);
    listed(some.data, some.cols, points.row(0), &found.indices[at], some.rows, some.cols,
           &found.rdists[at]);
  }
  for (Index r = first; r < last && !offsets.empty(); ++r)
    found.rdists[r] += offsets[found.indices[r]];
}

Neighbors Winners::measured(const Rows& rows) const {
  rows.workers.for_ranges(points.rows > 0 ? rows.size() : 0, kRowBlock,
                          [&](Index first, Index last, Index) { measure(rows, first, last); });
  return found;
}

bool WinnerSearch::grouping_pays() const {
  if (rows.size() < kLeastRows || point_count_ < kLeastPoints || !rows.traits().euclidean_rdists ||
      rows.has_missing() || rows.source.is_sparse) {
    return false;
  }
  if (rows.dims() <= LeadingAxes::kNarrow) return true;
  return LeadingAxes::suit(rows.dims()) && (lasting_ || point_count_ > kOutlineCost);
}

Winners WinnerSearch::winners(MatrixView points, const Vector& offsets) const {
  if (!grouping_pays()) return {nearest_of(points, rows, 1, offsets)};
  const Grouping& grouping =
      grouping_->get([this] { return group_rows(rows, point_count_, lasting_); });
  const PackedPoints panels = rows.metric().arrange(points);
  const Matrix coordinates =
      grouping.axes
          ? grouping.axes->coordinates(copy_of(points), grouping.pivots.row(0), rows.workers)
          : Matrix();
  Neighbors found(rows.size(), 1);
  rows.workers.for_each(size_of(grouping.balls), [&](Index task, Index) {
    const Ball& ball = grouping.balls[task];
    Rivals rivals{points, offsets, coordinates};
    list_rivals(rivals, grouping.pivots.row(ball.pivot), ball.radius, rows.metric(), panels);
    const auto draw = [&] { return QuantizedBall(rows, ball, grouping.pivots, grouping.axes); };
    const QuantizedBall sketch =  // whose copies share their panels
        task < size_of(grouping.sketches) ? grouping.sketches[task].get(draw) : draw();
    const Index settled = sketch.search(rows, ball, rivals, found);
    if (settled < size_of(ball.members))
      search_whole_rows(rows, ball.members, settled, rivals, found);
  });
  if (grouping.axes) return {found};
  return {found, copy_of(points), offsets};
}

}  // namespace uncrease::detail

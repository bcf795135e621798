#include "search/cache/winners.hpp"

#include <array>
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "search/choose.hpp"
#include "search/filters/dense_filter.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kChunk = 4 * EstimateKernels::kRows;

// Let b be the point nearest to the pivot. Within the ball, b's advantage over a point k shrinks by
// at most 2 radius |k - b| (Kanungo et al., 2002), so k is a candidate only if the advantage is
// smaller. The slack is far above any rounding error in the ball, and covers underflow.
void list_candidates(BallCandidates& candidates, const double* pivot, double ball_radius,
                     const Metric& metric, const PackedPoints& panels) {
  const Index count = candidates.points.rows;
  candidates.rdists.resize(padded(count));
  metric.rdists(pivot, panels, candidates.rdists.data());
  Vector costs(count);
  for (Index k = 0; k < count; ++k) costs[k] = candidates.cost(k);
  const Index best = std::min_element(costs.begin(), costs.end()) - costs.begin();
  Vector spans(padded(count));
  metric.rdists(candidates.points.row(best), panels, spans.data());
  const double error = static_cast<double>(candidates.points.cols + 16) * 0x1p-46;
  const double radius = ball_radius + 0x1p-480;
  for (Index k = 0; k < count; ++k) {
    const double slack = error * (costs[k] + radius * radius) + 0x1p-900;
    if (costs[k] - costs[best] <= 2 * radius * (std::sqrt(spans[k]) + 0x1p-480) + slack)
      candidates.listed.push_back(k);
  }
}

// Searches the members from `first` on with the float32 filter.
void search_whole_rows(const Rows& rows, const std::vector<Node>& members, Index first,
                       const BallCandidates& candidates, const Neighbors& found) {
  const Matrix near = take_rows(candidates.points, candidates.listed);
  const DenseFilter filter(
      near, rows.workers,
      candidates.offsets.empty() ? Vector() : take(candidates.offsets, candidates.listed));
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
    filter.best_matches(row_range(chunk, 0, count), 1, scratch, indices.data(), rdists.data());
    for (Index i = 0; i < count; ++i) {
      found.indices[members[first + i]] = static_cast<Node>(candidates.listed[indices[i]]);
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

Winners WinnerSearch::winners(MatrixView points, const Vector& offsets,
                              const std::function<Neighbors(const Rows&)>& others) const {
  if (!rows.has_missing()) return of_complete_rows(points, offsets);
  Neighbors found(rows.size(), 1);
  for (const bool missing : {false, true}) {
    const Indices listed = rows.with_missing(missing);
    if (listed.empty()) continue;
    Rows part = rows.subset(listed);
    part.drop_missing_if_complete();
    const WinnerSearch search(part, point_count_, many_epochs_ ? cache_ : nullptr);
    const Neighbors own =
        missing ? others(part) : search.of_complete_rows(points, offsets).measured(part);
    for (Index i = 0; i < own.rows; ++i) {
      found.indices[listed[i]] = own.indices[i];
      found.rdists[listed[i]] = own.rdists[i];
    }
  }
  return {found};
}

Winners WinnerSearch::winners(MatrixView points, const Vector& offsets) const {
  return winners(points, offsets,
                 [&](const Rows& part) { return nearest_of(points, part, 1, offsets); });
}

Winners WinnerSearch::of_complete_rows(MatrixView points, const Vector& offsets) const {
  if (!should_cache_rows(rows, point_count_, many_epochs_))
    return {nearest_of(points, rows, 1, offsets)};
  const RowCache& cache =
      cache_->balls.get([this] { return cache_rows(rows, point_count_, many_epochs_); });
  const PackedPoints panels = rows.metric().arrange(points);
  Neighbors found(rows.size(), 1);
  rows.workers.for_each(size_of(cache.balls), [&](Index task, Index) {
    const Ball& ball = cache.balls[task];
    BallCandidates candidates{points, offsets};
    list_candidates(candidates, cache.pivots.row(ball.pivot), ball.radius, rows.metric(), panels);
    const auto quantize = [&] { return QuantizedBall(rows, ball, cache.pivots); };
    const QuantizedBall quantized =  // a copy shares the integers
        task < size_of(cache.quantized) ? cache.quantized[task].get(quantize) : quantize();
    const Index settled = quantized.search(rows, ball, candidates, found);
    if (settled < size_of(ball.members))
      search_whole_rows(rows, ball.members, settled, candidates, found);
  });
  return {found, copy_of(points), offsets};
}

}  // namespace uncrease::detail

#include "prototypes/engine/winners.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "graph/landmarks.hpp"
#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "spaces/shortlist.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kLeastRows = 8192;
constexpr Index kLeastPoints = 128;
constexpr Index kGroupRows = 1536;  // at most; fewer would spend their time on the set-up
constexpr Index kChunk = 48;

// Farthest points of a sample reach every cluster, and the means of their cells lie central.
Matrix choose_pivots(const Rows& rows, Index count) {
  Workers& workers = rows.workers;
  Indices chosen(16 * count);
  for (Index i = 0; i < size_of(chosen); ++i) chosen[i] = i * rows.size() / size_of(chosen);
  const Matrix sample = rows.take(chosen);
  const auto points = make_index("X", sample, {}, workers);
  Matrix pivots = take_rows(
      sample, choose_landmarks(*points, first_indices(sample.rows), count, "landmarks", workers));
  const Neighbors cells = nearest_of(pivots, rows.subset(chosen), 1);
  Vector sizes(pivots.rows);
  for (Index r = 0; r < sample.rows; ++r) {
    double* pivot = pivots.row(cells.indices[r]);
    const double share = 1 / ++sizes[cells.indices[r]];
    for (Index f = 0; f < sample.cols; ++f) pivot[f] += share * (sample(r, f) - pivot[f]);
  }
  return pivots;
}

}  // namespace

WinnerSearch::Grouping WinnerSearch::group_rows() const {
  const Index n = rows.size();
  Grouping grouping{
      choose_pivots(rows, std::clamp<Index>(std::min(point_count_ / 12, n / 256), 32, 512)),
      std::vector<Node>(n)};
  auto& [pivots, members, groups] = grouping;
  const Neighbors cells = nearest_of(pivots, rows, 1);

  Indices starts(pivots.rows + 1);
  for (Index r = 0; r < n; ++r) ++starts[cells.indices[r] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Indices next = starts;
  for (Node r = 0; r < n; ++r) members[next[cells.indices[r]]++] = r;
  for (Index pivot = 0; pivot < pivots.rows; ++pivot) {
    for (Index first = starts[pivot]; first < starts[pivot + 1]; first += kGroupRows) {
      Group group{pivot, first, std::min(first + kGroupRows, starts[pivot + 1]), 0};
      for (Index i = first; i < group.last; ++i) {
        group.radius = std::max(group.radius, cells.keys[members[i]]);
      }
      group.radius = std::sqrt(group.radius);
      groups.push_back(group);
    }
  }
  return grouping;
}

// Let b be the point that costs the pivot least. Moving from the pivot by at most the radius, the
// lead of b over a point k shrinks by at most 2 radius |k - b| (Kanungo et al., 2002). The slack is
// far above the rounding of any cost in the group, and covers underflow.
Indices WinnerSearch::contenders(const double* pivot, double group_radius, MatrixView points,
                                 const Frames& panels, const Vector& offsets) const {
  Vector costs(padded(points.rows));
  Vector spans(padded(points.rows));
  rows.metric().keys(pivot, panels, costs.data());
  for (Index k = 0; k < size_of(offsets); ++k) costs[k] += offsets[k];
  const Index best = std::min_element(costs.begin(), costs.end()) - costs.begin();
  rows.metric().keys(points.row(best), panels, spans.data());
  const double error = static_cast<double>(points.cols + 16) * 0x1p-46;
  const double radius = group_radius + 0x1p-480;
  Indices kept;
  for (Index k = 0; k < points.rows; ++k) {
    const double slack = error * (costs[k] + radius * radius) + 0x1p-900;
    if (costs[k] - costs[best] <= 2 * radius * (std::sqrt(spans[k]) + 0x1p-480) + slack)
      kept.push_back(k);
  }
  return kept;
}

Neighbors WinnerSearch::winners(MatrixView points, const Vector& offsets) const {
  if (rows.size() < kLeastRows || point_count_ < kLeastPoints || !rows.traits().euclidean_keys ||
      rows.has_gaps() || rows.source.is_sparse) {
    return nearest_of(points, rows, 1, offsets);
  }
  const Grouping& grouping = grouping_.get([this] { return group_rows(); });
  const std::vector<Node>& members = grouping.members;
  const Frames panels = rows.metric().arrange(points);
  Neighbors found(rows.size(), 1);
  rows.workers.for_each(size_of(grouping.groups), [&](Index task, Index) {
    const Group& group = grouping.groups[task];
    const Indices kept =
        contenders(grouping.pivots.row(group.pivot), group.radius, points, panels, offsets);
    const Matrix near = take_rows(points, kept);
    const Shortlist shortlist(near, rows.workers, offsets.empty() ? offsets : take(offsets, kept));

    Shortlist::Scratch scratch;
    Matrix chunk(kChunk, points.cols);
    std::array<Node, kChunk> indices;
    std::array<double, kChunk> keys;
    for (Index first = group.first; first < group.last; first += kChunk) {
      const Index count = std::min(kChunk, group.last - first);
      for (Index i = 0; i < count; ++i) {
        if (first + i + 8 < group.last) rows.announce(members[first + i + 8]);
        rows.copy(members[first + i], chunk.row(i));
      }
      shortlist.winners(row_range(chunk, 0, count), scratch, indices.data(), keys.data());
      for (Index i = 0; i < count; ++i) {
        found.indices[members[first + i]] = static_cast<Node>(kept[indices[i]]);
        found.keys[members[first + i]] = keys[i];
      }
    }
  });
  return found;
}

}  // namespace uncrease::detail

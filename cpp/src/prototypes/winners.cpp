#include "prototypes/winners.hpp"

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

Neighbors search_all(MatrixView points, const Vector& offsets, const ScaledRows& rows,
                     Workers& workers) {
  const Shortlist shortlist(points, workers, offsets);
  Neighbors found(rows.rows(), 1);
  const Index grain = kChunk * std::min<Index>(16, grain_for(points.rows * points.cols / 4));
  workers.for_ranges(rows.rows(), grain, [&](Index first, Index last, Index) {
    Vector values;
    Shortlist::Scratch scratch;
    shortlist.winners(rows.read(first, last, values), scratch, &found.indices[first],
                      &found.keys[first]);
  });
  return found;
}

// Farthest points of a sample reach every cluster, and the means of their cells lie central.
Matrix choose_pivots(const ScaledRows& rows, Index count, Workers& workers) {
  Indices chosen(16 * count);
  for (Index i = 0; i < size_of(chosen); ++i) chosen[i] = i * rows.rows() / size_of(chosen);
  const Matrix sample = rows.take(chosen);
  const auto points = make_point_set("X", sample, {}, workers);
  Matrix pivots = take_rows(
      sample, choose_landmarks(*points, first_indices(sample.rows), count, "landmarks", workers));
  const Neighbors cells = search_all(pivots, {}, {sample}, workers);
  Vector sizes(pivots.rows);
  for (Index r = 0; r < sample.rows; ++r) {
    double* pivot = pivots.row(cells.indices[r]);
    const double share = 1 / ++sizes[cells.indices[r]];
    for (Index f = 0; f < sample.cols; ++f) pivot[f] += share * (sample(r, f) - pivot[f]);
  }
  return pivots;
}

}  // namespace

WinnerSearch::WinnerSearch(const ScaledRows& samples, Index point_count, Workers& workers)
    : rows(samples), workers_(workers) {
  const Index n = rows.rows();
  if (n < kLeastRows || point_count < kLeastPoints) return;
  pivots_ =
      choose_pivots(rows, std::clamp<Index>(std::min(point_count / 12, n / 256), 32, 512), workers);
  const Neighbors cells = search_all(pivots_, {}, rows, workers);

  Indices starts(pivots_.rows + 1);
  for (Index r = 0; r < n; ++r) ++starts[cells.indices[r] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Indices next = starts;
  members_.resize(n);
  for (Node r = 0; r < n; ++r) members_[next[cells.indices[r]]++] = r;
  for (Index pivot = 0; pivot < pivots_.rows; ++pivot) {
    for (Index first = starts[pivot]; first < starts[pivot + 1]; first += kGroupRows) {
      Group group{pivot, first, std::min(first + kGroupRows, starts[pivot + 1]), 0};
      for (Index i = first; i < group.last; ++i) {
        group.radius = std::max(group.radius, cells.keys[members_[i]]);
      }
      group.radius = std::sqrt(group.radius);
      groups_.push_back(group);
    }
  }
}

// Let b be the point that costs the pivot least. Moving from the pivot by at most the radius, the
// lead of b over a point k shrinks by at most 2 radius |k - b| (Kanungo et al., 2002). The slack is
// far above the rounding of any cost in the group, and covers underflow.
Indices WinnerSearch::contenders(const Group& group, MatrixView points,
                                 const FlatPrototypes& panels, const Vector& offsets) const {
  Vector costs(padded(points.rows));
  Vector spans(padded(points.rows));
  panels.squared_distances(pivots_.row(group.pivot), costs.data());
  for (Index k = 0; k < size_of(offsets); ++k) costs[k] += offsets[k];
  const Index best = std::min_element(costs.begin(), costs.end()) - costs.begin();
  panels.squared_distances(points.row(best), spans.data());
  const double error = static_cast<double>(points.cols + 16) * 0x1p-46;
  const double radius = group.radius + 0x1p-480;
  Indices kept;
  for (Index k = 0; k < points.rows; ++k) {
    const double slack = error * (costs[k] + radius * radius) + 0x1p-900;
    if (costs[k] - costs[best] <= 2 * radius * (std::sqrt(spans[k]) + 0x1p-480) + slack)
      kept.push_back(k);
  }
  return kept;
}

Neighbors WinnerSearch::winners(MatrixView points, const Vector& offsets) const {
  if (groups_.empty()) return search_all(points, offsets, rows, workers_);
  const FlatPrototypes panels(points, workers_);
  Neighbors found(rows.rows(), 1);
  workers_.for_each(size_of(groups_), [&](Index task, Index) {
    const Group& group = groups_[task];
    const Indices kept = contenders(group, points, panels, offsets);
    const Matrix near = take_rows(points, kept);
    const Shortlist shortlist(near, workers_, offsets.empty() ? offsets : take(offsets, kept));

    Shortlist::Scratch scratch;
    Matrix chunk(kChunk, points.cols);
    std::array<Node, kChunk> indices;
    std::array<double, kChunk> keys;
    for (Index first = group.first; first < group.last; first += kChunk) {
      const Index count = std::min(kChunk, group.last - first);
      for (Index i = 0; i < count; ++i) {
        if (first + i + 8 < group.last) rows.announce(members_[first + i + 8]);
        rows.copy(members_[first + i], chunk.row(i));
      }
      shortlist.winners(row_range(chunk, 0, count), scratch, indices.data(), keys.data());
      for (Index i = 0; i < count; ++i) {
        found.indices[members_[first + i]] = static_cast<Node>(kept[indices[i]]);
        found.keys[members_[first + i]] = keys[i];
      }
    }
  });
  return found;
}

}  // namespace uncrease::detail

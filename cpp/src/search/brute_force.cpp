#include "search/brute_force.hpp"

#include <array>
#include <mutex>

namespace uncrease::detail {
namespace {

// A tile of this side stays in the second-level cache, and this many columns of a panel in the
// first-level cache.
constexpr Index kTile = 4 * kPanel;
constexpr Index kDepth = 64;

// Sets tile(r, c) to the reduced distance between the rows first + r and start + c.
void fill_tile(MatrixView points, Index first, Index start, const DistanceKernels::Norm& norm,
               Matrix& tile) {
  tile.rows = kTile;
  tile.cols = kTile + 8;  // the padding spreads a column over the cache's sets
  tile.values.assign(tile.rows * tile.cols, 0.0);
  const Buffer<double> panel(kDepth * kPanel);
  for (Index from = 0; from < points.cols; from += kDepth) {
    const Index depth = std::min(kDepth, points.cols - from);
    for (Index c = 0; c < std::min(kTile, points.rows - start); c += kPanel) {
      for (Index lane = 0; lane < kPanel; ++lane) {
        const double* point = points.row(std::min(start + c + lane, points.rows - 1)) + from;
        for (Index f = 0; f < depth; ++f) panel[f * kPanel + lane] = point[f];
      }
      for (Index r = 0; r < std::min(kTile, points.rows - first); ++r) {
        norm.add_panel(points.row(first + r) + from, panel.data(), depth, tile.row(r) + c);
      }
    }
  }
}

}  // namespace

Neighbors brute_force_by_rows(MatrixView points, const Rows& rows, Index k, const Vector& offsets) {
  Neighbors found(rows.size(), k);
  const Index dims = points.cols;
  const Index grain = kPanel * grain_for(kPanel * (points.rows + 4) * (dims + 4) / 2);
  rows.workers.for_ranges(rows.size(), grain, [&](Index first, Index last, Index) {
    const Buffer<double> panel(dims * kPanel);
    Vector scratch(dims);
    std::array<double, 2 * kPanel> rdists;
    std::array<double, 2 * kPanel> indices;
    for (; first < last; first += kPanel) {
      const Index count = std::min(kPanel, last - first);
      for (Index r = 0; r < kPanel; ++r) {  // the last row is repeated to fill the panel
        const double* row = rows.encoded_point(first + std::min(r, count - 1), scratch.data());
        for (Index f = 0; f < dims; ++f) panel[f * kPanel + r] = row[f];
      }
      rows.traits().norm->nearest_two(panel.data(), points.data,
                                      offsets.empty() ? nullptr : offsets.data(), points.rows, dims,
                                      rdists.data(), indices.data());
      for (Index rank = 0; rank < k; ++rank) {
        for (Index r = 0; r < count; ++r) {
          found.rdists[(first + r) * k + rank] = rdists[rank * kPanel + r];
          found.indices[(first + r) * k + rank] = static_cast<Node>(indices[rank * kPanel + r]);
        }
      }
    }
  });
  return found;
}

Neighbors brute_force_pairs(MatrixView points, Index k, const DistanceKernels::Norm& norm,
                            Workers& workers) {
  const Index n = points.rows;
  std::vector<BestK> best(n, BestK(k));
  std::vector<std::mutex> locks((n + kTile - 1) / kTile);
  const auto offer = [&](Index block, Index partner, const auto& rdist) {
    const std::scoped_lock lock(locks[block]);
    const Index start = partner * kTile;
    for (Index row = block * kTile; row < std::min((block + 1) * kTile, n); ++row) {
      const auto rdist_to = [&](Node point) { return rdist(row % kTile, point - start); };
      offer_points(best[row], row, start, std::min(start + kTile, n), rdist_to, other_point);
    }
  };
  for_block_pairs<Matrix>(size_of(locks), workers, [&](Index block, Index partner, Matrix& tile) {
    fill_tile(points, block * kTile, partner * kTile, norm, tile);
    offer(block, partner, [&](Index own, Index other) { return tile(own, other); });
    if (partner == block) return;
    offer(partner, block, [&](Index own, Index other) { return tile(other, own); });
  });
  Neighbors found(n, k);
  for (Index row = 0; row < n; ++row) found.take(row, best[row]);
  return found;
}

}  // namespace uncrease::detail

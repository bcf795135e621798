#include "search/all_pairs.hpp"

#include <mutex>

namespace uncrease::detail {
namespace {

constexpr Index kTile = 4 * kPanel;
constexpr Index kDepth = 64;  // features of a panel that stay in the first-level cache

// tile[r][c] is the key of the rows first + r and start + c.
void fill_tile(MatrixView points, Index first, Index start, const DistanceKernels::Norm& norm,
               Matrix& tile) {
  std::fill(tile.values.begin(), tile.values.end(), 0.0);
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

Neighbors nearest_of_all_pairs(MatrixView points, Index k, const DistanceKernels::Norm& norm,
                               Workers& workers) {
  const Index n = points.rows;
  const Index blocks = (n + kTile - 1) / kTile;
  std::vector<BestK> best(n, BestK(k));
  std::vector<std::mutex> locks(blocks);
  const auto offer = [&](Index block, Index partner, const auto& rdist) {
    const std::scoped_lock lock(locks[block]);
    const Index others = std::min(kTile, n - partner * kTile);
    for (Index own = 0; own < std::min(kTile, n - block * kTile); ++own) {
      BestK& list = best[block * kTile + own];
      double limit = list.worst().rdist;
      for (Index other = 0; other < others; ++other) {
        if (rdist(own, other) > limit || (block == partner && other == own)) continue;
        list.offer({rdist(own, other), static_cast<Node>(partner * kTile + other)});
        limit = list.worst().rdist;
      }
    }
  };
  workers.for_each(blocks, [&](Index block, Index) {
    Matrix tile(kTile, kTile + 8);  // the padding spreads a column over the cache's sets
    for (Index step = 0; step < ring_partners(block, blocks); ++step) {
      workers.poll();
      const Index partner = (block + step) % blocks;
      fill_tile(points, block * kTile, partner * kTile, norm, tile);
      offer(block, partner, [&](Index own, Index other) { return tile(own, other); });
      if (step > 0) offer(partner, block, [&](Index own, Index other) { return tile(other, own); });
    }
  });
  Neighbors found(n, k);
  for (Index row = 0; row < n; ++row) found.take(row, best[row]);
  return found;
}

}  // namespace uncrease::detail

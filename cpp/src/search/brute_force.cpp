#include "search/brute_force.hpp"

#include <array>
#include <bitset>
#include <mutex>

namespace uncrease::detail {
namespace {

// A tile of this side stays in the second-level cache, and this many columns of a panel in the
// first-level cache.
constexpr Index kTile = 4 * kPanel;
constexpr Index kDepth = 64;

// Sets tile(r, c) to the sum of the terms between query first + r and point start + c.
void fill_tile(MatrixView queries, MatrixView points, Index first, Index start,
               const DistanceKernels::Norm& norm, Matrix& tile) {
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
      for (Index r = 0; r < std::min(kTile, queries.rows - first); ++r) {
        norm.add_panel(queries.row(first + r) + from, panel.data(), depth, tile.row(r) + c);
      }
    }
  }
}

// Some rows, and which of their values are not missing. That is left empty for complete rows.
struct Observed {
  Observed(MatrixView all, bool missing)
      : rows(all), bits(missing ? all.rows : 0, (all.cols + 63) / 64) {
    for (Index r = 0; r < bits.rows; ++r) {
      for (Index f = 0; f < rows.cols; ++f) bits(r, f / 64)[f % 64] = !std::isnan(rows(r, f));
    }
  }

  MatrixView rows;
  Table<std::bitset<64>> bits;
};

// Offers a tile's points from `start` on to one query. sum_at(column) gives the tile's entry.
template <class SumAt>
void offer_tile(BestK& best, const Observed& queries, Index query, const Observed& points,
                Index start, const SumAt& sum_at) {
  double limit = best.worst().rdist;
  for (Index point = start; point < std::min(start + kTile, points.rows.rows); ++point) {
    // Scaling up for missing values only raises a sum, so most pairs need no count of them.
    double rdist = sum_at(point - start);
    if (rdist > limit || (&queries == &points && point == query)) continue;
    if (points.bits.rows > 0) {
      std::size_t shared = 0;
      for (Index word = 0; word < points.bits.cols; ++word)
        shared += (queries.bits(query, word) & points.bits(point, word)).count();
      rdist = scaled_up(rdist, points.rows.cols, static_cast<double>(shared));
    }
    best.offer({rdist, static_cast<Node>(point)});
    limit = best.worst().rdist;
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
                            bool missing, Workers& workers) {
  const Index n = points.rows;
  const Observed all(points, missing);
  std::vector<BestK> best(n, BestK(k));
  std::vector<std::mutex> locks((n + kTile - 1) / kTile);
  const auto offer = [&](Index block, Index partner, const auto& sum) {
    const std::scoped_lock lock(locks[block]);
    for (Index row = block * kTile; row < std::min((block + 1) * kTile, n); ++row) {
      offer_tile(best[row], all, row, all, partner * kTile,
                 [&](Index column) { return sum(row % kTile, column); });
    }
  };
  for_block_pairs<Matrix>(size_of(locks), workers, [&](Index block, Index partner, Matrix& tile) {
    fill_tile(points, points, block * kTile, partner * kTile, norm, tile);
    offer(block, partner, [&](Index own, Index other) { return tile(own, other); });
    if (partner == block) return;
    offer(partner, block, [&](Index own, Index other) { return tile(other, own); });
  });
  Neighbors found(n, k);
  for (Index row = 0; row < n; ++row) found.take(row, best[row]);
  return found;
}

Neighbors brute_force_with_missing(MatrixView points, const Rows& rows, Index k,
                                   const DistanceKernels::Norm& norm) {
  const Observed all(points, true);
  Neighbors found(rows.size(), k);
  rows.workers.for_ranges(rows.size(), kTile, [&](Index first, Index last, Index) {
    Vector scratch;
    const Observed queries(rows.read(first, last, scratch), true);
    std::vector<BestK> best(last - first, BestK(k));
    Matrix tile;
    for (Index start = 0; start < points.rows; start += kTile) {
      rows.workers.poll();
      fill_tile(queries.rows, points, 0, start, norm, tile);
      for (Index q = 0; q < last - first; ++q)
        offer_tile(best[q], queries, q, all, start, [&](Index column) { return tile(q, column); });
    }
    for (Index q = first; q < last; ++q) found.take(q, best[q - first]);
  });
  return found;
}

}  // namespace uncrease::detail

#include "search/filters/dense_filter.hpp"

#include <mutex>

namespace uncrease::detail {
namespace {

constexpr Index kTile = Candidates::kTile;
constexpr Index kRows = EstimateKernels::kRows;
// This many floats (128 KiB) stay in the second-level cache while the queries pass.
constexpr Index kCachedFloats = 32768;
constexpr Index kMostHits = 4096;  // waiting for their exact distances; it bounds memory under ties
// With more points, the tiles of the general search use less memory than whole rows of estimates.
constexpr Index kMostPointsForTwo = 8192;

}  // namespace

DenseFilter DenseFilter::best_for(MatrixView points, Index queries, Index k, Workers& workers,
                                  const Vector& offsets) {
  std::optional<DenseFilter> coarse;
  const auto passing_share = [&] {
    return coarse.emplace(points, workers, offsets, false, false, true).passing_share(k);
  };
  if (should_quantize(points, queries, k, passing_share, workers))
    return coarse ? *std::move(coarse) : DenseFilter(points, workers, offsets, false, false, true);
  return {points, workers, offsets};
}

Neighbors DenseFilter::nearest(const Rows& queries, Index k) const {
  Workers& workers = queries.workers;
  const auto read = [&](Index first, Index last, Vector& scratch) {
    return queries.read(first, last, scratch);
  };
  const MatrixView points = estimates_.points;
  if (k > (points.rows <= kMostPointsForTwo ? 2 : 1))
    return search(queries.size(), read, k, any_point, workers);
  Neighbors found(queries.size(), k);
  // A task takes whole blocks of queries, and each thread gets a few tasks.
  const Index most = std::clamp<Index>(queries.size() / (16 * kRows * workers.count()), 2, 16);
  const Index grain = 4 * kRows * std::min(most, grain_for(points.rows * points.cols / 4));
  workers.for_ranges(queries.size(), grain, [&](Index first, Index last, Index) {
    Vector values;
    Scratch scratch;
    best_matches(read(first, last, values), k, scratch, &found.indices[first * k],
                 &found.rdists[first * k]);
  });
  return found;
}

double DenseFilter::passing_share(Index k) const {
  const MatrixView points = estimates_.points;
  const Index n = points.rows;
  Indices sample(kRows);
  for (Index i = 0; i < kRows; ++i) sample[i] = (2 * i + 1) * n / (2 * kRows);
  const Matrix queries = take_rows(points, sample);
  Estimates::Queries prepared;
  estimates_.prepare(queries, prepared);
  std::vector<float> tile;
  estimates_.fill(prepared, 0, kRows, 0, n, tile);
  double passing = 0;
  for (Index q = 0; q < kRows; ++q) {
    const float* row = &tile[q * padded(n)];
    std::vector<float> sorted(row, row + n);
    std::nth_element(sorted.begin(), sorted.begin() + k, sorted.end());
    const float limit = estimates_.limit(sorted[k], prepared.margins[q]);
    for (Index point = 0; point < n; ++point) {  // copies cost nothing once k of them are found
      if (row[point] < limit && !std::equal(queries.row(q), queries.row(q + 1), points.row(point)))
        ++passing;
    }
  }
  return passing / static_cast<double>(kRows * n);
}

// Each pair of blocks is estimated once, and serves the rows of both.
Neighbors DenseFilter::nearest_others(Index k, Workers& workers) const {
  const MatrixView points = estimates_.points;
  Candidates candidates(estimates_, points, k, workers);
  std::vector<std::mutex> locks((points.rows + kTile - 1) / kTile);
  for_block_pairs<std::vector<float>>(
      size_of(locks), workers, [&](Index block, Index partner, std::vector<float>& tile) {
        candidates.add_tile(block * kTile, partner * kTile, tile, true, other_point, &locks[block]);
        if (partner == block) return;
        const std::scoped_lock lock(locks[partner]);
        candidates.add_transposed(block * kTile, partner * kTile, tile);
      });
  Neighbors found(points.rows, k);
  workers.for_ranges(found.rows, grain_for(4 * k * points.cols),
                     [&](Index first, Index last, Index) {
                       candidates.finish(first, last, found, [](Index q) { return q; });
                     });
  return found;
}

void DenseFilter::best_matches(MatrixView queries, Index k, Scratch& scratch, Node* indices,
                               double* rdists) const {
  const MatrixView points = estimates_.points;
  const Index cols = padded(points.rows);
  // Few queries keep a wide tile in the cache. More queries share each read of uncached points.
  const Index grain = cols * points.cols > kCachedFloats || cols <= 128 ? 4 * kRows : kRows;
  const EstimateKernels& kernels = estimates_.kernels;
  auto& [prepared, tile, hits, lefts, rights, sums] = scratch;
  std::array<Index, 4 * kRows + 1> starts{};  // of each query's hits
  for (Index first = 0; first < queries.rows; first += grain) {
    Workers::poll_after(cols * points.cols / 2);
    const MatrixView block = row_range(queries, first, std::min(first + grain, queries.rows));
    estimates_.prepare(block, prepared);
    estimates_.fill(prepared, 0, block.rows, 0, cols, tile);
    for (Index from = 0, to = 0; from < block.rows; from = to) {
      // The exact distances of several queries are computed together, which fills the SIMD lanes.
      for (starts[from] = 0; to < block.rows && starts[to] <= kMostHits; ++to) {
        const float* row = &tile[to * cols];
        const float kth = (k == 1 ? kernels.least : kernels.second)(row, cols);
        const float limit = estimates_.limit(kth, prepared.margins[to]);
        hits.resize(std::max(size_of(hits), starts[to] + cols));
        starts[to + 1] = starts[to] + kernels.below_limit(row, cols, limit, &hits[starts[to]]);
      }
      lefts.resize(starts[to]);
      rights.resize(starts[to]);
      sums.resize(starts[to]);
      for (Index q = from; q < to; ++q) {
        for (Index h = starts[q]; h < starts[q + 1]; ++h) {
          lefts[h] = block.row(q);
          rights[h] = points.row(hits[h]);
        }
      }
      estimates_.exact.paired(lefts.data(), rights.data(), starts[to], points.cols, sums.data());
      for (Index q = from; q < to; ++q) {
        const double stretch = prepared.stretch(q, points.cols);
        std::array<Neighbor, 2> best;
        for (Index h = starts[q]; h < starts[q + 1]; ++h) {
          const Neighbor hit{sums[h] * stretch + (offsets_.empty() ? 0 : offsets_[hits[h]]),
                             hits[h]};
          best = {std::min(best[0], hit), std::min(best[1], std::max(best[0], hit))};
        }
        for (Index rank = 0; rank < k; ++rank) {
          indices[(first + q) * k + rank] = best[rank].index;
          rdists[(first + q) * k + rank] = best[rank].rdist;
        }
      }
    }
  }
}

}  // namespace uncrease::detail

#include "search/filters/dense_filter.hpp"

#include <array>
#include <mutex>
#include <utility>

#include "numeric/arrays.hpp"
#include "search/all_pairs.hpp"
#include "search/filters/candidates.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kTile = Candidates::kTile;

}  // namespace

DenseFilter::DenseFilter(MatrixView points, Workers& workers, Vector offsets, bool missing)
    : points_(points),
      offsets_(std::move(offsets)),
      workers_(workers),
      exact_(missing ? workers.kernels<DistanceKernels>().squared_observed
                     : workers.kernels<DistanceKernels>().squared),
      own_estimates_(std::make_unique<Estimates>(points, offsets_, missing, workers)),
      estimates_(*own_estimates_) {}

DenseFilter::DenseFilter(MatrixView points, const Estimates& estimates, Workers& workers)
    : points_(points),
      workers_(workers),
      exact_(workers.kernels<DistanceKernels>().squared),
      estimates_(estimates) {}

template <class Read, class Allows>
Neighbors DenseFilter::search(Index queries, const Read& read, Index k,
                              const Allows& allows) const {
  Neighbors found(queries, k);
  workers_.for_ranges(queries, kTile, [&](Index first, Index last, Index) {
    Vector scratch;
    const MatrixView block = read(first, last, scratch);
    Estimates::Queries prepared;
    estimates_.prepare(block, prepared);
    Candidates candidates(points_, exact_, estimates_, block, prepared, k, workers_);
    std::vector<float> tile;
    for (Index start = 0; start < points_.rows; start += kTile) {
      workers_.poll();
      const Index cols = padded(std::min(kTile, points_.rows - start));
      estimates_.fill(prepared, 0, block.rows, start, cols, tile);
      for (Index q = 0; q < block.rows; ++q) {
        if constexpr (std::is_same_v<const Allows, decltype(any_point)>) {
          candidates.survey_row(q, &tile[q * cols], cols);
        }
        candidates.add_row(q, &tile[q * cols], cols, [&](Node column) {
          const auto point = static_cast<Node>(start + column);
          return allows(first + q, point) ? point : kNoNode;
        });
      }
    }
    candidates.finish(0, block.rows, found, [first](Index q) { return first + q; });
  });
  return found;
}

Neighbors DenseFilter::nearest(const Rows& queries, Index k) const {
  const auto read = [&](Index first, Index last, Vector& scratch) {
    return queries.read(first, last, scratch);
  };
  return search(queries.size(), read, k, any_point);
}

std::vector<Link> DenseFilter::shortest_bridges(const ComponentLabels& labelled,
                                                BridgeCandidates& shortest) const {
  return shortest.find(labelled, [&](const Indices& rows, const auto& allows) {
    const Matrix seekers = take_rows(points_, rows);
    const auto read = [&](Index first, Index last, Vector&) {
      return row_range(seekers, first, last);
    };
    return search(seekers.rows, read, 1, allows);
  });
}

bool DenseFilter::separates(Index k) const {
  const Index n = points_.rows;
  Indices trials(EstimateKernels::kRows);
  for (Index i = 0; i < size_of(trials); ++i) trials[i] = (2 * i + 1) * n / (2 * size_of(trials));
  const Matrix queries = take_rows(points_, trials);
  Estimates::Queries prepared;
  estimates_.prepare(queries, prepared);
  std::vector<float> tile;
  estimates_.fill(prepared, 0, queries.rows, 0, n, tile);
  Index listed = 0;
  for (Index q = 0; q < queries.rows; ++q) {
    const float* row = &tile[q * padded(n)];
    std::vector<float> sorted(row, row + n);
    std::nth_element(sorted.begin(), sorted.begin() + k, sorted.end());
    const float limit = estimates_.limit(sorted[k], prepared.margins[q]);
    for (Index point = 0; point < n; ++point) {  // copies cost nothing once k of them are found
      if (row[point] < limit &&
          !std::equal(queries.row(q), queries.row(q + 1), points_.row(point))) {
        ++listed;
      }
    }
  }
  return 16 * listed < queries.rows * n;
}

// Each pair of blocks is estimated once, and serves the rows of both.
Neighbors DenseFilter::nearest_others(Index k) const {
  const Index n = points_.rows;
  const Index blocks = (n + kTile - 1) / kTile;
  Estimates::Queries prepared;
  estimates_.prepare(points_, prepared);
  Candidates candidates(points_, exact_, estimates_, points_, prepared, k, workers_);
  std::vector<std::mutex> locks(blocks);

  workers_.for_each(blocks, [&](Index task, Index) {
    const Index first = task * kTile;
    const Index rows = std::min(kTile, n - first);
    std::vector<float> tile;
    std::array<Node, kTile> hits;
    for (Index step = 0; step < ring_partners(task, blocks); ++step) {
      workers_.poll();
      const Index partner = (task + step) % blocks;
      const Index start = partner * kTile;
      const Index cols = padded(std::min(kTile, n - start));
      estimates_.fill(prepared, first, rows, start, cols, tile);
      std::unique_lock lock(locks[task]);
      for (Index q = first; q < first + rows; ++q) {
        candidates.survey_row(q, &tile[(q - first) * cols], cols);
        candidates.add_row(q, &tile[(q - first) * cols], cols, [=](Node column) {
          return start + column != q ? static_cast<Node>(start + column) : kNoNode;
        });
      }
      lock.unlock();
      if (step == 0) continue;
      const std::scoped_lock partner_lock(locks[partner]);
      for (Index q = first; q < first + rows; ++q) {
        const float* row = &tile[(q - first) * cols];
        const Index count =
            estimates_.kernels.below_limits(row, cols, &candidates.limits[start], hits.data());
        for (Index h = 0; h < count; ++h) {
          candidates.add(start + hits[h], static_cast<Node>(q), row[hits[h]]);
        }
      }
    }
  });

  Neighbors found(n, k);
  workers_.for_ranges(n, grain_for(4 * k * points_.cols), [&](Index first, Index last, Index) {
    candidates.finish(first, last, found, [](Index q) { return q; });
  });
  return found;
}

void DenseFilter::winners(MatrixView queries, Scratch& scratch, Node* indices,
                          double* rdists) const {
  // A tile of whole rows lets the least estimate set the limit before anything is listed.
  const Index cols = padded(points_.rows);
  constexpr Index kRows = EstimateKernels::kRows;
  // Few rows keep a wide tile in cache; more rows share each read of points that are not.
  const bool heavy = cols * points_.cols > 32768;
  const Index grain = heavy || cols <= 128 ? 4 * kRows : kRows;
  auto& [prepared, tile, hits, hit_rdists] = scratch;
  hits.resize(cols);
  hit_rdists.resize(cols);
  const auto rdist_of = [&](Index query, Node point, double sum) {
    const double rdist = sum * scratch.prepared.stretch(query, points_.cols);
    return offsets_.empty() ? rdist : rdist + offsets_[point];
  };

  for (Index first = 0; first < queries.rows; first += grain) {
    if (heavy) workers_.poll();
    const MatrixView block = row_range(queries, first, std::min(first + grain, queries.rows));
    estimates_.prepare(block, prepared);
    estimates_.fill(prepared, 0, block.rows, 0, cols, tile);
    for (Index q = 0; q < block.rows; ++q) {
      const float* row = &tile[q * cols];
      const float limit =
          estimates_.limit(estimates_.kernels.least(row, cols), prepared.margins[q]);
      const Index count = estimates_.kernels.below_limit(row, cols, limit, hits.data());
      Neighbor best{kInf, hits[0]};
      if (count > 1) {
        exact_.listed(block.row(q), 0, points_.data, hits.data(), count, block.cols,
                      hit_rdists.data());
        for (Index h = 0; h < count; ++h) {
          best = std::min(best, Neighbor{rdist_of(q, hits[h], hit_rdists[h]), hits[h]});
        }
      }
      indices[first + q] = best.index;
    }
    exact_.listed(block.data, block.cols, points_.data, indices + first, block.rows, block.cols,
                  rdists + first);
    for (Index q = 0; q < block.rows; ++q) {
      rdists[first + q] = rdist_of(q, indices[first + q], rdists[first + q]);
    }
  }
}

}  // namespace uncrease::detail

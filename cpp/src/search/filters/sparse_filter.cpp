// Sparse rows against dense points. The estimate |x|^2 + |w|^2 - 2 x.w needs only the cells that a
// row stores, while an exact distance runs over all columns.
//
// In float32, an estimate is off by at most c (|x|^2 + |w|^2), with c = (stored + 8) 2^-23. The
// float64 norms and the exact distance each add less than dims 2^-52 to c. The limits then follow
// as in estimates.hpp.
#include "search/filters/sparse_filter.hpp"

#include <array>

#include "numeric/arrays.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "search/filters/estimates.hpp"

namespace uncrease::detail {
namespace {

class SparseEstimates {
 public:
  SparseEstimates(MatrixView points, const Vector& offsets, Workers& workers)
      : count_(points.rows),
        dims_(points.cols),
        columns_((dims_ + 1) * padded(count_)),
        kernels_(workers.kernels<EstimateKernels>()) {
    const Vector origin(dims_);
    std::vector<Node> all(count_);
    std::iota(all.begin(), all.end(), 0);
    Vector norms(count_);
    const auto listed = workers.kernels<DistanceKernels>().squared.listed;
    workers.for_ranges(count_, 4 * grain_for(dims_), [&](Index first, Index last, Index) {
      listed(origin.data(), 0, points.data, &all[first], last - first, dims_, &norms[first]);
    });
    for (Index k = 0; k < size_of(offsets); ++k) norms[k] += offsets[k];
    scale_ = Estimates::scale_for(std::sqrt(largest_magnitude(norms.data(), count_)));
    workers.for_ranges(dims_, 16, [&](Index first, Index last, Index) {
      for (Index k = 0; k < padded(count_); ++k) {
        for (Index f = first; f < last; ++f) {
          columns_[f * padded(count_) + k] =
              k < count_ ? static_cast<float>(-2 * points(k, f) * scale_) : 0;
        }
      }
    });
    for (Index k = 0; k < padded(count_); ++k) {
      columns_[dims_ * padded(count_) + k] =
          k < count_ ? static_cast<float>(norms[k] * scale_ * scale_) : kNoLimit;
    }
  }

  struct Scratch {
    std::vector<float> cells;
    std::vector<Node> columns;
    std::vector<float> estimates;
    std::vector<Node> hits;
  };

  // Lists the points that may be among the k nearest in scratch.hits, and returns how many.
  Index list(Cells row, Index k, Scratch& scratch) const {
    auto& [cells, columns, estimates, hits] = scratch;
    const Index cols = padded(count_);
    hits.resize(cols);
    const double norm = squared_norm(row.values, row.count) * scale_ * scale_;
    const auto stored = static_cast<double>(row.count);
    const auto error =
        static_cast<float>((stored + 8) * 0x1.1p-23 + static_cast<double>(dims_) * 0x1p-49);
    if (norm > 0x1p110 || error > Estimates::kLargestError) {  // no bound holds
      std::iota(hits.begin(), hits.end(), 0);
      return count_;
    }
    cells.resize(row.count);
    for (Index i = 0; i < row.count; ++i) cells[i] = static_cast<float>(row.values[i] * scale_);
    columns.assign(row.columns, row.columns + row.count);
    cells.push_back(1);
    columns.push_back(static_cast<Node>(dims_));
    estimates.resize(cols);
    kernels_.combine(cells.data(), columns.data(), row.count + 1, columns_.data(), cols,
                     static_cast<float>(norm), estimates.data());
    float kth = 0;
    if (k <= 2) {
      kth = (k == 1 ? kernels_.least : kernels_.second)(estimates.data(), cols);
    } else {
      cells = estimates;
      std::nth_element(cells.begin(), cells.begin() + k - 1, cells.end());
      kth = cells[k - 1];
    }
    const float margin = Estimates::margin_of(error, static_cast<float>(norm), dims_);
    const float limit = Estimates::limit_of(kth, margin, error);
    return kernels_.below_limit(estimates.data(), cols, limit, hits.data());
  }

 private:
  Index count_;
  Index dims_;
  double scale_ = 1;
  Buffer<float> columns_;  // -2 w by column and point, and then a row of |w|^2
  const EstimateKernels& kernels_;
};

struct Pair {
  Node point;
  Node row;
};

// Calls use(pair, rdist). The pairs are sorted by point, so that each point stays in the cache.
template <class Use>
void exact_rdists(MatrixView points, const Rows& rows, std::vector<Pair>& pairs, const Use& use) {
  constexpr Index kWays = 4;  // the sums that the kernel runs side by side
  std::sort(pairs.begin(), pairs.end(), [](Pair a, Pair b) { return a.point < b.point; });
  const auto listed = rows.workers.kernels<DistanceKernels>().squared.listed;
  Matrix dense(kWays, points.cols);
  Vector scratch;
  for (Index first = 0; first < size_of(pairs); first += kWays) {
    if (first % 256 == 0) rows.workers.poll();
    const Index count = std::min(kWays, size_of(pairs) - first);
    std::array<Node, kWays> chosen{};
    std::array<Cells, kWays> cells{};
    for (Index i = 0; i < count; ++i) {
      chosen[i] = pairs[first + i].point;
      const Cells row = cells[i] = rows.cells(pairs[first + i].row, scratch);
      for (Index at = 0; at < row.count; ++at) dense(i, row.columns[at]) = row.values[at];
    }
    std::array<double, kWays> rdists;
    listed(dense.row(0), dense.cols, points.data, chosen.data(), count, dense.cols, rdists.data());
    for (Index i = 0; i < count; ++i) {
      use(pairs[first + i], rdists[i]);
      for (Index at = 0; at < cells[i].count; ++at) dense(i, cells[i].columns[at]) = 0;
    }
  }
  pairs.clear();
}

}  // namespace

Neighbors nearest_of_sparse(MatrixView points, const Rows& rows, Index k, const Vector& offsets) {
  constexpr Index kMostPairs = 65536;  // which bounds a task's memory
  const SparseEstimates estimates(points, offsets, rows.workers);
  Neighbors found(rows.size(), k);
  const Index grain = std::clamp<Index>(rows.size() / (4 * rows.workers.count()), 64, 4096);
  rows.workers.for_ranges(rows.size(), grain, [&](Index first, Index last, Index) {
    std::vector<BestK> best(last - first, BestK(k));
    const auto offer = [&](Pair pair, double rdist) {
      best[pair.row - first].offer(
          {offsets.empty() ? rdist : rdist + offsets[pair.point], pair.point});
    };
    std::vector<Pair> pairs;
    SparseEstimates::Scratch scratch;
    Vector values;
    for (auto row = static_cast<Node>(first); row < last; ++row) {
      if (row % 64 == 0) rows.workers.poll();
      const Index hits = estimates.list(rows.cells(row, values), k, scratch);
      for (Index h = 0; h < hits; ++h) pairs.push_back({scratch.hits[h], row});
      if (row + 1 == last || size_of(pairs) > kMostPairs) exact_rdists(points, rows, pairs, offer);
    }
    for (Index row = first; row < last; ++row) found.take(row, best[row - first]);
  });
  return found;
}

}  // namespace uncrease::detail

// Sparse rows against dense points. The estimate |x|^2 + |w|^2 - 2 x.w needs only the cells that a
// row stores, while an exact distance runs over all columns.
//
// With the product in float32, an estimate is off by at most (stored + 3) 2^-24 (|x|^2 + |w|^2).
// The float64 norms and the exact distance each add less than dims 2^-52 of the same sum.
#include "search/filters/sparse_filter.hpp"

#include <array>

#include "numeric/arrays.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "search/filters/estimate_kernels.hpp"

namespace uncrease::detail {
namespace {

class SparseEstimates {
 public:
  SparseEstimates(MatrixView points, const Vector& offsets, Workers& workers)
      : count_(points.rows),
        dims_(points.cols),
        columns_(dims_ * padded(count_)),
        norms_(count_),
        combine_(workers.kernels<EstimateKernels>().combine) {
    const Vector origin(dims_);
    std::vector<Node> all(count_);
    std::iota(all.begin(), all.end(), 0);
    const auto listed = workers.kernels<DistanceKernels>().squared.listed;
    workers.for_ranges(count_, 4 * grain_for(dims_), [&](Index first, Index last, Index) {
      listed(origin.data(), 0, points.data, &all[first], last - first, dims_, &norms_[first]);
    });
    scale_ = unit_scale(std::sqrt(largest_magnitude(norms_.data(), count_)));
    for (Index k = 0; k < size_of(offsets); ++k) norms_[k] += offsets[k];
    workers.for_ranges(dims_, 16, [&](Index first, Index last, Index) {
      for (Index k = 0; k < padded(count_); ++k) {
        for (Index f = first; f < last; ++f) {
          columns_[f * padded(count_) + k] =
              k < count_ ? static_cast<float>(points(k, f) * scale_) : 0;
        }
      }
    });
  }

  struct Scratch {
    std::vector<float> cells;
    std::vector<float> products;
    Vector lows;
  };

  // Calls add(point) for each point that may be among the nearest, as many as `best` holds.
  template <class Add>
  void list(Cells row, BestK& best, Scratch& scratch, const Add& add) const {
    auto& [cells, products, lows] = scratch;
    const double norm = squared_norm(row.values, row.count);
    const double own_scale = unit_scale(std::sqrt(norm));
    cells.resize(row.count);
    for (Index i = 0; i < row.count; ++i) cells[i] = static_cast<float>(row.values[i] * own_scale);
    products.resize(padded(count_));
    combine_(cells.data(), row.columns, row.count, columns_.data(), padded(count_),
             products.data());
    const auto stored = static_cast<double>(row.count);
    const double error = (stored + 8) * 0x1p-23 + static_cast<double>(dims_) * 0x1p-49;
    const double factor = 2 / scale_ / own_scale;
    const double underflow = factor * stored * 0x1p-120 + 0x1p-900;
    lows.resize(count_);
    const auto slack = [&](Index c) { return error * (norm + norms_[c]) + underflow; };
    for (Index c = 0; c < count_; ++c) lows[c] = norm + norms_[c] - factor * products[c] - slack(c);
    // The bound ignores terms of second order, which is safe only while the error is small.
    const auto high_of = [&](Node c) {
      return error > 0.1 ? kInf : scratch.lows[c] + 2 * slack(c);
    };
    for_candidates(0, lows, high_of, best, any_point, add);
  }

 private:
  Index count_;
  Index dims_;
  double scale_ = 1;
  Buffer<float> columns_;
  Vector norms_;
  decltype(EstimateKernels::combine) combine_;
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
      estimates.list(rows.cells(row, values), best[row - first], scratch,
                     [&](Node point) { pairs.push_back({point, row}); });
      if (row + 1 == last || size_of(pairs) > kMostPairs) exact_rdists(points, rows, pairs, offer);
    }
    for (Index row = first; row < last; ++row) found.take(row, best[row - first]);
  });
  return found;
}

}  // namespace uncrease::detail

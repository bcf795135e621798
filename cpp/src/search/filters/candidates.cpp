#include "search/filters/candidates.hpp"

#include <numeric>

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kLongestCounted = 128;  // longer lists are sorted faster by comparisons

}  // namespace

Candidates::Candidates(const Estimates& estimates, MatrixView queries, Index k,
                       const Workers& workers)
    : ranks_(workers.kernels<RankKernels>()),
      estimates_(estimates),
      queries_(queries),
      k_(k),
      capacity_(padded(2 * k + 16)),  // with room for k more, a list is seldom tightened
      limits_(padded(queries.rows), kNoLimit),
      values_(queries.rows * capacity_),
      listed_(queries.rows * capacity_),
      sizes_(queries.rows),
      last_rows_(queries.rows, kNoNode - 1) {
  estimates.prepare(queries, prepared);
}

void Candidates::add_transposed(Index first, Index start, const std::vector<float>& tile) {
  const Index cols = padded(std::min(kTile, queries_.rows - start));
  std::array<Node, kTile> hits;
  for (Index point = first; point < std::min(first + kTile, queries_.rows); ++point) {
    const float* row = &tile[(point - first) * cols];
    const Index count = estimates_.kernels.below_limits(row, cols, &limits_[start], hits.data());
    for (Index h = 0; h < count; ++h) add(start + hits[h], static_cast<Node>(point), row[hits[h]]);
  }
}

// Takes the minimum over each of `width` interleaved groups of columns. The k + 1 smallest minima
// belong to different points, of which at least k are allowed.
void Candidates::set_limit(Index query, const float* estimates, Index cols) {
  const Index width = std::min(cols, padded(2 * k_));
  if (k_ >= width) return;
  std::array<float, kTile> least;
  estimates_.kernels.fold(estimates, cols, width, least.data());
  limits_[query] = estimates_.limit(estimates_.kernels.at_rank(least.data(), width, k_),
                                    prepared.margins[query]);
}

template <class Stays>
void Candidates::keep(Index query, const Stays& stays) {
  float* values = &values_[query * capacity_];
  Node* listed = &listed_[query * capacity_];
  Index size = 0;
  for (Index i = 0, count = sizes_[query]; i < count; ++i) {
    const bool kept = stays(i, values[i], listed[i]);
    values[size] = values[i];
    listed[size] = listed[i];
    size += kept ? 1 : 0;
  }
  sizes_[query] = size;
}

void Candidates::tighten(Index query) {
  float* values = &values_[query * capacity_];
  float kth = 0;
  if (sizes_[query] <= kLongestCounted) {
    kth = estimates_.kernels.at_rank(values, sizes_[query], k_ - 1);
  } else {
    std::vector<float> order(values, values + sizes_[query]);
    std::nth_element(order.begin(), order.begin() + k_ - 1, order.end());
    kth = order[k_ - 1];
  }
  const float limit = std::min(limits_[query], estimates_.limit(kth, prepared.margins[query]));
  limits_[query] = limit;
  keep(query, [=](Index, float value, Node) { return value < limit || value <= kth; });
}

void Candidates::prefetch_candidates(Index query) const {
  if (estimates_.points.rows * estimates_.points.cols < 1 << 20) return;  // they are in the cache
  for (Index i = 0; i < sizes_[query]; ++i)
    prefetch_doubles(estimates_.points.row(listed_[query * capacity_ + i]),
                     std::min<Index>(estimates_.points.cols, 64));
}

void Candidates::rank(Index query, Ranked& ranked) const {
  const Node* listed = &listed_[query * capacity_];
  const Index size = sizes_[query];
  estimates_.exact.listed(queries_.row(query), 0, estimates_.points.data, listed, size,
                          queries_.cols, ranked.rdists.data());
  const double stretch = prepared.stretch(query, queries_.cols);
  for (Index i = 0; i < size; ++i) ranked.rdists[i] *= stretch;
  const auto nearer = [&](Node a, Node b) {
    return Neighbor{ranked.rdists[a], listed[a]} < Neighbor{ranked.rdists[b], listed[b]};
  };
  Node* order = ranked.order.data();
  if (size > 4 && size <= kLongestCounted) {
    ranked.by_counting(ranked.rdists.data(), size, order, nearer);
  } else {
    std::iota(order, order + size, 0);
    std::sort(order, order + size, nearer);
  }
}

void Candidates::make_room(Index query) {
  tighten(query);
  if (2 * sizes_[query] <= k_ + capacity_) return;
  Ranked ranked(capacity_, ranks_);  // estimates can't separate near-ties
  rank(query, ranked);
  const Neighbor worst = {ranked.rdists[ranked.order[k_ - 1]],
                          listed_[query * capacity_ + ranked.order[k_ - 1]]};
  keep(query,
       [&](Index i, float, Node point) { return !(worst < Neighbor{ranked.rdists[i], point}); });
  if (worst.rdist == 0) last_rows_[query] = worst.index;  // only an earlier copy can replace it
}

}  // namespace uncrease::detail

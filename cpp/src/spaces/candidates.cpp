#include "spaces/candidates.hpp"

#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kLongestCounted = 128;  // beyond it, counting costs more than mispredicted branches

}  // namespace

Candidates::Candidates(MatrixView points, const DistanceKernels::Norm& exact,
                       const Estimates& estimates, MatrixView queries,
                       const Estimates::Queries& prepared, Index k)
    : limits(padded(queries.rows), std::numeric_limits<float>::infinity()),
      points_(points),
      exact_(exact),
      estimates_(estimates),
      queries_(queries),
      prepared_(prepared),
      k_(k),
      capacity_(padded(2 * k + 16)),
      values_(queries.rows * capacity_),
      listed_(queries.rows * capacity_),
      sizes_(queries.rows),
      last_rows_(queries.rows, kNoNode - 1) {}

// The least estimates of k + 1 columns of the folded row belong to different points.
void Candidates::set_limit(Index query, const float* estimates, Index cols) {
  const Index width = std::min(cols, padded(2 * k_));
  if (k_ >= width) return;
  std::array<float, kTile> least;
  estimates_.kernels.fold(estimates, cols, width, least.data());
  limits[query] = estimates_.limit(estimates_.kernels.at_rank(least.data(), width, k_),
                                   prepared_.margins[query]);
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
  const float limit = std::min(limits[query], estimates_.limit(kth, prepared_.margins[query]));
  limits[query] = limit;
  keep(query, [=](Index, float value, Node) { return value < limit || value <= kth; });
}

void Candidates::rank(Index query, Ranked& ranked) const {
  const Node* listed = &listed_[query * capacity_];
  const Index size = sizes_[query];
  ranked.keys.resize(size);
  ranked.best.resize(size);
  exact_.listed(queries_.row(query), 0, points_.data, listed, size, queries_.cols,
                ranked.keys.data());
  const double stretch = prepared_.stretch(query, queries_.cols);
  for (Index i = 0; i < size; ++i) ranked.best[i] = {ranked.keys[i] *= stretch, listed[i]};
  std::sort(ranked.best.begin(), ranked.best.end());
}

void Candidates::make_room(Index query) {
  tighten(query);
  if (2 * sizes_[query] <= k_ + capacity_) return;
  Ranked ranked;  // estimates can't separate near-ties
  rank(query, ranked);
  const Neighbor worst = ranked.best[k_ - 1];
  keep(query,
       [&](Index i, float, Node point) { return !(worst < Neighbor{ranked.keys[i], point}); });
  if (worst.key == 0) last_rows_[query] = worst.index;  // only a lower copy can still win
}

}  // namespace uncrease::detail

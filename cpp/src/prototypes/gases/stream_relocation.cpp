#include "prototypes/gases/stream_relocation.hpp"

#include <tuple>
#include <utility>

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

// Only this many of the lightest prototypes are tried for a merge; trying all would be quadratic.
constexpr Index kLightest = 8;
// The gain must exceed the cost by this factor, so that noise does not keep prototypes moving.
constexpr double kMargin = 2;

// Returns the cheapest merge's added error, the prototype that it frees, and the one kept.
std::tuple<double, Index, Index> cheapest_merge(const Matrix& prototypes, const Vector& masses,
                                                const Metric& metric) {
  const PackedPoints arranged = metric.arrange(prototypes);
  const Indices order = order_of(masses);
  std::vector<std::tuple<double, Index, Index>> merges;
  for (Index i = 0; i < std::min(kLightest, prototypes.rows); ++i) {
    const Index k = order[i];
    const auto [rdist, other] = metric.nearest_other(arranged, k);
    const double share = masses[k] > 0 ? masses[other] / (masses[k] + masses[other]) : 0;
    merges.emplace_back(masses[k] * share * rdist, k, other);
  }
  return *std::min_element(merges.begin(), merges.end());
}

void merge_into(EpochState& state, Index freed, Index other, const Metric& metric) {
  if (state.masses[freed] > 0) {
    state.masses[other] += state.masses[freed];
    metric.move(state.encoded.row(other), state.encoded.row(freed), state.encoded.cols,
                state.masses[freed] / state.masses[other]);
  }
  state.masses[freed] = 0;
  for (Index f = 0; f < state.observed.cols; ++f) {
    state.observed(other, f) += std::exchange(state.observed(freed, f), 0);
  }
}

}  // namespace

Indices relocate_in_stream(EpochState& state, const Rows& chunk) {
  const Rows rows = chunk.subset(chunk.counted());
  Matrix& prototypes = state.encoded;
  const Neighbors nearest = nearest_of(prototypes, rows, 1);
  Vector expected(prototypes.rows);  // the masses including the new rows
  for (Index r = 0; r < rows.size(); ++r) expected[nearest.indices[r]] += rows.weight(r);
  add_to(expected, state.masses);
  Indices moved;
  while (size_of(moved) + 1 < prototypes.rows) {
    const Index worst = std::max_element(nearest.rdists.data(), &nearest.rdists[rows.size()]) -
                        nearest.rdists.data();
    Matrix candidate = take_rows(prototypes, {nearest.indices[worst]});
    rows.metric().move(candidate.row(0), rows.take({worst}).row(0), candidate.cols, 1);
    const Neighbors to_candidate = nearest_of(candidate, rows, 1);
    Vector gains(rows.size());
    Vector taken(rows.size());
    for (Index r = 0; r < rows.size(); ++r) {
      gains[r] = rows.weight(r) * std::max(nearest.rdists[r] - to_candidate.rdists[r], 0.0);
      taken[r] = to_candidate.rdists[r] < nearest.rdists[r] ? rows.weight(r) : 0;
    }
    const auto [cost, freed, other] = cheapest_merge(prototypes, expected, rows.metric());
    if (!(blocked_sum(gains) > kMargin * cost)) break;
    merge_into(state, freed, other, rows.metric());
    std::copy_n(candidate.row(0), candidate.cols, prototypes.row(freed));
    expected[other] += std::exchange(expected[freed], blocked_sum(taken));
    for (Index r = 0; r < rows.size(); ++r) {
      if (taken[r] == 0) continue;
      nearest.indices[r] = static_cast<Node>(freed);
      nearest.rdists[r] = to_candidate.rdists[r];
    }
    moved.push_back(freed);
  }
  return moved;
}

}  // namespace uncrease::detail

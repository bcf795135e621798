#include "prototypes/gases/stream_relocation.hpp"

#include <utility>

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

// Prototypes that are tried for a merger, since trying all would be quadratic.
constexpr Index kLightest = 8;
// Of gain over cost, so that chance in a chunk does not keep prototypes on the move.
constexpr double kMargin = 2;

// The error that it adds, the prototype that it frees, and the one that stays.
std::tuple<double, Index, Index> cheapest_merger(const Matrix& encoded, const Vector& masses,
                                                 const Metric& metric) {
  const PackedPoints arranged = metric.arrange(encoded);
  const Indices order = order_of(masses);
  std::vector<std::tuple<double, Index, Index>> mergers;
  for (Index i = 0; i < std::min(kLightest, encoded.rows); ++i) {
    const Index k = order[i];
    const auto [rdist, other] = metric.nearest_other(arranged, k);
    const double share = masses[k] > 0 ? masses[other] / (masses[k] + masses[other]) : 0;
    mergers.emplace_back(masses[k] * share * rdist, k, other);
  }
  return *std::min_element(mergers.begin(), mergers.end());
}

void merge_into(EpochState& state, Index freed, Index other, const Metric& metric) {
  if (state.masses[freed] > 0) {
    state.masses[other] += state.masses[freed];
    metric.move(state.frames.row(other), state.frames.row(freed), state.frames.cols,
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
  Matrix& encoded = state.frames;
  const Neighbors served = nearest_of(encoded, rows, 1);
  Vector expected(encoded.rows);  // the masses with the new rows
  for (Index r = 0; r < rows.size(); ++r) expected[served.indices[r]] += rows.weight(r);
  add_to(expected, state.masses);
  Indices moved;
  while (size_of(moved) + 1 < encoded.rows) {
    const Index worst =
        std::max_element(served.rdists.data(), &served.rdists[rows.size()]) - served.rdists.data();
    Matrix seat = take_rows(encoded, {served.indices[worst]});
    rows.metric().move(seat.row(0), rows.take({worst}).row(0), seat.cols, 1);
    const Neighbors own = nearest_of(seat, rows, 1);
    Vector gains(rows.size());
    Vector taken(rows.size());
    for (Index r = 0; r < rows.size(); ++r) {
      gains[r] = rows.weight(r) * std::max(served.rdists[r] - own.rdists[r], 0.0);
      taken[r] = own.rdists[r] < served.rdists[r] ? rows.weight(r) : 0;
    }
    const auto [cost, freed, other] = cheapest_merger(encoded, expected, rows.metric());
    if (!(blocked_sum(gains) > kMargin * cost)) break;
    merge_into(state, freed, other, rows.metric());
    std::copy_n(seat.row(0), seat.cols, encoded.row(freed));
    expected[other] += std::exchange(expected[freed], blocked_sum(taken));
    for (Index r = 0; r < rows.size(); ++r) {
      if (taken[r] == 0) continue;
      served.indices[r] = static_cast<Node>(freed);
      served.rdists[r] = own.rdists[r];
    }
    moved.push_back(freed);
  }
  return moved;
}

}  // namespace uncrease::detail

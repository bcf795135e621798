#include "graph/left_out.hpp"

#include <array>

#include "graph/connected.hpp"
#include "graph/copies.hpp"
#include "spaces/outliers.hpp"

namespace uncrease::detail {
namespace {

// Rows with few values crowd the lists if their odds of being listed are this many times chance.
// On digits and surveys with gaps, leaving them out gained nothing up to 5, and mostly did from 9.
constexpr double kCrowding = 8;
// The average row is in k lists, and a hub in more than this many times k. Of 36 public sets of
// cells, images and embeddings, none loses more than three rows to the rules of this file.
constexpr Index kHubFactor = 20;
// Among few rows, a third of all lists is enough, if that is this many times the average.
constexpr Index kLeastHubFactor = 5;
// Hubs hide those behind them, so they are sought again. Noise in many columns never runs out.
constexpr Index kHubRounds = 3;

// Marks the nodes with under half as many values as the most complete tenth of them have. None is
// marked unless they crowd the other nodes' lists, since half of many values may do.
Marks has_few_values(SampleView X, const Space& space, const Lists& lists, Index k,
                     Workers& workers) {
  Marks few(lists.points->size());
  if (!space.ignore_missing) return few;
  const Rows rows("X", X, space, workers);
  Vector values;
  for (const Index row : distinct_rows(lists.originals))
    values.push_back(static_cast<double>(X.cols - rows.missing(row)));
  const double typical = typical_distance(values);
  for (Index node = 0; node < size_of(values); ++node) few[node] = 2 * values[node] < typical;
  std::array<double, 2> nodes{};  // the full ones, and those with few values
  std::array<double, 2> listed{};
  for (Index node = 0; node < size_of(few); ++node) {
    ++nodes[few[node] ? 1 : 0];
    for (Index rank = 0; rank < k && !few[node]; ++rank)
      ++listed[few[lists.nearest.at(node, rank).index] ? 1 : 0];
  }
  return listed[1] * nodes[0] > kCrowding * (listed[0] * nodes[1]) ? few : Marks(few.size());
}

Marks is_hub(const Neighbors& nearest, Index k) {
  std::vector<Node> listed(nearest.rows);
  for (Index node = 0; node < nearest.rows; ++node) {
    for (Index rank = 0; rank < k; ++rank) ++listed[nearest.at(node, rank).index];
  }
  const Index most = std::clamp(nearest.rows / 3, kLeastHubFactor * k, kHubFactor * k);
  Marks hubs(nearest.rows);
  for (Index node = 0; node < nearest.rows; ++node) hubs[node] = listed[node] > most;
  return hubs;
}

// Marks the nodes that are far from all but one other, for the data and for their region. The
// second measure, the median radius of their neighbours, spares sparse clusters and tails.
Marks is_outlier(const Lists& lists, Index k) {
  const Neighbors& nearest = lists.nearest;
  const auto length = [&](Index node, Index rank) {
    return lists.points->length(nearest.at(node, rank).rdist);
  };
  Vector radii(nearest.rows);
  for (Index node = 0; node < nearest.rows; ++node) radii[node] = length(node, k - 1);
  const double typical = typical_distance(radii);
  Marks outliers(nearest.rows);
  for (Index node = 0; node < nearest.rows; ++node) {
    const double second = length(node, std::min<Index>(1, k - 1));
    if (second <= kOutlierFactor * typical) continue;
    Vector around(k);
    for (Index rank = 0; rank < k; ++rank) around[rank] = radii[nearest.at(node, rank).index];
    const double usual = std::max(typical, at_rank(std::move(around), (k - 1) / 2));
    outliers[node] = usual > 0 && second > kOutlierFactor * usual;
  }
  return outliers;
}

}  // namespace

LeftOut leave_out(SampleView X, const Space& space, Lists& lists, Index k, Workers& workers,
                  const Marks& unwanted, const Marks& spared) {
  const auto drop = [&](const Marks& marked) {
    const Indices rows = distinct_rows(lists.originals);
    Indices kept;
    for (Index node = 0; node < size_of(marked); ++node) {
      if (!marked[node] || (!spared.empty() && spared[rows[node]])) kept.push_back(node);
    }
    if (kept.size() == marked.size() || size_of(kept) <= k) return false;
    lists = among(X, lists, kept, k, workers);
    // The spare neighbours usually save the next round a search.
    if (lists.nearest.k < k)
      lists = search_lists(X, space, lists.originals, lists.points, 2 * k,
                           search_mode(lists.recall), workers);
    return true;
  };
  if (!unwanted.empty()) drop(take(unwanted, distinct_rows(lists.originals)));
  if (k > 0) {
    drop(has_few_values(X, space, lists, k, workers));
    for (Index round = 0; round < kHubRounds && drop(is_hub(lists.nearest, k));) ++round;
    drop(is_outlier(lists, k));
  }

  LeftOut left;
  for (Index row = 0; row < X.rows; ++row) {
    if (lists.originals[row] < 0) left.rows.push_back(row);
  }
  if (left.rows.empty()) return left;
  const Indices nodes = distinct_rows(lists.originals);
  const Neighbors found = lists.points->nearest_to("X", take_cells(X, left.rows), 1, workers);
  for (Index i = 0; i < found.rows; ++i) {
    check_related(found.rdists[i], left.rows[i]);
    lists.originals[left.rows[i]] = nodes[found.indices[i]];
    left.lengths.push_back(lists.points->length(found.rdists[i]));
  }
  return left;
}

}  // namespace uncrease::detail

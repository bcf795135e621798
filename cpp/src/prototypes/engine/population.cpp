#include "prototypes/engine/population.hpp"

#include <list>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "prototypes/engine/assignment.hpp"
#include "spaces/columns.hpp"

namespace uncrease {
namespace detail {

struct Population::Remote {
  Remote(const RemoteRows& remote, const Space& space, Workers& workers)
      : source(remote), first(fetch({0}, space, workers)), means(first.dims()) {}

  Rows fetch(const Indices& places, const Space& space, Workers& workers) {
    const Drawn& own = drawn.emplace_back(source.draw(places));
    check_range("the number of drawn rows", own.rows.rows, size_of(places), size_of(places));
    check_not_empty("X", own.rows);
    return {"X", SampleView(own.rows).weighted(own.weights.data(), size_of(own.weights)), space,
            workers};
  }

  [[nodiscard]] Statistics accumulate(const EpochState& state) const {
    Statistics statistics = source.accumulate(state);
    check_statistics(state, statistics, *make_metric(state.space, first.workers));
    if (!(statistics.weight > 0)) refuse("the weights are all zero, or below 1e-100");
    return statistics;
  }

  // Every row is assigned to a single prototype, so its statistics are the column sums.
  void find_means() {
    Matrix lone(1, first.dims());
    lone(0, 0) = 1;
    EpochState state = state_of(lone, {Coupling::Rule::nearest}, first);
    state.learning = false;  // learning would sum the steps to the rows, under the cosine metric
    const Statistics totals = accumulate(state);
    for (Index c = 0; c < first.dims(); ++c) {
      if (totals.observed(0, c) == 0) refuse("column ", c, " of X has no observed cell");
      means[c] = totals.sums(0, c) / totals.observed(0, c);
    }
  }

  const RemoteRows& source;
  std::list<Drawn> drawn;
  Rows first;
  Vector means;
};

Population::Population(const RemoteRows& source, MatrixView start, const Space& space,
                       Algorithm algorithm, Workers& workers) {
  if (algorithm != Algorithm::batch) {
    refuse("online training needs its rows in memory; pass algorithm='batch', or give partial_fit",
           " one chunk at a time");
  }
  if (source.census.counted < 1) refuse("X has no row whose weight is above zero");
  remote_ = std::make_shared<Remote>(source, space, workers);
  Rows& first = remote_->first;
  rows_ = &first;
  Space whole = space;
  whole.ignore_missing = space.ignore_missing && source.census.has_gaps;
  first.boundary = Boundary(whole, 1, workers);
  first.largest = source.census.largest;
  const double given =
      start.rows > 0 ? prototype_rows("init", start, space, workers, first.source.cols).largest : 0;
  first.choose_scale(std::max(first.largest, given));
  if (first.has_missing()) remote_->find_means();
}

Index Population::counted() const {
  return remote_ ? remote_->source.census.counted : size_of(rows_->counted());
}

std::pair<double, double> Population::weight_range() const {
  if (remote_) return {remote_->source.census.lightest, remote_->source.census.heaviest};
  if (!rows_->source.is_weighted) return {1, 1};
  std::pair<double, double> range(kInf, 0);
  for (const Index row : rows_->counted())
    range = {std::min(range.first, rows_->weight(row)), std::max(range.second, rows_->weight(row))};
  return range;
}

Rows Population::draw(const Indices& places) const {
  if (!remote_) return rows_->subset(take(rows_->counted(), places));
  Rows part = remote_->fetch(places, rows_->boundary.space, rows_->workers);
  check_columns("X", part.source, rows_->source.cols);
  part.boundary = rows_->boundary;
  part.largest = rows_->largest;
  return part;
}

Vector Population::means() const {
  if (remote_) return remote_->means;
  return rows_->has_missing() ? encoded_means(*rows_) : Vector(rows_->dims());
}

Statistics Population::gather_statistics(const EpochState& state, const WinnerSearch& search,
                                         Indices* labels) const {
  return remote_ ? remote_->accumulate(state) : detail::gather_statistics(state, search, labels);
}

}  // namespace detail

using namespace detail;

Census census(SampleView X, const Space& space, const Execution& execution) {
  Workers workers(execution);
  check_not_empty("X", X);
  const Rows rows("X", X, space, workers);
  const auto [lightest, heaviest] = Population(rows).weight_range();
  return {size_of(rows.counted()), rows.largest, rows.has_missing(), lightest, heaviest};
}

Drawn draw_rows(SampleView X, const Indices& places) {
  check_structure("X", X);
  const Vector weights =
      X.is_weighted ? check_weights(X.weights, X.weight_count, X.rows) : Vector(X.rows, 1);
  Indices counted;
  for (Index r = 0; r < X.rows; ++r) {
    if (weights[r] > 0) counted.push_back(r);
  }
  check_indices("places", places, size_of(counted));
  const Indices chosen = take(counted, places);
  return {dense_rows(X, chosen), take(weights, chosen)};
}

}  // namespace uncrease

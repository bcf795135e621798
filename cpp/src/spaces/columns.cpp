#include "spaces/columns.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease {
namespace detail {
namespace {

// Adds up weight times term(cell, column) over the cells that are neither zero nor missing.
template <class Term>
Vector column_sums(const Rows& rows, const Term& term) {
  return sum_over_blocks(rows.size(), [&](Index first, Index last) {
    Vector sums(rows.dims());
    Vector scratch;
    for (Index r = first; r < last; ++r) {
      if (r % 64 == 0) rows.workers.poll();
      const double weight = rows.weight(r);
      if (weight == 0) continue;
      const Cells row = rows.cells(r, scratch);
      for (Index i = 0; i < row.count; ++i) {
        const double cell = row.values[i];
        const double part = term(cell, row.column(i)) * weight;
        sums[row.column(i)] += std::abs(cell) > 0 ? part : 0;
      }
    }
    return sums;
  });
}

Vector observed_weights(const Rows& rows) {
  return sum_over_blocks(rows.size(), [&](Index first, Index last) {
    Vector sums(rows.dims());
    Vector scratch;
    double total = 0;
    for (Index r = first; r < last; ++r) {
      const double weight = rows.weight(r);
      total += weight;
      if (!rows.has_missing()) continue;
      if (r % 64 == 0) rows.workers.poll();
      const double* encoded_point = rows.read(r, r + 1, scratch).data;
      for (Index c = 0; c < rows.dims(); ++c) sums[c] += std::isnan(encoded_point[c]) ? 0 : weight;
    }
    return rows.has_missing() ? sums : Vector(rows.dims(), total);
  });
}

struct Ranges {
  Vector low;
  Vector high;
};

// Covers the rows of nonzero weight. std::min and std::max ignore a NaN as second argument.
Ranges column_ranges(const Rows& rows) {
  Ranges ranges{Vector(rows.dims(), kInf), Vector(rows.dims(), -kInf)};
  const auto widen = [&](Index c, double cell) {
    ranges.low[c] = std::min(ranges.low[c], cell);
    ranges.high[c] = std::max(ranges.high[c], cell);
  };
  const Indices counted = rows.counted();
  Indices stored(rows.dims());
  Vector scratch;
  for (const Index r : counted) {
    if (r % 64 == 0) rows.workers.poll();
    const Cells row = rows.cells(r, scratch);
    for (Index i = 0; i < row.count; ++i) {
      widen(row.column(i), row.values[i]);
      ++stored[row.column(i)];
    }
  }
  for (Index c = 0; c < rows.dims(); ++c) {
    if (stored[c] < size_of(counted)) widen(c, 0);
  }
  return ranges;
}

}  // namespace

void check_columns_observed(const Rows& rows) {
  if (!rows.has_missing()) return;
  const Vector weights = observed_weights(rows);
  for (Index c = 0; c < rows.dims(); ++c) {
    if (weights[c] == 0) refuse("column ", c, " of ", rows.name, " has no observed cell");
  }
}

Vector encoded_means(const Rows& rows) {
  Vector means = column_sums(rows, [](double cell, Index) { return cell; });
  const Vector weights = observed_weights(rows);
  for (Index c = 0; c < rows.dims(); ++c) means[c] = weights[c] > 0 ? means[c] / weights[c] : 0;
  return means;
}

}  // namespace detail

Vector column_scales(SampleView X, bool ignore_missing, const Execution& execution) {
  using namespace detail;
  Workers workers(execution);
  check_not_empty("X", X);
  Space space;
  space.ignore_missing = ignore_missing;
  Rows rows("X", X, space, workers, X.cols);
  rows.check_some_weight();
  check_columns_observed(rows);
  rows.boundary.scale = 1;  // each column gets its own power of two instead
  const auto [low, high] = column_ranges(rows);
  Vector scales(X.cols);
  for (Index c = 0; c < X.cols; ++c) scales[c] = unit_scale(std::max(-low[c], high[c]));

  const Vector masses = observed_weights(rows);
  Vector means = column_sums(rows, [&](double cell, Index c) { return cell * scales[c]; });
  for (Index c = 0; c < X.cols; ++c) means[c] /= masses[c];
  const Vector squares = column_sums(rows, [&](double cell, Index c) {
    return (cell * scales[c] - means[c]) * (cell * scales[c] - means[c]);
  });
  const Vector stored = column_sums(rows, [](double, Index) { return 1.0; });
  Vector deviations(X.cols);
  for (Index c = 0; c < X.cols; ++c) {
    const double all = squares[c] + (masses[c] - stored[c]) * (means[c] * means[c]);
    const double deviation = std::sqrt(all / masses[c]) / scales[c];
    deviations[c] = low[c] < high[c] && deviation > 0 ? deviation : 1;
  }
  return deviations;
}

}  // namespace uncrease

#include "clusters/rounded_columns.hpp"

#include <unordered_map>

#include "numeric/arrays.hpp"
#include "numeric/random.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {
namespace {

// With more columns, neighbours differ in so many that rounding one cannot separate them.
constexpr Index kMostColumns = 32;
// A column with fewer values is more likely a category than a rounded measurement.
constexpr Index kLeastValues = 5;
// A value that fewer rows have, such as a mean that fills a few cells, is no step of the scale.
constexpr Index kLeastRows = 4;
// A gap is real if it is this many times as wide as those beside it. The first two gaps between the
// square roots of whole numbers have a ratio of 2.4.
constexpr double kWidestStep = 2.5;

// Returns the values of a rounded column, and none for any other. A column counts as rounded if k
// rows share a value on average, since a row's k neighbours may then all have its value. Most of
// its gaps must also be like the next, which those between the values of repeated rows are not.
Vector steps_of(SampleView X, Index column, Index k) {
  std::unordered_map<double, Index> counts;
  Vector row(X.cols);
  for (Index r = 0; r < X.rows; ++r) {
    copy_row(X, r, row.data());
    if (!std::isnan(row[column])) ++counts[row[column]];
    if (size_of(counts) > X.rows / k) return {};
  }
  Vector steps;
  for (const auto& [value, count] : counts) {
    if (count >= kLeastRows) steps.push_back(value);
  }
  std::sort(steps.begin(), steps.end());
  if (size_of(steps) < kLeastValues) return {};
  Index alike = 0;
  for (Index i = 2; i < size_of(steps); ++i) {
    const double first = steps[i - 1] - steps[i - 2];
    const double second = steps[i] - steps[i - 1];
    alike += std::max(first, second) <= kWidestStep * std::min(first, second) ? 1 : 0;
  }
  return 5 * alike >= 3 * (size_of(steps) - 2) ? steps : Vector();
}

// Moves each cell to a random place between the midpoints to the next values.
void spread(Matrix& cells, Index column, const Vector& steps, const Indices& order) {
  const Index last = size_of(steps) - 2;
  const auto gap = [&](Index i) { return i < 0 || i > last ? 0 : steps[i + 1] - steps[i]; };
  const auto half = [&](Index at) {
    const Index i = std::clamp<Index>(at, 0, last);
    const double beside = std::max(gap(i - 1), gap(i + 1));
    return (gap(i) > kWidestStep * beside ? beside : gap(i)) / 2;
  };
  const Vector draws = random_uniform(0, column, cells.rows);
  for (Index rank = 0; rank < cells.rows; ++rank) {
    double& cell = cells(order[rank], column);
    const Index at = std::lower_bound(steps.begin(), steps.end(), cell) - steps.begin();
    if (at < size_of(steps) && steps[at] == cell)
      cell += draws[rank] * (half(at - 1) + half(at)) - half(at - 1);
  }
}

}  // namespace

std::optional<Matrix> without_rounding(SampleView X, const Space& space, Index k,
                                       Workers& workers) {
  if (space.is_manifold() || space.kind == Space::Kind::precomputed || X.cols > kMostColumns)
    return {};
  const Rows checked("X", X, space, workers);
  std::vector<Vector> steps(X.cols);
  workers.for_each(X.cols, [&](Index c, Index) { steps[c] = steps_of(X, c, k); });
  if (std::all_of(steps.begin(), steps.end(), [](const Vector& own) { return own.empty(); }))
    return {};
  // A row's draws depend on its rank among the sorted rows, and so not on their order.
  Indices order = first_indices(X.rows);
  Matrix cells = dense_rows(X, order);
  const auto is_less = [](double a, double b) {
    return a < b || (std::isnan(b) && !std::isnan(a));
  };
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
    return std::lexicographical_compare(cells.row(a), cells.row(a + 1), cells.row(b),
                                        cells.row(b + 1), is_less);
  });
  for (Index c = 0; c < X.cols; ++c) {
    workers.poll();
    if (!steps[c].empty()) spread(cells, c, steps[c], order);
  }
  return cells;
}

}  // namespace uncrease::detail

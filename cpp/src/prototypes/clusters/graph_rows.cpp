#include "prototypes/clusters/graph_rows.hpp"

#include "numeric/random.hpp"

namespace uncrease::detail {
namespace {

// With more columns, neighbours differ in so many that rounding one cannot separate them.
constexpr Index kMostJitteredColumns = 32;
// A column with fewer distinct values is more likely a category than a rounded measurement.
constexpr Index kLeastRoundedValues = 5;

// Spreads a rounded column over its resolution, so that no valley separates its values. A column
// counts as rounded if its values are shared by k rows on average, since a row's k neighbours may
// then all have the same value.
void jitter(Matrix& points, Index column, Index k) {
  Vector values;
  for (Index r = 0; r < points.rows; ++r) {
    const auto at = std::lower_bound(values.begin(), values.end(), points(r, column));
    if (at == values.end() || *at != points(r, column)) values.insert(at, points(r, column));
    if (size_of(values) > points.rows / k) return;
  }
  if (size_of(values) < kLeastRoundedValues) return;
  double step = kInf;
  for (Index i = 1; i < size_of(values); ++i) step = std::min(step, values[i] - values[i - 1]);
  const Vector draws = random_uniform(0, column, points.rows);
  for (Index r = 0; r < points.rows; ++r) points(r, column) += step * (draws[r] - 0.5);
}

}  // namespace

GraphRows::GraphRows(const Rows& sample, MatrixView prototypes, const Indices& winners, Index k)
    : sample_(sample) {
  const Index cols = sample.source.cols;
  if (!sample.traits().flat || (cols > kMostJitteredColumns && !sample.has_missing())) return;
  const auto fill = [&](double& value, Index row, Index column) {
    if (std::isnan(value)) value = prototypes(winners[row], column);
  };
  const Space space{sample.boundary.space.kind};
  if (sample.source.is_sparse && cols > kMostJitteredColumns) {
    sparse_ = {{0}, {}, {}, cols};
    Vector scratch;
    for (Index r = 0; r < sample.size(); ++r) {
      append_nonzeros(sparse_, sample.cells(r, scratch));
      for (Index at = sparse_.indptr[r]; at < sparse_.indptr[r + 1]; ++at)
        fill(sparse_.values[at], r, sparse_.indices[at]);
    }
    changed_.emplace("X", sparse_, space, sample.workers);
    return;
  }
  dense_ = sample.take(first_indices(sample.size()));
  for (Index r = 0; r < dense_.rows; ++r) {
    for (Index c = 0; c < cols; ++c) fill(dense_(r, c), r, c);
  }
  for (Index c = 0; c < cols && cols <= kMostJitteredColumns; ++c) jitter(dense_, c, k);
  changed_.emplace("X", dense_, space, sample.workers);
}

}  // namespace uncrease::detail

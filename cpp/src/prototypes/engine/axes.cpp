#include "prototypes/engine/axes.hpp"

#include "numeric/random.hpp"
#include "numeric/small_matrices.hpp"
#include "prototypes/engine/sample.hpp"
#include "search/rounded/rounding.hpp"

namespace uncrease::detail {
namespace {

// On images and sentence embeddings, twice as many axes or rows do not lower the final error.
constexpr Index kAxes = 64;
constexpr Index kSampleRows = 1024;
constexpr Index kSteps = 2;  // of subspace iteration
// With fewer nonzero cells than one in this many, sparse rows are searched faster as they are. The
// rule looks at the values, so that dense and sparse rows give the same bits.
constexpr Index kSparse = 16;

void subtract(Matrix& rows, const Vector& mean) {
  for (Index r = 0; r < rows.rows; ++r) {
    for (Index f = 0; f < rows.cols; ++f) rows(r, f) -= mean[f];
  }
}

// An orthonormal basis. It leaves out the vectors that depend on those before them.
Matrix basis_of(const Matrix& vectors) {
  Matrix basis(0, vectors.cols);
  for (Index r = 0; r < vectors.rows; ++r) {
    extend_basis(basis, {vectors.row(r), vectors.row(r + 1)},
                 0x1p-80 * squared_norm(vectors.row(r), vectors.cols), {});
  }
  return basis.rows > 0 ? basis : Matrix(1, vectors.cols);
}

Vector weights_of(const Rows& rows) {
  Vector weights(rows.source.is_weighted ? rows.size() : 0);
  for (Index r = 0; r < size_of(weights); ++r) weights[r] = rows.weight(r);
  return weights;
}

SampleView weighted(SampleView view, const Vector& weights) {
  return weights.empty() ? view : view.weighted(weights.data(), size_of(weights));
}

}  // namespace

bool is_wide(const Population& population) {
  if (!can_round(population.rows()) || population.rows().dims() < 2 * kAxes) return false;
  const Rows sample = spread_sample(population, kAxes);
  const Vector cells = sample.take(first_indices(sample.size())).values;
  return kSparse * (size_of(cells) - std::count(cells.begin(), cells.end(), 0.0)) >= size_of(cells);
}

Axes::Axes(const Rows& rows) {
  const Rows drawn = spread_sample(rows, kSampleRows);
  Matrix sample = drawn.take(first_indices(drawn.size()));
  mean_ = column_means(sample);
  subtract(sample, mean_);
  const double scale = unit_scale(largest_magnitude(sample.row(0), size_of(sample.values)));
  for (double& cell : sample.values) cell *= scale;
  Matrix along(sample.rows, kAxes);
  along.values = random_uniform(0, 6, size_of(along.values));
  for (Index step = 0; step < kSteps; ++step) {
    axes_ = transposed(basis_of(cross_product(along, sample, rows.workers)));
    along = product(sample, axes_, rows.workers);
  }
  const double rest = squared_norm(sample.row(0), size_of(sample.values)) -
                      squared_norm(along.row(0), size_of(along.values));
  residual = std::max(rest, 0.0) / static_cast<double>(sample.rows) / scale / scale;
}

Matrix Axes::coordinates(Matrix points, Workers& workers) const {
  subtract(points, mean_);
  return product(points, axes_, workers);
}

Matrix Axes::coordinates(const Rows& rows) const {
  Matrix all = large_matrix(rows.size(), axes_.cols, &rows.workers);
  rows.workers.for_ranges(rows.size(), 16, [&](Index first, Index last, Index) {
    Matrix some(last - first, rows.dims());
    for (Index r = first; r < last; ++r) rows.copy(r, some.row(r - first));
    const Matrix own = coordinates(std::move(some), rows.workers);
    std::copy(own.values.begin(), own.values.end(), all.row(first));
  });
  return all;
}

Matrix Axes::lifted(MatrixView coordinates, const Rows& rows) const {
  Matrix points(coordinates.rows, rows.dims());
  for (Index r = 0; r < points.rows; ++r) std::copy(mean_.begin(), mean_.end(), points.row(r));
  rows.metric().exps(points, first_indices(points.rows),
                     product(coordinates, transposed(axes_), rows.workers));
  return points;
}

Projection::Projection(const Rows& given)
    : axes(given),
      coordinates(axes.coordinates(given)),
      weights(weights_of(given)),
      rows("coordinates", weighted(coordinates, weights), {}, given.workers, 0, 1) {}

}  // namespace uncrease::detail

#include "search/cache/leading_axes.hpp"

#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/scaling.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kSteps = 2;  // of subspace iteration; a third hardly tightens the bounds

void subtract(Matrix& rows, const double* origin) {
  for (Index r = 0; r < rows.rows; ++r) {
    for (Index f = 0; f < rows.cols; ++f) rows(r, f) -= origin[f];
  }
}

// Gram-Schmidt, from rows to columns. A row that nearly depends on the earlier ones is left out,
// since what remains of it would not be orthogonal to them.
Matrix orthonormal_columns(MatrixView rows) {
  Matrix basis(0, rows.cols);
  for (Index r = 0; r + 1 < LeadingAxes::kWidth; ++r) {
    Vector row(rows.row(r), rows.row(r + 1));
    const double least = 0x1p-40 * squared_norm(row.data(), rows.cols) + 0x1p-900;
    append_if_long(basis, std::move(row), least);
  }
  append_rows(basis, Matrix(LeadingAxes::kWidth - basis.rows, rows.cols));
  return transposed(basis);
}

}  // namespace

LeadingAxes::LeadingAxes(MatrixView sample, Workers& workers) : mean_(column_means(sample)) {
  Matrix rows = copy_of(sample);
  subtract(rows, mean_.data());
  rows = scaled_copy(rows, unit_scale(largest_magnitude(rows.row(0), rows.rows * rows.cols)));
  Indices spread(kWidth);
  for (Index i = 0; i < kWidth; ++i) spread[i] = i * rows.rows / kWidth;
  axes_ = transposed(take_rows(rows, spread));
  for (Index step = 1; step <= kSteps; ++step) {
    const Matrix next = cross_product(product(rows, axes_, workers), rows, workers);
    axes_ = step < kSteps ? transposed(next) : orthonormal_columns(next);
  }
}

Matrix LeadingAxes::coordinates(Matrix rows, const double* origin, Workers& workers) const {
  subtract(rows, origin);
  return product(rows, axes_, workers);
}

Matrix LeadingAxes::projected(const Matrix& rows, Workers& workers) const {
  Matrix result = product(coordinates(rows, mean_.data(), workers), transposed(axes_), workers);
  for (Index r = 0; r < result.rows; ++r) {
    for (Index f = 0; f < result.cols; ++f) result(r, f) += mean_[f];
  }
  return result;
}

void LeadingAxes::append_residual(double* coordinates, double square) {
  const double left = square - squared_norm(coordinates, kWidth - 1);
  coordinates[kWidth - 1] = std::sqrt(std::max(left, 0.0));
}

}  // namespace uncrease::detail

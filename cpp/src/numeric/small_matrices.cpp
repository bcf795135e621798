#include "numeric/small_matrices.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {

Matrix symmetrised(MatrixView matrix) {
  Matrix result(matrix.rows, matrix.rows);
  for (Index r = 0; r < matrix.rows; ++r) {
    for (Index c = 0; c <= r; ++c) result(r, c) = result(c, r) = (matrix(r, c) + matrix(c, r)) / 2;
  }
  return result;
}

bool append_if_long(Matrix& basis, Vector vector, double least_square) {
  const double square = remove_span(vector, basis);
  if (square <= least_square) return false;
  for (double& value : vector) value /= std::sqrt(square);
  append_rows(basis, {vector.data(), 1, basis.cols});
  return true;
}

Matrix identity(Index n) {
  Matrix result(n, n);
  for (Index i = 0; i < n; ++i) result(i, i) = 1;
  return result;
}

Matrix minus(MatrixView left, MatrixView right) {
  Matrix result = copy_of(left);
  for (Index i = 0; i < left.rows * left.cols; ++i) result.values[i] -= right.data[i];
  return result;
}

Matrix multiply(MatrixView left, MatrixView right) {
  Matrix result(left.rows, right.cols);
  for (Index r = 0; r < left.rows; ++r) {
    Workers::poll_after(left.cols * right.cols);
    double* sums = result.row(r);
    for (Index j = 0; j < left.cols; ++j) {
      const double factor = left(r, j);
      for (Index c = 0; c < right.cols; ++c) sums[c] += factor * right(j, c);
    }
  }
  return result;
}

Matrix row_products(MatrixView left, MatrixView right) {
  Matrix result(left.rows, right.rows);
  for (Index r = 0; r < left.rows; ++r) {
    Workers::poll_after(right.rows * left.cols);
    for (Index c = 0; c < right.rows; ++c) result(r, c) = dot(left.row(r), right.row(c), left.cols);
  }
  return result;
}

void side_by_side(std::initializer_list<MatrixView> parts, double* out) {
  for (Index r = 0; r < parts.begin()->rows; ++r) {
    for (const MatrixView& part : parts) out = std::copy_n(part.row(r), part.cols, out);
  }
}

void append_rows(Matrix& matrix, MatrixView rows) {
  matrix.values.insert(matrix.values.end(), rows.data, rows.row(rows.rows));
  matrix.rows += rows.rows;
}

Matrix solve_lower(MatrixView lower, MatrixView right) {
  Matrix result(right.rows, right.cols);
  for (Index r = 0; r < right.rows; ++r) {
    Workers::poll_after(r * right.cols);
    if (lower(r, r) == 0) continue;
    double* row = result.row(r);
    for (Index j = 0; j < r; ++j) {
      const double factor = lower(r, j);
      if (factor == 0) continue;  // skipping a zero term changes no bit of a finite sum
      for (Index c = 0; c < right.cols; ++c) row[c] += factor * result(j, c);
    }
    for (Index c = 0; c < right.cols; ++c) row[c] = (right(r, c) - row[c]) / lower(r, r);
  }
  return result;
}

// Skips each row's leading zeros, which stay zero in the factor and change no bit of a finite sum.
// This speeds up the banded systems of splines.
Matrix cholesky(MatrixView matrix, double tolerance) {
  const Index n = matrix.rows;
  Matrix lower(n, n);
  Indices firsts(n);
  for (Index r = 0; r < n; ++r) {
    Workers::poll_after(r * r);
    Index& first = firsts[r];
    while (first < r && matrix(r, first) == 0 && !std::signbit(matrix(r, first))) ++first;
    const auto rest = [&](Index c) {
      const Index from = std::max(first, firsts[c]);
      return matrix(r, c) - dot(lower.row(r) + from, lower.row(c) + from, c - from);
    };
    for (Index c = first; c < r; ++c) lower(r, c) = lower(c, c) > 0 ? rest(c) / lower(c, c) : 0;
    const double pivot = rest(r);
    if (pivot > tolerance * std::abs(matrix(r, r))) lower(r, r) = std::sqrt(pivot);
  }
  return lower;
}

double remove_span(Vector& vector, MatrixView basis) {
  for (int pass = 0; pass < 2; ++pass) {
    const Matrix inside = multiply(row_products({vector.data(), 1, basis.cols}, basis), basis);
    for (Index c = 0; c < basis.cols; ++c) vector[c] -= inside.values[c];
  }
  return dot(vector.data(), vector.data(), basis.cols);
}

void extend_basis(Matrix& basis, MatrixView candidates) {
  // The candidates' squared residuals add up to at least 1, so one of them exceeds this.
  const double least_square = 0.5 / static_cast<double>(candidates.rows);
  for (Index r = 0; r < candidates.rows; ++r) {
    if (append_if_long(basis, Vector(candidates.row(r), candidates.row(r + 1)), least_square))
      return;
  }
}

void extend_basis(Matrix& basis, Vector vector, double least_square, MatrixView candidates) {
  if (!append_if_long(basis, std::move(vector), least_square)) extend_basis(basis, candidates);
}

Matrix orthonormal_rows(MatrixView rows) {
  Matrix basis(0, rows.cols);
  for (Index r = 0; r < rows.rows; ++r) {
    if (!append_if_long(basis, Vector(rows.row(r), rows.row(r + 1)), 0x1p-80)) {
      extend_basis(basis, identity(rows.cols));
    }
  }
  return basis;
}

}  // namespace uncrease::detail

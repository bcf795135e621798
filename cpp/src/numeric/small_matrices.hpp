// Linear algebra on matrices too small for threads.
#pragma once

#include <initializer_list>

#include "uncrease/matrix.hpp"

namespace uncrease::detail {

Matrix identity(Index n);
/// (A + A') / 2.
Matrix symmetrised(MatrixView matrix);
Matrix minus(MatrixView left, MatrixView right);
Matrix multiply(MatrixView left, MatrixView right);
/// left times the transpose of right.
Matrix row_products(MatrixView left, MatrixView right);
/// Writes matrices with equally many rows next to each other.
void side_by_side(std::initializer_list<MatrixView> parts, double* out);
void append_rows(Matrix& matrix, MatrixView rows);

/// Solves lower * X = right by forward substitution. A zero on the diagonal leaves a zero row.
Matrix solve_lower(MatrixView lower, MatrixView right);
/// The Cholesky factor. A pivot of at most `tolerance` times its diagonal entry leaves a zero
/// column, as if that row and column were not there.
Matrix cholesky(MatrixView matrix, double tolerance);

/// Projects out the span of an orthonormal basis, twice for accuracy. Returns the squared norm.
double remove_span(Vector& vector, MatrixView basis);
/// Orthonormalises and appends `vector` if its squared residual exceeds least_square, and says so.
bool append_if_long(Matrix& basis, Vector vector, double least_square);
/// Appends the first of the orthonormal candidates that is well outside the span of the basis,
/// made orthonormal to it. There is one if the candidates span more than the basis.
void extend_basis(Matrix& basis, MatrixView candidates);
/// Orthonormalises and appends `vector`, or a candidate if its squared residual <= least_square.
void extend_basis(Matrix& basis, Vector vector, double least_square, MatrixView candidates);

/// Gram-Schmidt. A row that depends on those before it is replaced by a coordinate axis.
Matrix orthonormal_rows(MatrixView rows);

}  // namespace uncrease::detail

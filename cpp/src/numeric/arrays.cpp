#include "numeric/arrays.hpp"

#include "numeric/buffer.hpp"

namespace uncrease::detail {

Matrix copy_of(MatrixView matrix) {
  Matrix copy = large_matrix(matrix.rows, matrix.cols);
  std::copy_n(matrix.data, copy.values.size(), copy.values.data());
  return copy;
}

Matrix transposed(MatrixView matrix) {
  Matrix result(matrix.cols, matrix.rows);
  for (Index r = 0; r < matrix.rows; ++r) {
    for (Index c = 0; c < matrix.cols; ++c) result(c, r) = matrix(r, c);
  }
  return result;
}

Matrix take_rows(MatrixView matrix, const Indices& rows) {
  Matrix result = large_matrix(size_of(rows), matrix.cols);
  for (Index r = 0; r < result.rows; ++r) {
    std::copy_n(matrix.row(rows[r]), matrix.cols, result.row(r));
  }
  return result;
}

}  // namespace uncrease::detail

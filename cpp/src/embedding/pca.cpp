#include "embedding/pca.hpp"

#include <cmath>

#include "embedding/mds.hpp"
#include "numeric/arrays.hpp"
#include "numeric/buffer.hpp"
#include "numeric/sums.hpp"
#include "numeric/top_eigen.hpp"

namespace uncrease::detail {

Matrix centred(MatrixView X) {
  Matrix result = large_matrix(X.rows, X.cols);
  for (Index r = 0; r < X.rows; ++r) {
    for (Index c = 0; c < X.cols; ++c) result(r, c) = X(r, c) - X(0, c);
  }
  const Vector means = column_means(result);
  for (Index r = 0; r < X.rows; ++r) {
    for (Index c = 0; c < X.cols; ++c) result(r, c) -= means[c];
  }
  return result;
}

Matrix principal_components(MatrixView X, Index count, Workers& workers) {
  workers.report("axes", 0);
  // X'X and XX' share their spectrum, so the smaller one is solved.
  const bool tall = X.rows >= X.cols;
  const Matrix data = tall ? centred(X) : transposed(centred(X));
  const Eigenpairs pairs =
      largest_eigenpairs(gram_matrix(data, workers), std::min(count, data.cols), workers);
  const MatrixView found = row_range(pairs.vectors, 0, count_axes(pairs.values));
  const Matrix axes = tall ? transposed(product(data, transposed(found), workers)) : copy_of(found);
  Matrix components(X.rows, count);
  for (Index c = 0; c < axes.rows; ++c) {
    const double factor = axis_sign(axes.row(c), X.rows) * (tall ? 1 : std::sqrt(pairs.values[c]));
    for (Index r = 0; r < X.rows; ++r) components(r, c) = axes(c, r) * factor;
  }
  return components;
}

}  // namespace uncrease::detail

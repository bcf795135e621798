#include "embedding/evidence.hpp"

#include <array>

#include "embedding/pca.hpp"
#include "numeric/arrays.hpp"
#include "numeric/elementary.hpp"
#include "numeric/scaling.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

// The grid of smoothing parameters l, one per decade.
constexpr std::array kLambdas{1e-4, 1e-3, 1e-2, 1e-1, 1e0, 1e1, 1e2, 1e3, 1e4, 1e5};
constexpr double kResidualFloor = 1e-9;    // share of the total; an exact fit can round below 0
constexpr double kPivotTolerance = 1e-10;  // a smaller pivot marks a basis function without data

// Pushes Z'Z and Z'X of one block. Rows of the spline basis are mostly zeros, and skipping those
// changes no bit of a sum that starts from +0.0.
void push_products(MatrixView z, MatrixView X, TreeSum<Matrix>& gram, TreeSum<Matrix>& moments) {
  Matrix own_gram(z.cols, z.cols);
  Matrix own_moments(z.cols, X.cols);
  Indices used(z.cols);
  for (Index r = 0; r < z.rows; ++r) {
    Index count = 0;
    for (Index i = 0; i < z.cols; ++i) {
      used[count] = i;
      count += z(r, i) != 0 ? 1 : 0;
    }
    for (Index a = 0; a < count; ++a) {
      const double value = z(r, used[a]);
      double* sums = own_gram.row(used[a]);
      for (Index b = 0; b < count; ++b) sums[used[b]] += value * z(r, used[b]);
      sums = own_moments.row(used[a]);
      for (Index f = 0; f < X.cols; ++f) sums[f] += value * X(r, f);
    }
  }
  gram.push(std::move(own_gram));
  moments.push(std::move(own_moments));
}

}  // namespace

Evidence::Evidence(MatrixView X, const Chart& chart, Index first_knots, Workers& workers)
    : decoder_(chart, first_knots),
      workers_(workers),
      scale_(safe_scale(largest_magnitude(X.data, X.rows * X.cols))),
      values_(centred(ScaledMatrix(X, scale_).view())) {
  Vector squares(X.rows);
  for (Index r = 0; r < X.rows; ++r) squares[r] = squared_norm(values_.row(r), X.cols);
  total_ = blocked_sum(squares);
}

double Evidence::of(MatrixView coordinates) const {
  const Index n = values_.rows;
  const Matrix& penalty = decoder_.penalty;
  if (n <= decoder_.null_dimension || total_ < 0x1p-900) return 0;
  TreeSum<Matrix> grams;
  TreeSum<Matrix> all_moments;
  for (Index first = 0; first < n; first += kRowBlock) {
    workers_.poll();
    const Index last = std::min(first + kRowBlock, n);
    const Matrix z = decoder_.basis(row_range(coordinates, first, last));
    push_products(z, row_range(values_, first, last), grams, all_moments);
  }
  const Matrix gram = grams.total();
  const Matrix moments = all_moments.total();

  const auto free = static_cast<double>(n - decoder_.null_dimension);
  const auto rank = static_cast<double>(penalty.rows - decoder_.null_dimension);
  Vector deviances(kLambdas.size());
  workers_.for_each(size_of(kLambdas), [&](Index w, Index) {
    Matrix system = gram;
    for (Index i = 0; i < size_of(gram.values); ++i) {
      system.values[i] += kLambdas[w] * penalty.values[i];
    }
    const Matrix lower = cholesky(system, kPivotTolerance);
    double log_determinant = 0;
    for (Index i = 0; i < lower.rows; ++i) {
      log_determinant += 2 * portable_log(lower(i, i) > 0 ? lower(i, i) : 1);
    }
    const Vector explained = solve_lower(lower, moments).values;
    const double residual = std::max(total_ - squared_norm(explained.data(), size_of(explained)),
                                     kResidualFloor * total_);
    const double log_variance =
        portable_log(residual / (free * static_cast<double>(values_.cols))) -
        2 * portable_log(scale_);
    deviances[w] = free * log_variance + (log_determinant - rank * portable_log(kLambdas[w]));
  });
  return -0.5 * *std::min_element(deviances.begin(), deviances.end()) / static_cast<double>(n);
}

}  // namespace uncrease::detail

#include "spaces/manifolds/orthonormal.hpp"

#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"
#include "numeric/jacobi.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {

std::string orthonormality_defect(MatrixView rows) {
  double error = largest_magnitude(rows.data, rows.rows * rows.cols);
  if (error <= 2) {  // else the products might overflow
    Matrix gram = row_products(rows, rows);
    for (Index i = 0; i < gram.rows; ++i) gram(i, i) -= 1;
    error = largest_magnitude(gram.values.data(), size_of(gram.values));
  }
  // Each unit vector contributes up to sqrt(n) times its entries' error to an inner product.
  if (error <= 2 * kOffManifold * std::sqrt(static_cast<double>(rows.cols))) return {};
  return text("its columns are not orthonormal (off by ", error,
              "); project() gives the nearest point");
}

Matrix reorthonormalise(MatrixView rows) {
  Matrix factor = row_products(rows, rows);
  for (double& value : factor.values) value *= -0.5;
  for (Index i = 0; i < factor.rows; ++i) factor(i, i) += 1.5;
  return multiply(factor, rows);
}

std::optional<Matrix> polar_factor(MatrixView rows, bool mirrored, Workers& workers) {
  const Index k = rows.rows;
  const Index n = rows.cols;
  Matrix stack(1, k * (n + k));
  const ScaledMatrix scaled(rows, unit_scale(largest_magnitude(rows.data, k * n)));
  side_by_side({scaled.view(), identity(k)}, stack.row(0));
  orthogonalise_rows(stack, k, n, workers);
  const MatrixView rotated{stack.row(0), k, n + k};

  Vector squares(k);
  for (Index i = 0; i < k; ++i) squares[i] = squared_norm(rotated.row(i), n);
  const Index weakest = std::min_element(squares.begin(), squares.end()) - squares.begin();
  if (squares[weakest] <= 0x1p-90) return std::nullopt;
  Matrix units(k, n);
  Matrix back(k, k);
  for (Index i = 0; i < k; ++i) {
    const double norm = mirrored && i == weakest ? -std::sqrt(squares[i]) : std::sqrt(squares[i]);
    for (Index c = 0; c < n; ++c) units(i, c) = rotated(i, c) / norm;
    for (Index c = 0; c < k; ++c) back(c, i) = rotated(i, n + c);
  }
  return reorthonormalise(multiply(back, units));
}

double largest_sines(double norm, Index count) {
  const double root = std::sqrt(static_cast<double>(count));
  return root * portable_sincos(std::min(norm / root, kPi / 2)).sine;
}

Matrix follow_geodesic(MatrixView rotated, Index length) {
  const Index k = rotated.rows;
  Matrix turned(k, length);
  Matrix back(k, k);
  for (Index i = 0; i < k; ++i) {
    const double* row = rotated.row(i);
    const double angle = std::sqrt(squared_norm(row, length));
    const auto [sine, cosine] = portable_sincos(angle);
    const double sinc = angle > 0 ? sine / angle : 1;
    for (Index c = 0; c < length; ++c) turned(i, c) = cosine * row[length + c] + sinc * row[c];
    for (Index c = 0; c < k; ++c) back(c, i) = row[2 * length + c];
  }
  return multiply(back, turned);
}

}  // namespace uncrease::detail

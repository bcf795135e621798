// Householder reduction in a fixed order, then Eigen's QR iteration on the tridiagonal matrix.
// SelfAdjointEigenSolver::compute itself sums in an order that depends on the build.
#include "numeric/dense_eigen.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <stdexcept>

#include "numeric/product_kernels.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

// A = Q T Q', where Q is the product of the reflections I - beta_k v_k v_k'.
struct Tridiagonal {
  Eigen::VectorXd diagonal;
  Eigen::VectorXd off_diagonal;
  Matrix reflectors;  // v_k is row k, zero up to column k
  Vector betas;       // 0 for a skipped reflector
};

Tridiagonal tridiagonalise(Matrix a, Workers& workers) {
  const Index n = a.rows;
  const auto add_product = workers.kernels<ProductKernels>().add_product;
  Tridiagonal t{Eigen::VectorXd(n), Eigen::VectorXd(n - 1), Matrix(n, n), Vector(n)};
  Vector w(n);
  for (Index k = 0; k + 1 < n; ++k) {
    workers.poll();
    const Index rest = n - k - 1;
    const double* x = a.row(k) + k + 1;
    const double tail = dot(x + 1, x + 1, rest - 1);
    t.off_diagonal[k] = x[0];
    // Entries are at most 1, so such a tail is negligible. Skip it, since beta could overflow.
    if (tail <= 0x1p-200) continue;
    const double norm = std::sqrt(x[0] * x[0] + tail);
    t.off_diagonal[k] = x[0] > 0 ? -norm : norm;
    double* v = t.reflectors.row(k) + k + 1;
    std::copy_n(x, rest, v);
    v[0] = x[0] - t.off_diagonal[k];
    const double beta = t.betas[k] = 2 / (v[0] * v[0] + tail);

    // The trailing block becomes A - v w' - w v', with p = beta A v and w = p - (beta p.v / 2) v.
    std::fill(w.begin(), w.end(), 0.0);
    for (Index j = 0; j < rest; ++j) {
      add_product(v + j, 1, 1, 1, a.row(k + 1 + j) + k + 1, 1, rest, w.data());
    }
    for (Index i = 0; i < rest; ++i) w[i] *= beta;
    const double shift = beta * dot(w.data(), v, rest) / 2;
    for (Index i = 0; i < rest; ++i) w[i] -= shift * v[i];
    for (Index i = 0; i < rest; ++i) {
      double* row = a.row(k + 1 + i) + k + 1;
      const double v_i = v[i];
      const double w_i = w[i];
      for (Index j = 0; j < rest; ++j) row[j] -= v_i * w[j] + w_i * v[j];
    }
  }
  for (Index k = 0; k < n; ++k) t.diagonal[k] = a(k, k);
  return t;
}

void reflect_back(const Tridiagonal& t, double* vector) {
  const Index n = t.reflectors.rows;
  for (Index k = n - 2; k >= 0; --k) {
    if (t.betas[k] == 0) continue;
    const double* v = t.reflectors.row(k);
    const double along = t.betas[k] * dot(vector + k + 1, v + k + 1, n - k - 1);
    for (Index j = k + 1; j < n; ++j) vector[j] -= along * v[j];
  }
}

}  // namespace

Eigenpairs dense_eigenpairs(MatrixView matrix, Index count, Workers& workers) {
  const Index n = matrix.rows;
  Eigenpairs pairs{Vector(count), Matrix(count, n)};
  if (count == 0) return pairs;
  // computeFromTridiagonal does not scale, and its deflation test assumes entries near 1.
  const double scale = unit_scale(largest_magnitude(matrix.data, n * n));
  const Tridiagonal t = tridiagonalise(scaled_copy(matrix, scale), workers);

  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(t.diagonal, t.off_diagonal);
  if (solver.info() != Eigen::Success) throw std::runtime_error("the eigensolver did not converge");

  workers.for_ranges(count, grain_for(4 * n * n), [&](Index first, Index last, Index) {
    for (Index c = first; c < last; ++c) {
      pairs.values[c] = solver.eigenvalues()[n - 1 - c] / scale;
      std::copy_n(solver.eigenvectors().col(n - 1 - c).data(), n, pairs.vectors.row(c));
      reflect_back(t, pairs.vectors.row(c));
    }
  });
  return pairs;
}

}  // namespace uncrease::detail

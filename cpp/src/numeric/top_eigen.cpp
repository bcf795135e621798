// Block Krylov iteration with full reorthogonalisation and thick restarts. A block of count + 2
// vectors finds repeated eigenvalues, which a single Lanczos vector misses.
#include "numeric/top_eigen.hpp"

#include <cmath>
#include <optional>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/dense_eigen.hpp"
#include "numeric/hooks.hpp"
#include "numeric/random.hpp"
#include "numeric/scaling.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr double kTolerance = 1e-13;     // on residuals, relative to the largest |Ritz value|
constexpr Index kGrowthBlocks = 4;       // blocks added between two Rayleigh-Ritz steps
constexpr Index kKeptBlocks = 2;         // blocks of Ritz vectors kept at a restart
constexpr std::uint64_t kStartSeed = 0;  // fixed, so that results are reproducible

// Normalises in place and returns the norm, or 0 if the norm is too small to be accurate.
double normalise(Vector& vector) {
  const double norm = std::sqrt(dot(vector.data(), vector.data(), size_of(vector)));
  if (norm < 0x1p-400) return 0;
  for (double& value : vector) value /= norm;
  return norm;
}

class Krylov {
 public:
  Krylov(MatrixView matrix, Index count, Workers& workers)
      : matrix_(matrix),
        count_(count),
        block_(count + 2),
        workers_(workers),
        basis_(0, matrix.rows),
        images_(0, matrix.rows) {}

  std::optional<Eigenpairs> solve() {
    const Index n = matrix_.rows;
    Matrix directions(block_, n);  // extend() replaces zeros with random vectors
    // Past this many products a dense solve would have been cheaper.
    for (Index products = 0; products < 8 * n; products += kGrowthBlocks * block_) {
      for (Index step = 0; step < kGrowthBlocks; ++step) {
        for (Index r = 0; r < block_; ++r) extend(Vector(directions.row(r), directions.row(r + 1)));
        directions =
            product(row_range(basis_, basis_.rows - block_, basis_.rows), matrix_, workers_);
        append_rows(images_, directions);
      }
      const Vector values = restart();
      const double limit = kTolerance * largest_magnitude(values.data(), size_of(values));
      bool converged = true;
      for (Index r = 0; r < block_; ++r) {
        double* residual = directions.row(r);
        for (Index j = 0; j < n; ++j) residual[j] = images_(r, j) - values[r] * basis_(r, j);
        if (r < count_ && std::sqrt(dot(residual, residual, n)) > limit) converged = false;
      }
      if (converged) {
        return Eigenpairs{Vector(values.begin(), values.begin() + count_),
                          copy_of(row_range(basis_, 0, count_))};
      }
    }
    return std::nullopt;
  }

 private:
  // Projects out the basis, normalises the remainder in place, and returns its norm.
  double orthogonalise(Vector& vector) {
    const Index n = matrix_.rows;
    const Matrix along = product(basis_, {vector.data(), n, 1}, workers_);
    const Matrix inside = product({along.values.data(), 1, basis_.rows}, basis_, workers_);
    for (Index j = 0; j < n; ++j) vector[j] -= inside.values[j];
    return normalise(vector);
  }

  // If a second pass still halves the vector, it is in the basis's span: use a random one.
  void extend(Vector vector) {
    while (orthogonalise(vector) == 0 || orthogonalise(vector) < 0.5) {
      vector = random_uniform(kStartSeed, next_stream_++, matrix_.rows);
      for (double& value : vector) value -= 0.5;
    }
    append_rows(basis_, {vector.data(), 1, matrix_.rows});
  }

  // Keeps the leading Ritz vectors, and returns all Ritz values.
  Vector restart() {
    const Matrix projected = symmetrised(product(basis_, transposed(images_), workers_));
    Eigenpairs ritz = dense_eigenpairs(projected, projected.rows, workers_);
    const MatrixView kept = row_range(ritz.vectors, 0, kKeptBlocks * block_);
    basis_ = product(kept, basis_, workers_);
    images_ = product(kept, images_, workers_);
    return std::move(ritz.values);
  }

  MatrixView matrix_;
  Index count_;
  Index block_;
  Workers& workers_;
  Matrix basis_;   // orthonormal rows
  Matrix images_;  // basis times matrix
  std::uint64_t next_stream_ = 0;
};

}  // namespace

Eigenpairs largest_eigenpairs(MatrixView matrix, Index count, Workers& workers) {
  const Index n = matrix.rows;
  if (count > 0 && n > 2 * (kGrowthBlocks + kKeptBlocks) * (count + 2)) {
    const double scale = unit_scale(largest_magnitude(matrix.data, n * n));
    const ScaledMatrix scaled(matrix, scale);
    if (auto pairs = Krylov(scaled.view(), count, workers).solve()) {
      for (double& value : pairs->values) value /= scale;
      return *std::move(pairs);
    }
  }
  return dense_eigenpairs(matrix, count, workers);
}

}  // namespace detail

Eigenpairs top_eigenpairs(MatrixView matrix, Index count, const Execution& execution) {
  detail::check_symmetric("matrix", matrix, 1e-6 * detail::check_finite("matrix", matrix));
  detail::check_range("count", count, 0, matrix.rows);
  detail::Workers workers(execution);
  workers.report("eigenpairs", 0);
  const double scale =
      detail::safe_scale(detail::largest_magnitude(matrix.data, matrix.rows * matrix.cols));
  Eigenpairs pairs = detail::largest_eigenpairs(
      detail::symmetrised(detail::ScaledMatrix(matrix, scale).view()), count, workers);
  detail::unscale(pairs.values, scale);
  return pairs;
}

}  // namespace uncrease

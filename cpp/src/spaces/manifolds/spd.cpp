// Symmetric positive definite matrices with the affine-invariant distance.
//
// A = 4^e L L' is encoded as its Cholesky factor L and the exponent e. The eigenvalues of A^-1 B
// are the squared singular values of L_A^-1 L_B, whose condition number is the square root of
// theirs. The coordinates of a tangent V are the upper triangle of 4^-e L^-1 V L^-T, row by row,
// with the off-diagonal entries multiplied by sqrt(2).
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"
#include "numeric/jacobi.hpp"
#include "numeric/product_kernels.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {
namespace {

constexpr double kLn4 = 1.3862943611198906;
constexpr double kSqrt2 = 1.4142135623730951;

Matrix times_power_of_four(MatrixView matrix, double exponent) {
  Matrix result = copy_of(matrix);
  const auto bits = static_cast<int>(2 * exponent);
  for (double& value : result.values) value = std::ldexp(value, bits);
  return result;
}

// The symmetric part, divided by the power of four that brings its largest entry into [1/4, 1).
struct Rescaled {
  explicit Rescaled(MatrixView point) {
    int bits = 0;
    std::frexp(largest_magnitude(point.data, point.rows * point.cols), &bits);
    exponent = std::ceil(bits / 2.0);
    matrix = symmetrised(times_power_of_four(point, -exponent));
  }

  double exponent;
  Matrix matrix;
};

struct Spectrum {
  Vector values;
  Matrix vectors;  // as rows
};

class Spd final : public Geometry {
 public:
  Spd(Index n, Workers& pool)
      : Geometry({text("SPD(", n, ")"), n * n, n * n + 1, n * (n + 1) / 2, 0.5}, pool), n_(n) {}

  [[nodiscard]] std::string defect(const double* point) const override {
    const Rescaled rescaled(square(point));
    const Matrix& a = rescaled.matrix;
    const Matrix given = times_power_of_four(square(point), -rescaled.exponent);
    for (Index r = 0; r < n_; ++r) {
      for (Index c = 0; c < r; ++c) {
        const double size = std::sqrt(std::abs(a(r, r) * a(c, c))) + std::abs(a(r, c));
        if (std::abs(given(r, c) - given(c, r)) > kOffManifold * size) return "it is not symmetric";
      }
    }
    if (is_definite(a, cholesky(a, 0))) return {};
    return "it is singular or not positive definite; for a covariance, use shrinkage, such as"
           " adding a small multiple of the identity";
  }

  // Eigenvalues are raised to 1e-9 of the largest, unless the matrix is already definite.
  bool project(const double* values, double* point) const override {
    Rescaled rescaled(square(values));
    if (!is_definite(rescaled.matrix, cholesky(rescaled.matrix, 0))) {
      if (largest_magnitude(rescaled.matrix.row(0), n_ * n_) == 0) return false;
      Spectrum spectrum = spectra({rescaled.matrix.row(0), 1, n_ * n_})[0];
      const double floor = 1e-9 * largest_magnitude(spectrum.values.data(), n_);
      for (double& value : spectrum.values) value = std::sqrt(std::max(value, floor));
      const Matrix half = scaled_columns(spectrum);
      rescaled.matrix = row_products(half, half);
    }
    std::copy_n(times_power_of_four(rescaled.matrix, rescaled.exponent).row(0), n_ * n_, point);
    return true;
  }

  void encode_row(const double* point, double* encoded_point) const override {
    const Rescaled rescaled(square(point));
    const Matrix lower = cholesky(rescaled.matrix, 0);
    for (Index i = 0; i < n_; ++i) {
      if (lower(i, i) < 0x1p-90) refuse("the result is too close to singular for float64");
    }
    std::copy_n(lower.row(0), n_ * n_, encoded_point);
    encoded_point[n_ * n_] = rescaled.exponent;
  }

  void to_point(const double* encoded_point, double* point) const override {
    const Matrix a = row_products(square(encoded_point), square(encoded_point));
    std::copy_n(times_power_of_four(a, exponent(encoded_point)).row(0), n_ * n_, point);
  }

  [[nodiscard]] Vector squared_distances(Pairs encoded) const override {
    const Matrix logs = log_eigenvalues(eigenvalues(decompose(encoded)), encoded);
    Vector squares(logs.rows);
    for (Index i = 0; i < logs.rows; ++i) squares[i] = squared_norm(logs.row(i), n_);
    return squares;
  }

  [[nodiscard]] Matrix logs(Pairs encoded) const override {
    const Matrix stack = decompose(encoded);
    const Matrix squares = eigenvalues(stack);
    Matrix weights = log_eigenvalues(squares, encoded);
    for (Index i = 0; i < stack.rows * n_; ++i) weights.values[i] /= squares.values[i];
    Matrix coordinates(stack.rows, shape.tangent_size);
    const auto add_product = workers.kernels<ProductKernels>().add_product;
    // The log is the sum of weight g g' over the rows g. Padding keeps its rows in whole vectors.
    Matrix weighted(n_, n_);
    Matrix rows(n_, padded(n_, 8));
    Matrix sum(n_, rows.cols);
    for (Index i = 0; i < stack.rows; ++i) {
      for (Index j = 0; j < n_; ++j) {
        const double* g = stack.row(i) + j * n_;
        const double weight = weights(i, j);
        for (Index c = 0; c < n_; ++c) weighted(j, c) = weight * (rows(j, c) = g[c]);
      }
      std::fill(sum.values.begin(), sum.values.end(), 0.0);
      for (Index r = 0; r < n_; r += 64) {
        Workers::poll_after(n_ * n_);
        add_product(weighted.row(0) + r, 1, n_, std::min<Index>(64, n_ - r), rows.row(0), n_,
                    rows.cols, sum.row(r));
      }
      for_upper([&](Index r, Index c, Index at) {
        coordinates(i, at) = sum(r, c) * (r == c ? 1 : kSqrt2);
      });
    }
    return coordinates;
  }

  [[nodiscard]] Matrix exps(Pairs steps) const override {
    Matrix stack(steps.count(), n_ * n_);
    for (Index i = 0; i < stack.rows; ++i) unpack(steps.other(i), stack.row(i));
    std::vector<Spectrum> all = spectra(stack);
    Matrix encoded(stack.rows, shape.encoded_size);
    for (Index i = 0; i < stack.rows; ++i) {
      // Whole powers of four go to the exponent, so that nothing overflows.
      Vector& values = all[i].values;
      const double gained =
          std::floor(*std::max_element(values.begin(), values.end()) / kLn4 + 0.5);
      for (double& value : values) value = portable_exp((value - gained * kLn4) / 2);
      const Matrix half = multiply(square(steps.base(i)), scaled_columns(all[i]));
      encode_row(row_products(half, half).row(0), encoded.row(i));
      encoded(i, n_ * n_) += exponent(steps.base(i)) + gained;
    }
    return encoded;
  }

  void to_tangent(const double* encoded_point, const double* coordinates,
                  double* tangent) const override {
    Matrix whitened(n_, n_);
    unpack(coordinates, whitened.row(0));
    const Matrix v =
        symmetrised(row_products(multiply(square(encoded_point), whitened), square(encoded_point)));
    std::copy_n(times_power_of_four(v, exponent(encoded_point)).row(0), n_ * n_, tangent);
  }

  double to_coordinates(const double* encoded_point, const double* tangent,
                        double* coordinates) const override {
    const Matrix v = symmetrised(times_power_of_four(square(tangent), -exponent(encoded_point)));
    const Matrix whitened =
        solve_lower(square(encoded_point), transposed(solve_lower(square(encoded_point), v)));
    double dropped = 0;
    for_upper([&](Index r, Index c, Index at) {
      coordinates[at] = whitened(r, c) * (r == c ? 1 : kSqrt2);
      dropped = std::max(dropped, std::abs(tangent[r * n_ + c] / 2 - tangent[c * n_ + r] / 2));
    });
    return dropped;
  }

  // Each step is backward stable, so a distance is off by a small multiple of n eps cond(A). The
  // errors scale with the variables, so the condition number is taken in the anchor's units.
  [[nodiscard]] double rounding(const double* anchor, const double* encoded_point) const override {
    Matrix lower = copy_of(square(encoded_point));
    for (Index r = 0; r < n_; ++r) {
      const double unit = std::sqrt(squared_norm(square(anchor).row(r), n_));
      for (Index c = 0; c <= r; ++c) lower(r, c) /= unit;
    }
    const Matrix inverse = solve_lower(lower, identity(n_));
    const double condition =
        squared_norm(lower.row(0), n_ * n_) * squared_norm(inverse.row(0), n_ * n_);
    return 1e-9 + 0x1p-46 * static_cast<double>(n_) * condition;
  }

 private:
  [[nodiscard]] MatrixView square(const double* values) const { return {values, n_, n_}; }
  [[nodiscard]] double exponent(const double* encoded_point) const {
    return encoded_point[n_ * n_];
  }
  [[nodiscard]] double shift(Pairs encoded, Index i) const {
    return (exponent(encoded.other(i)) - exponent(encoded.base(i))) * kLn4;
  }

  template <class Visit>
  void for_upper(const Visit& visit) const {
    for (Index r = 0, at = 0; r < n_; ++r) {
      for (Index c = r; c < n_; ++c) visit(r, c, at++);
    }
  }

  void unpack(const double* coordinates, double* matrix) const {
    for_upper([&](Index r, Index c, Index at) {
      matrix[r * n_ + c] = matrix[c * n_ + r] = coordinates[at] / (r == c ? 1 : kSqrt2);
    });
  }

  // The sum of A_jj (A^-1)_jj is about 1 over the least eigenvalue of the correlation matrix, so
  // the test ignores the units of the variables, short of a factor 2^120 between variances.
  [[nodiscard]] bool is_definite(const Matrix& a, const Matrix& lower) const {
    Matrix deviations(n_, n_);
    for (Index i = 0; i < n_; ++i) {
      if (lower(i, i) == 0 || a(i, i) < 0x1p-120) return false;
      deviations(i, i) = std::sqrt(a(i, i));
    }
    return squared_norm(solve_lower(lower, deviations).row(0), n_ * n_) <= 0x1p48;
  }

  // Orthogonalises the rows of (L_base^-1 L_other)', giving eigenvectors times sqrt(eigenvalues).
  [[nodiscard]] Matrix decompose(Pairs encoded) const {
    Matrix stack(encoded.count(), n_ * n_);
    // The innermost loop runs over the pairs, whose divisions are independent and so pipeline.
    const Index together = std::max<Index>(1024 / stack.cols, 1);
    for (Index first = 0; first < stack.rows; first += together) {
      const Index last = std::min(first + together, stack.rows);
      for (Index r = 0; r < n_; ++r) {
        Workers::poll_after(r * r);
        for (Index c = 0; c <= r; ++c) {
          for (Index i = first; i < last; ++i) {
            const double* base = encoded.base(i) + r * n_;
            double* column = stack.row(i) + c * n_;
            column[r] = (encoded.other(i)[r * n_ + c] - dot(base + c, column + c, r - c)) / base[r];
          }
        }
      }
    }
    orthogonalise_rows(stack, n_, n_, workers);
    return stack;
  }

  [[nodiscard]] Matrix eigenvalues(const Matrix& decomposed) const {
    Matrix values(decomposed.rows, n_);
    for (Index i = 0; i < values.rows * n_; ++i)
      values.values[i] = squared_norm(&decomposed.values[i * n_], n_);
    return values;
  }

  // The logarithms have a loop of their own, in which they pipeline.
  [[nodiscard]] Matrix log_eigenvalues(Matrix values, Pairs encoded) const {
    for (double& value : values.values) value = portable_log(value);
    for (Index i = 0; i < values.rows; ++i) {
      const double offset = shift(encoded, i);
      for (Index j = 0; j < n_; ++j) values(i, j) += offset;
    }
    return values;
  }

  // Finds eigenpairs by SVD, after a shift by twice the norm that makes each matrix definite.
  [[nodiscard]] std::vector<Spectrum> spectra(MatrixView matrices) const {
    Matrix stack = copy_of(matrices);
    Vector scales(stack.rows);
    Vector shifts(stack.rows);
    for (Index i = 0; i < stack.rows; ++i) {
      double* a = stack.row(i);
      scales[i] = unit_scale(largest_magnitude(a, n_ * n_));
      for (Index j = 0; j < n_ * n_; ++j) a[j] *= scales[i];
      shifts[i] = std::max(2 * std::sqrt(squared_norm(a, n_ * n_)), 1.0);
      for (Index j = 0; j < n_; ++j) a[j * n_ + j] += shifts[i];
    }
    orthogonalise_rows(stack, n_, n_, workers);
    std::vector<Spectrum> all;
    for (Index i = 0; i < stack.rows; ++i) {
      Spectrum& spectrum = all.emplace_back(Spectrum{Vector(n_), copy_of(square(stack.row(i)))});
      for (Index j = 0; j < n_; ++j) {
        const double norm = std::sqrt(squared_norm(spectrum.vectors.row(j), n_));
        for (Index c = 0; c < n_; ++c) spectrum.vectors(j, c) /= norm;
        spectrum.values[j] = (norm - shifts[i]) / scales[i];
      }
    }
    return all;
  }

  [[nodiscard]] Matrix scaled_columns(const Spectrum& spectrum) const {
    Matrix columns(n_, n_);
    for (Index j = 0; j < n_; ++j) {
      for (Index c = 0; c < n_; ++c) columns(c, j) = spectrum.vectors(j, c) * spectrum.values[j];
    }
    return columns;
  }

  Index n_;
};

}  // namespace

std::unique_ptr<Geometry> make_spd(Index n, Workers& workers) {
  return std::make_unique<Spd>(n, workers);
}

}  // namespace uncrease::detail

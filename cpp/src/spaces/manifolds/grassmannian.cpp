// The Grassmannian. Encoded points and tangent coordinates are transposed, so they are k x n.
//
// With C = Q P' and R = Q - C P, rotating the rows of [C | R] until C is orthogonal leaves the
// cosines of the principal angles as the lengths in C, and their sines as those in R. Having both
// keeps the angles accurate near 0 and near pi/2.
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"
#include "numeric/jacobi.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"
#include "spaces/manifolds/orthonormal.hpp"

namespace uncrease::detail {
namespace {

class Subspaces final : public Geometry {
 public:
  Subspaces(Index n, Index k, Workers& pool)
      : Geometry({text("Grassmannian(", n, ", ", k, ")"), n * k, n * k, n * k}, pool),
        n_(n),
        k_(k) {}

  [[nodiscard]] std::string defect(const double* point) const override {
    return orthonormality_defect(transposed(tall(point)));
  }

  bool project(const double* values, double* point) const override {
    const auto nearest = polar_factor(transposed(tall(values)), false, workers);
    if (nearest) to_point(nearest->row(0), point);
    return nearest.has_value();
  }

  void encode_row(const double* point, double* encoded_point) const override {
    std::copy_n(reorthonormalise(reorthonormalise(transposed(tall(point)))).row(0), n_ * k_,
                encoded_point);
  }

  void to_point(const double* encoded_point, double* point) const override {
    std::copy_n(transposed(wide(encoded_point)).row(0), n_ * k_, point);
  }

  [[nodiscard]] Vector squared_distances(Pairs encoded) const override {
    const Matrix stack = decompose(encoded);
    Vector squares(stack.rows);
    for (Index i = 0; i < stack.rows; ++i) {
      for (Index j = 0; j < k_; ++j) {
        const double angle = principal_angle(stack.row(i) + j * (k_ + n_)).angle;
        squares[i] += angle * angle;
      }
    }
    return squares;
  }

  [[nodiscard]] Matrix logs(Pairs encoded) const override {
    const Matrix stack = decompose(encoded);
    Matrix coordinates(stack.rows, n_ * k_);
    for (Index i = 0; i < stack.rows; ++i) {
      std::copy_n(logarithm({stack.row(i), k_, k_ + n_}).row(0), n_ * k_, coordinates.row(i));
    }
    return coordinates;
  }

  [[nodiscard]] Matrix exps(Pairs steps) const override {
    Matrix stack(steps.count(), k_ * (2 * n_ + k_));
    const Matrix unit = identity(k_);
    for (Index i = 0; i < stack.rows; ++i) {
      const MatrixView base = wide(steps.base(i));
      const MatrixView step = wide(steps.other(i));
      side_by_side({residual(step, row_products(step, base), base), base, unit}, stack.row(i));
    }
    orthogonalise_rows(stack, k_, n_, workers);
    Matrix encoded(stack.rows, n_ * k_);
    for (Index i = 0; i < stack.rows; ++i) {
      std::copy_n(reorthonormalise(follow_geodesic({stack.row(i), k_, 2 * n_ + k_}, n_)).row(0),
                  n_ * k_, encoded.row(i));
    }
    return encoded;
  }

  void to_tangent(const double* /*encoded_point*/, const double* coordinates,
                  double* tangent) const override {
    to_point(coordinates, tangent);
  }

  double to_coordinates(const double* encoded_point, const double* tangent,
                        double* coordinates) const override {
    const Matrix step = transposed(tall(tangent));
    const Matrix along = row_products(step, wide(encoded_point));
    std::copy_n(residual(step, along, wide(encoded_point)).row(0), n_ * k_, coordinates);
    return largest_magnitude(along.row(0), k_ * k_);
  }

  // Uses a corner of the projector. Projectors differ by sqrt(2) times the norm of the sines.
  [[nodiscard]] Matrix proxies(MatrixView /*anchor*/, MatrixView encoded) const override {
    const Index side = std::min<Index>(n_, 32);
    Matrix corners(encoded.rows, side * (side + 1) / 2);
    for (Index i = 0; i < encoded.rows; ++i) {
      const Matrix basis = transposed(wide(encoded.row(i)));
      double* out = corners.row(i);
      for (Index r = 0; r < side; ++r) {
        *out++ = squared_norm(basis.row(r), k_) * std::sqrt(0.5);
        for (Index c = 0; c < r; ++c) *out++ = dot(basis.row(r), basis.row(c), k_);
      }
    }
    return corners;
  }

  [[nodiscard]] double max_proxy_distance(double distance) const override {
    return largest_sines(distance, k_);
  }

 private:
  struct Angle {
    double cosine;
    double sine;
    double angle;
  };

  [[nodiscard]] MatrixView tall(const double* values) const { return {values, n_, k_}; }
  [[nodiscard]] MatrixView wide(const double* values) const { return {values, k_, n_}; }

  // Subtracts from the rows their components `along` the base.
  static Matrix residual(MatrixView rows, MatrixView along, MatrixView base) {
    return minus(rows, multiply(along, base));
  }

  [[nodiscard]] Matrix decompose(Pairs encoded) const {
    Matrix stack(encoded.count(), k_ * (k_ + n_));
    for (Index i = 0; i < stack.rows; ++i) {
      const MatrixView base = wide(encoded.base(i));
      const MatrixView other = wide(encoded.other(i));
      const Matrix along = row_products(other, base);
      side_by_side({along, residual(other, along, base)}, stack.row(i));
    }
    orthogonalise_rows(stack, k_, k_, workers);
    return stack;
  }

  [[nodiscard]] Angle principal_angle(const double* row) const {
    const double cosine = std::sqrt(squared_norm(row, k_));
    const double sine = std::sqrt(squared_norm(row + k_, n_));
    return {cosine, sine, portable_atan2(sine, cosine)};
  }

  [[nodiscard]] Matrix logarithm(MatrixView rotated) const {
    Matrix directions(k_, k_);
    Matrix velocities(k_, n_);
    Indices right_angles;
    for (Index j = 0; j < k_; ++j) {
      const auto [cosine, sine, angle] = principal_angle(rotated.row(j));
      const double stretch = sine > 0 ? angle / sine : 1;
      for (Index c = 0; c < n_; ++c) velocities(j, c) = stretch * rotated(j, k_ + c);
      if (cosine <= 0x1p-90) {
        right_angles.push_back(j);
      } else {
        for (Index c = 0; c < k_; ++c) directions(j, c) = rotated(j, c) / cosine;
      }
    }
    for (const Index j : right_angles) {  // any unused direction is a shortest path
      Matrix extended = directions;
      extend_basis(extended, identity(k_));
      std::copy_n(extended.row(k_), k_, directions.row(j));
    }
    return multiply(transposed(directions), velocities);
  }

  Index n_;
  Index k_;
};

}  // namespace

std::unique_ptr<Geometry> make_grassmannian(Index n, Index k, Workers& workers) {
  return std::make_unique<Subspaces>(n, k, workers);
}

}  // namespace uncrease::detail

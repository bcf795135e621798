// The Poincare ball. A point x is encoded as x followed by a = 1 - |x|^2. The coordinates of a
// tangent are its entries times the conformal factor 2 / a.
#include <cmath>

#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {
namespace {

class Poincare final : public Geometry {
 public:
  Poincare(Index n, Workers& pool)
      : Geometry({text("HyperbolicPoincare(", n, ")"), n, n + 1, n, 1}, pool), n_(n) {}

  [[nodiscard]] std::string defect(const double* point) const override {
    const double square = squared_norm(point, n_);
    if (square < 1) return {};
    return text("its norm is ", std::sqrt(square), ", but must be below 1");
  }

  // Points outside the ball move to just inside it, at distance 21 from the origin.
  bool project(const double* values, double* point) const override {
    std::copy_n(values, n_, point);
    if (squared_norm(values, n_) < 1) return true;
    const double scale = unit_scale(largest_magnitude(values, n_));
    for (Index c = 0; c < n_; ++c) point[c] *= scale;
    const double factor = (1 - 0x1p-30) / std::sqrt(squared_norm(point, n_));
    for (Index c = 0; c < n_; ++c) point[c] *= factor;
    return true;
  }

  void encode_row(const double* point, double* encoded_point) const override {
    project(point, encoded_point);
    encoded_point[n_] = 1 - squared_norm(encoded_point, n_);
  }

  void to_point(const double* encoded_point, double* point) const override {
    std::copy_n(encoded_point, n_, point);
  }

  [[nodiscard]] Vector squared_distances(Pairs encoded) const override {
    Vector squares(encoded.count());
    for (Index i = 0; i < encoded.count(); ++i) {
      const double* x = encoded.base(i);
      const double* y = encoded.other(i);
      const double length = distance(x, y, squared_distance(y, x, n_));
      squares[i] = length * length;
    }
    return squares;
  }

  // The direction is that of the Moebius sum (-x) + y, which is a (y - x) - |y - x|^2 x.
  [[nodiscard]] Matrix logs(Pairs encoded) const override {
    Matrix coordinates(encoded.count(), n_);
    for (Index i = 0; i < coordinates.rows; ++i) {
      const double* x = encoded.base(i);
      const double* y = encoded.other(i);
      double* v = coordinates.row(i);
      const double chord = squared_distance(y, x, n_);
      for (Index c = 0; c < n_; ++c) v[c] = x[n_] * (y[c] - x[c]) - chord * x[c];
      const double norm = std::sqrt(squared_norm(v, n_));
      const double factor = norm > 0 ? distance(x, y, chord) / norm : 0;
      for (Index c = 0; c < n_; ++c) v[c] *= factor;
    }
    return coordinates;
  }

  // With z = tanh(|v| / 2) v / |v|, b = 1 - |z|^2 and s = x + z, the Moebius sum of x and z is
  // x + a (s - b x) / (|s|^2 + a b), in which nothing cancels near the boundary.
  [[nodiscard]] Matrix exps(Pairs steps) const override {
    Matrix encoded(steps.count(), n_ + 1);
    Vector s(n_);
    for (Index i = 0; i < encoded.rows; ++i) {
      const double* x = steps.base(i);
      const double* v = steps.other(i);
      const double length = std::sqrt(squared_norm(v, n_));
      const double decay = portable_exp(-std::min(length, 100.0));
      const double b = 4 * decay / ((1 + decay) * (1 + decay));
      const double square = length * length;
      const double factor = length < 0.01 ? 0.5 - square * (1.0 / 24 - square / 240)
                                          : (1 - decay) / (1 + decay) / length;
      for (Index c = 0; c < n_; ++c) s[c] = x[c] + factor * v[c];
      const double reach = x[n_] / (squared_norm(s.data(), n_) + x[n_] * b);
      for (Index c = 0; c < n_; ++c) s[c] = x[c] + reach * (s[c] - b * x[c]);
      encode_row(s.data(), encoded.row(i));
    }
    return encoded;
  }

  void to_tangent(const double* encoded_point, const double* coordinates,
                  double* tangent) const override {
    for (Index c = 0; c < n_; ++c) tangent[c] = coordinates[c] * (encoded_point[n_] / 2);
  }

  double to_coordinates(const double* encoded_point, const double* tangent,
                        double* coordinates) const override {
    for (Index c = 0; c < n_; ++c) coordinates[c] = tangent[c] / (encoded_point[n_] / 2);
    return 0;
  }

  // a has a relative error of n eps / a, which a proxy multiplies by a distance under 80.
  [[nodiscard]] double rounding(const double* /*anchor*/,
                                const double* encoded_point) const override {
    return 0x1p-42 * static_cast<double>(n_) / encoded_point[n_];
  }

 private:
  // arcosh(1 + 2u), in a form that is accurate near 0.
  [[nodiscard]] double distance(const double* x, const double* y, double chord) const {
    const double u = chord / (x[n_] * y[n_]);
    return portable_log1p(2 * (u + std::sqrt(u * (u + 1))));
  }

  Index n_;
};

}  // namespace

std::unique_ptr<Geometry> make_poincare(Index n, Workers& workers) {
  return std::make_unique<Poincare>(n, workers);
}

}  // namespace uncrease::detail

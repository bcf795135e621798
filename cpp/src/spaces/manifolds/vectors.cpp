// Flat space as a manifold, and the unit sphere. In both, a tangent is its own coordinates.
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {
namespace {

class Flat : public Geometry {
 public:
  Flat(const char* name, Index n, double longest_step, Workers& pool)
      : Geometry({text(name, "(", n, ")"), n, n, n, 0, longest_step}, pool), n_(n) {}

  [[nodiscard]] std::string defect(const double* /*point*/) const override { return {}; }

  bool project(const double* values, double* point) const override {
    std::copy_n(values, n_, point);
    return true;
  }

  void encode_row(const double* point, double* encoded_point) const override {
    project(point, encoded_point);
  }
  void to_point(const double* encoded_point, double* point) const override {
    std::copy_n(encoded_point, n_, point);
  }

  [[nodiscard]] Vector squared_distances(Pairs encoded) const override {
    Vector squares(encoded.count());
    for (Index i = 0; i < encoded.count(); ++i)
      squares[i] = square(encoded.base(i), encoded.other(i));
    return squares;
  }

  [[nodiscard]] Matrix logs(Pairs encoded) const override {
    Matrix coordinates(encoded.count(), n_);
    for (Index i = 0; i < coordinates.rows; ++i)
      log(encoded.base(i), encoded.other(i), coordinates.row(i));
    return coordinates;
  }

  [[nodiscard]] Matrix exps(Pairs steps) const override {
    Matrix encoded(steps.count(), n_);
    for (Index i = 0; i < encoded.rows; ++i) exp(steps.base(i), steps.other(i), encoded.row(i));
    return encoded;
  }

  void to_tangent(const double* /*encoded_point*/, const double* coordinates,
                  double* tangent) const override {
    std::copy_n(coordinates, n_, tangent);
  }

  double to_coordinates(const double* /*encoded_point*/, const double* tangent,
                        double* coordinates) const override {
    std::copy_n(tangent, n_, coordinates);
    return 0;
  }

  // No chord is longer than its arc.
  [[nodiscard]] Matrix proxies(MatrixView /*anchor*/, MatrixView encoded) const override {
    return copy_of(encoded);
  }

 protected:
  [[nodiscard]] virtual double square(const double* x, const double* y) const {
    return squared_distance(y, x, n_);
  }
  virtual void log(const double* x, const double* y, double* v) const {
    for (Index c = 0; c < n_; ++c) v[c] = y[c] - x[c];
  }
  virtual void exp(const double* x, const double* v, double* y) const {
    for (Index c = 0; c < n_; ++c) y[c] = x[c] + v[c];
  }

  Index n_;
};

class UnitSphere final : public Flat {
 public:
  UnitSphere(Index n, Workers& pool) : Flat("Sphere", n, Shape().longest_step, pool) {}

  [[nodiscard]] std::string defect(const double* point) const override {
    const double length = norm(point);
    if (std::abs(length - 1) <= kOffManifold * std::sqrt(static_cast<double>(n_))) return {};
    return text("its norm is ", length, ", but must be 1");
  }

  bool project(const double* values, double* point) const override {
    const double scale = unit_scale(largest_magnitude(values, n_));
    for (Index c = 0; c < n_; ++c) point[c] = values[c] * scale;
    const double length = norm(point);
    for (Index c = 0; c < n_; ++c) point[c] = length > 0 ? point[c] / length : 0;
    return length > 0;
  }

  double to_coordinates(const double* encoded_point, const double* tangent,
                        double* coordinates) const override {
    std::copy_n(tangent, n_, coordinates);
    keep_tangent_part(encoded_point, coordinates);
    double dropped = 0;
    for (Index c = 0; c < n_; ++c)
      dropped = std::max(dropped, std::abs(tangent[c] - coordinates[c]));
    return dropped;
  }

 private:
  [[nodiscard]] double norm(const double* v) const { return std::sqrt(squared_norm(v, n_)); }

  void keep_tangent_part(const double* x, double* v) const {
    const double along = dot(x, v, n_);
    for (Index c = 0; c < n_; ++c) v[c] -= along * x[c];
  }

  // In a form that is accurate both near 0 and near pi (Kahan, 2006).
  [[nodiscard]] double angle(const double* x, const double* y) const {
    double sum_square = 0;
    for (Index c = 0; c < n_; ++c) sum_square += (y[c] + x[c]) * (y[c] + x[c]);
    return 2 * portable_atan2(std::sqrt(squared_distance(y, x, n_)), std::sqrt(sum_square));
  }

  [[nodiscard]] double square(const double* x, const double* y) const override {
    const double length = angle(x, y);
    return length * length;
  }

  void log(const double* x, const double* y, double* v) const override {
    // The chord from the nearer of x and -x has the same tangent part, with less cancellation.
    const bool obtuse = dot(x, y, n_) < 0;
    for (Index c = 0; c < n_; ++c) v[c] = obtuse ? y[c] + x[c] : y[c] - x[c];
    keep_tangent_part(x, v);
    // At the antipode every direction is shortest, so use the axis of the base's smallest entry.
    if (obtuse && squared_norm(v, n_) < 1e-28) {
      const auto smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
      std::fill_n(v, n_, 0.0);
      v[std::min_element(x, x + n_, smaller) - x] = 1;
    }
    keep_tangent_part(x, v);
    const double length = norm(v);
    const double factor = length > 0 ? angle(x, y) / length : 0;
    for (Index c = 0; c < n_; ++c) v[c] *= factor;
  }

  void exp(const double* x, const double* v, double* y) const override {
    std::copy_n(v, n_, y);
    keep_tangent_part(x, y);
    const double length = norm(y);
    const auto [sine, cosine] = portable_sincos(length);
    const double factor = length > 0 ? sine / length : 1;
    for (Index c = 0; c < n_; ++c) y[c] = cosine * x[c] + factor * y[c];
    project(y, y);
  }
};

}  // namespace

std::unique_ptr<Geometry> make_flat(Index n, Workers& workers) {
  return std::make_unique<Flat>("Euclidean", n, 1e150, workers);  // 1e150 has a finite square
}

std::unique_ptr<Geometry> make_sphere(Index n, Workers& workers) {
  return std::make_unique<UnitSphere>(n, workers);
}

}  // namespace uncrease::detail

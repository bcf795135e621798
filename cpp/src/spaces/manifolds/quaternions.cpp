// SO(3), with unit quaternions (w, x, y, z) as encoded points. The skew matrix of the rotation
// vector (x, y, z) has the coordinates (-z, y, -x).
#include <array>
#include <cmath>

#include "numeric/elementary.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/rotations.hpp"

namespace uncrease::detail {
namespace {

using Quaternion = std::array<double, 4>;

// The conjugate of a, times b. The grouping makes the vector part exactly 0 for a = b.
Quaternion between(const double* a, const double* b) {
  return {(a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]),
          (a[0] * b[1] - a[1] * b[0]) - (a[2] * b[3] - a[3] * b[2]),
          (a[0] * b[2] - a[2] * b[0]) - (a[3] * b[1] - a[1] * b[3]),
          (a[0] * b[3] - a[3] * b[0]) - (a[1] * b[2] - a[2] * b[1])};
}

void write_unit(const Quaternion& q, double* encoded_point) {
  const double norm = std::sqrt(squared_norm(q.data(), 4));
  for (int i = 0; i < 4; ++i) encoded_point[i] = q[i] / norm;
}

double half_sine(const Quaternion& q) { return std::sqrt(squared_norm(&q[1], 3)); }
double angle_of(const Quaternion& q) { return 2 * portable_atan2(half_sine(q), std::abs(q[0])); }

class Quaternions final : public Rotations {
 public:
  explicit Quaternions(Workers& pool) : Rotations(3, 4, pool) {}

  // Each row is 4 q_i q; the one with the largest q_i is the most accurate (Shepperd, 1978).
  void encode_row(const double* m, double* encoded_point) const override {
    const std::array<Quaternion, 4> rows{{
        {(1 + m[0]) + (m[4] + m[8]), m[7] - m[5], m[2] - m[6], m[3] - m[1]},
        {m[7] - m[5], (1 + m[0]) - (m[4] + m[8]), m[1] + m[3], m[2] + m[6]},
        {m[2] - m[6], m[1] + m[3], (1 - m[0]) + (m[4] - m[8]), m[5] + m[7]},
        {m[3] - m[1], m[2] + m[6], m[5] + m[7], (1 - m[0]) - (m[4] - m[8])},
    }};
    int best = 0;
    for (int i = 1; i < 4; ++i) {
      if (rows[i][i] > rows[best][best]) best = i;
    }
    write_unit(rows[best], encoded_point);
  }

  void to_point(const double* encoded_point, double* point) const override {
    const auto [w, x, y, z] =
        Quaternion{encoded_point[0], encoded_point[1], encoded_point[2], encoded_point[3]};
    const std::array m{1 - 2 * (y * y + z * z), 2 * (x * y - w * z),     2 * (x * z + w * y),
                       2 * (x * y + w * z),     1 - 2 * (x * x + z * z), 2 * (y * z - w * x),
                       2 * (x * z - w * y),     2 * (y * z + w * x),     1 - 2 * (x * x + y * y)};
    std::copy(m.begin(), m.end(), point);
  }

  [[nodiscard]] Vector squared_distances(Pairs encoded) const override {
    Vector squares(encoded.count());
    for (Index i = 0; i < encoded.count(); ++i) {
      const double angle = angle_of(between(encoded.base(i), encoded.other(i)));
      squares[i] = angle * angle;
    }
    return squares;
  }

  [[nodiscard]] Matrix logs(Pairs encoded) const override {
    Matrix coordinates(encoded.count(), 3);
    for (Index i = 0; i < coordinates.rows; ++i) {
      const Quaternion q = between(encoded.base(i), encoded.other(i));
      const double sine = half_sine(q);
      const double stretch = sine > 0 ? angle_of(q) / sine : 2;
      const double factor = q[0] < 0 ? -stretch : stretch;
      coordinates(i, 0) = -factor * q[3];
      coordinates(i, 1) = factor * q[2];
      coordinates(i, 2) = -factor * q[1];
    }
    return coordinates;
  }

  [[nodiscard]] Matrix exps(Pairs steps) const override {
    Matrix encoded(steps.count(), 4);
    for (Index i = 0; i < encoded.rows; ++i) {
      const double* a = steps.base(i);
      const double* v = steps.other(i);
      const double angle = std::sqrt(squared_norm(v, 3));
      const auto [sine, cosine] = portable_sincos(angle / 2);
      const double factor = angle > 0 ? sine / angle : 0.5;
      const Quaternion conjugate{a[0], -a[1], -a[2], -a[3]};
      const Quaternion step{cosine, -factor * v[2], factor * v[1], -factor * v[0]};
      write_unit(between(conjugate.data(), step.data()), encoded.row(i));
    }
    return encoded;
  }
};

}  // namespace

std::unique_ptr<Geometry> make_quaternions(Workers& workers) {
  return std::make_unique<Quaternions>(workers);
}

}  // namespace uncrease::detail

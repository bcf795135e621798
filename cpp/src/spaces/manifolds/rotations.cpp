// For a rotation M, the singular values of I + M are 2 cos(angle / 2), twice per plane. They tell
// angles near pi apart, which the eigenvalues of M + M' cannot.
#include "spaces/manifolds/rotations.hpp"

#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"
#include "numeric/jacobi.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/orthonormal.hpp"

namespace uncrease::detail {
namespace {

// Finds the determinant's sign by elimination, which is reliable for a nearly orthogonal matrix.
bool is_reflection(MatrixView matrix) {
  Matrix a = copy_of(matrix);
  bool negative = false;
  for (Index c = 0; c < a.rows; ++c) {
    Workers::poll_after(a.rows * a.cols);
    Index pivot = c;
    for (Index r = c + 1; r < a.rows; ++r) {
      if (std::abs(a(r, c)) > std::abs(a(pivot, c))) pivot = r;
    }
    if (pivot != c) std::swap_ranges(a.row(c), a.row(c + 1), a.row(pivot));
    negative = negative != ((pivot != c) != (a(c, c) < 0));
    for (Index r = c + 1; r < a.rows; ++r) {
      const double factor = a(r, c) / a(c, c);
      for (Index j = c; j < a.cols; ++j) a(r, j) -= factor * a(c, j);
    }
  }
  return negative;
}

// The directions v of one rotation, with 2 cos and 2 sin of half the angle that turns each.
struct Planes {
  Planes(const double* rotated, Index n) : directions(n, n), cosines(n), sines(n), angles(n) {
    Vector chord(n);
    for (Index i = 0; i < n; ++i, rotated += 2 * n) {
      std::copy_n(rotated + n, n, directions.row(i));
      for (Index c = 0; c < n; ++c) chord[c] = rotated[c] - 2 * rotated[n + c];
      cosines[i] = std::sqrt(squared_norm(rotated, n));
      sines[i] = std::sqrt(squared_norm(chord.data(), n));
      angles[i] = 2 * portable_atan2(sines[i], cosines[i]);
    }
  }

  Matrix directions;
  Vector cosines;
  Vector sines;
  Vector angles;
};

// Counts the descending cosines whose angles are not near pi. The cut is at the widest gap below
// 1/4, so it never separates the two directions of a plane.
Index count_away_from_pi(const Vector& cosines) {
  const Index n = size_of(cosines);
  Index best = n;
  double widest = -1;
  for (Index cut = n; cut >= 0; cut -= 2) {
    const double above = cut > 0 ? std::min(cosines[cut - 1], 0.25) : 0.25;
    const double gap = above - (cut < n ? cosines[cut] : 0);
    if (gap > widest) {
      widest = gap;
      best = cut;
    }
  }
  return best;
}

Matrix logarithm(MatrixView rotation, const Planes& planes) {
  const Index n = rotation.rows;
  Matrix skew(n, n);
  for (Index r = 0; r < n; ++r) {
    for (Index c = 0; c < n; ++c) skew(r, c) = (rotation(r, c) - rotation(c, r)) / 2;
  }
  Vector negated = planes.cosines;
  for (double& cosine : negated) cosine = -cosine;
  const Indices order = order_of(negated);
  const Matrix sorted = take_rows(planes.directions, order);
  const Index ordinary = count_away_from_pi(take(planes.cosines, order));

  // The log takes v to angle / sin(angle) times v skew.
  Matrix basis = copy_of(row_range(sorted, 0, ordinary));
  Matrix images = multiply(basis, skew);
  for (Index i = 0; i < ordinary; ++i) {
    const double sine = planes.sines[order[i]] * planes.cosines[order[i]] / 2;
    const double factor = sine > 0 ? planes.angles[order[i]] / sine : 1;
    for (Index c = 0; c < n; ++c) images(i, c) *= factor;
  }
  // Near pi that quotient is mostly noise, so planes (u, w) are paired up one by one. At pi any
  // partner w will do.
  const MatrixView rest = row_range(sorted, ordinary, n);
  while (basis.rows < n) {
    extend_basis(basis, rest);
    const Matrix u = copy_of(row_range(basis, basis.rows - 1, basis.rows));
    extend_basis(basis, multiply(u, skew).values, 0x1p-96, rest);
    const double* w = basis.row(basis.rows - 1);
    const Matrix turned = multiply(u, rotation);
    const double angle =
        portable_atan2(std::abs(dot(turned.row(0), w, n)), dot(turned.row(0), u.row(0), n));
    Matrix pair(2, n);
    for (Index c = 0; c < n; ++c) {
      pair(0, c) = angle * w[c];
      pair(1, c) = -angle * u.values[c];
    }
    append_rows(images, pair);
  }
  return multiply(transposed(basis), images);
}

}  // namespace

Rotations::Rotations(Index n, Index encoded_size, Workers& pool)
    : Geometry({text("SO(", n, ")"), n * n, encoded_size, n * (n - 1) / 2}, pool), n_(n) {}

std::string Rotations::defect(const double* point) const {
  std::string reason = orthonormality_defect(transposed(square(point)));
  if (reason.empty() && is_reflection(square(point))) {
    reason = "its determinant is -1, so it is a reflection";
  }
  return reason;
}

bool Rotations::project(const double* values, double* point) const {
  auto nearest = polar_factor(square(values), false, workers);
  if (nearest && is_reflection(*nearest)) nearest = polar_factor(square(values), true, workers);
  if (!nearest) return false;
  std::copy_n(nearest->row(0), n_ * n_, point);
  return true;
}

void Rotations::encode_row(const double* point, double* encoded_point) const {
  std::copy_n(reorthonormalise(reorthonormalise(square(point))).row(0), n_ * n_, encoded_point);
}

void Rotations::to_point(const double* encoded_point, double* point) const {
  std::copy_n(encoded_point, n_ * n_, point);
}

// Gives the rows of [I + M | I] for each pair, with I + M made orthogonal, where M = base' other.
// Each M is appended to `relatives`, unless that is null.
Matrix Rotations::decompose(Pairs encoded, Matrix* relatives) const {
  Matrix stack(encoded.count(), 2 * n_ * n_);
  const Matrix unit = identity(n_);
  for (Index i = 0; i < stack.rows; ++i) {
    Matrix m = multiply(transposed(square(encoded.base(i))), square(encoded.other(i)));
    if (relatives != nullptr) append_rows(*relatives, {m.row(0), 1, n_ * n_});
    for (Index j = 0; j < n_; ++j) m(j, j) += 1;
    side_by_side({m, unit}, stack.row(i));
  }
  orthogonalise_rows(stack, n_, n_, workers);
  return stack;
}

Vector Rotations::squared_distances(Pairs encoded) const {
  const Matrix stack = decompose(encoded, nullptr);
  Vector squares(stack.rows);
  for (Index i = 0; i < stack.rows; ++i) {
    squares[i] = squared_norm(Planes(stack.row(i), n_).angles.data(), n_) / 2;
  }
  return squares;
}

Matrix Rotations::logs(Pairs encoded) const {
  Matrix relatives(0, n_ * n_);
  const Matrix stack = decompose(encoded, &relatives);
  Matrix coordinates(stack.rows, shape.tangent_size);
  for (Index i = 0; i < stack.rows; ++i) {
    const Matrix log = logarithm(square(relatives.row(i)), Planes(stack.row(i), n_));
    to_coordinates(encoded.base(i), log.row(0), coordinates.row(i));
  }
  return coordinates;
}

Matrix Rotations::exps(Pairs steps) const {
  Matrix stack(steps.count(), 3 * n_ * n_);
  const Matrix unit = identity(n_);
  Matrix skew(n_, n_);
  for (Index i = 0; i < stack.rows; ++i) {
    to_tangent(steps.base(i), steps.other(i), skew.row(0));
    side_by_side({skew, unit, unit}, stack.row(i));
  }
  orthogonalise_rows(stack, n_, n_, workers);
  Matrix encoded(stack.rows, n_ * n_);
  for (Index i = 0; i < stack.rows; ++i) {
    const Matrix moved =
        multiply(square(steps.base(i)), follow_geodesic({stack.row(i), n_, 3 * n_}, n_));
    std::copy_n(reorthonormalise(moved).row(0), n_ * n_, encoded.row(i));
  }
  return encoded;
}

void Rotations::to_tangent(const double* /*encoded_point*/, const double* coordinates,
                           double* tangent) const {
  for (Index r = 0; r < n_; ++r) {
    tangent[r * n_ + r] = 0;
    for (Index c = r + 1; c < n_; ++c) {
      tangent[r * n_ + c] = *coordinates;
      tangent[c * n_ + r] = -*coordinates++;
    }
  }
}

double Rotations::to_coordinates(const double* /*encoded_point*/, const double* tangent,
                                 double* coordinates) const {
  const MatrixView v = square(tangent);
  double dropped = 0;
  for (Index r = 0; r < n_; ++r) {
    for (Index c = r; c < n_; ++c) {
      dropped = std::max(dropped, std::abs(v(r, c) / 2 + v(c, r) / 2));
      if (c > r) *coordinates++ = v(r, c) / 2 - v(c, r) / 2;
    }
  }
  return dropped;
}

// A chord is no longer than its arc.
Matrix Rotations::proxies(MatrixView /*anchor*/, MatrixView encoded) const {
  Matrix chords = decode(encoded);
  for (double& value : chords.values) value *= std::sqrt(0.5);
  return chords;
}

double Rotations::max_proxy_distance(double distance) const {
  return 2 * largest_sines(distance / 2, n_ / 2);
}

std::unique_ptr<Geometry> make_rotations(Index n, Workers& workers) {
  if (n == 3) return make_quaternions(workers);
  return std::make_unique<Rotations>(n, n * n, workers);
}

}  // namespace uncrease::detail

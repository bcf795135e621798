#include "embedding/decoder.hpp"

#include <algorithm>
#include <array>

#include "numeric/arrays.hpp"
#include "numeric/elementary.hpp"
#include "numeric/small_matrices.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kDegree = 4;       // of the polynomials on the sphere
constexpr Index kLinearTerms = 4;  // 1, x, y and z

using Splines = std::array<double, kMaxKnots>;

Splines splines(double coordinate, bool cyclic, Index knots) {
  const Index intervals = cyclic ? knots : knots - 3;
  const double position = (cyclic ? coordinate : coordinate + 0.5) * static_cast<double>(intervals);
  const Index interval = std::min(static_cast<Index>(position), intervals - 1);
  const double u = position - static_cast<double>(interval);
  const auto outer = [](double t) { return t * t * t / 6; };
  const auto inner = [](double t) { return (t * t * (3 * t - 6) + 4) / 6; };
  const std::array weights{outer(1 - u), inner(u), inner(1 - u), outer(u)};
  Splines values{};
  for (Index i = 0; i < 4; ++i) values[(interval + i) % knots] = weights[i];
  return values;
}

Matrix roughness(bool cyclic, Index knots) {
  Matrix differences(cyclic ? knots : knots - 2, knots);
  for (Index r = 0; r < differences.rows; ++r) {
    differences(r, r) = differences(r, (r + 2) % knots) = 1;
    differences(r, (r + 1) % knots) = -2;
  }
  return multiply(transposed(differences), differences);
}

// x^a y^b z^c with c at most 1, by degree. On the sphere these span all polynomials.
void sphere_terms(double latitude, double longitude, double* out) {
  const auto [z, ring] = portable_sincos(latitude);
  const auto [sine, cosine] = portable_sincos(longitude);
  std::array<double, kDegree + 1> xs{1};
  std::array<double, kDegree + 1> ys{1};
  for (Index i = 1; i <= kDegree; ++i) {
    xs[i] = xs[i - 1] * (ring * cosine);
    ys[i] = ys[i - 1] * (ring * sine);
  }
  for (Index degree = 0; degree <= kDegree; ++degree) {
    for (Index a = 0; a <= degree; ++a) *out++ = xs[a] * ys[degree - a];
    for (Index a = 0; a < degree; ++a) *out++ = xs[a] * ys[degree - 1 - a] * z;
  }
}

}  // namespace

Decoder::Decoder(const Chart& chart, Index first_knots) : chart_(chart), first_knots_(first_knots) {
  if (chart.kind == Chart::Kind::sphere) {
    penalty = identity((kDegree + 1) * (kDegree + 1));
    for (Index i = 0; i < kLinearTerms; ++i) penalty(i, i) = 0;
    null_dimension = kLinearTerms;
  } else if (chart.dim == 2) {
    const Matrix first = roughness(cyclic(0), first_knots);
    const Matrix second = roughness(cyclic(1), kKnots);
    penalty = Matrix(first_knots * kKnots, first_knots * kKnots);
    for (Index i = 0; i < penalty.rows; ++i) {
      for (Index j = 0; j < first_knots; ++j)
        penalty(i, j * kKnots + i % kKnots) += first(i / kKnots, j);
      for (Index j = 0; j < kKnots; ++j) penalty(i, i - i % kKnots + j) += second(i % kKnots, j);
    }
    null_dimension = Index{cyclic(0) ? 1 : 2} * (cyclic(1) ? 1 : 2);
  } else {
    // Each coordinate's splines add up to 1, so all but the first coordinate drop one.
    const Index size = first_knots + (chart.dim - 1) * (kKnots - 1);
    penalty = Matrix(size, size);
    for (Index c = 0; c < chart.dim; ++c) {
      const Matrix block = roughness(cyclic(c), knots(c));
      const Index offset = first_knots + c * (kKnots - 1) - block.rows;
      for (Index i = c > 0 ? 1 : 0; i < block.rows; ++i) {
        for (Index j = c > 0 ? 1 : 0; j < block.rows; ++j)
          penalty(offset + i, offset + j) = block(i, j);
      }
      null_dimension += cyclic(c) ? 0 : 1;
    }
  }
}

bool Decoder::cyclic(Index coordinate) const {
  return chart_.kind == Chart::Kind::torus ||
         (chart_.kind == Chart::Kind::periodic && coordinate == 0);
}

Matrix Decoder::basis(MatrixView coordinates) const {
  Matrix values(coordinates.rows, penalty.rows);
  for (Index r = 0; r < coordinates.rows; ++r) {
    double* out = values.row(r);
    if (chart_.kind == Chart::Kind::sphere) {
      sphere_terms(coordinates(r, 0), coordinates(r, 1), out);
    } else if (chart_.dim == 2) {
      const Splines first = splines(coordinates(r, 0), cyclic(0), first_knots_);
      const Splines second = splines(coordinates(r, 1), cyclic(1), kKnots);
      for (Index a = 0; a < first_knots_; ++a) {
        for (Index b = 0; b < kKnots; ++b) *out++ = first[a] * second[b];
      }
    } else {
      for (Index c = 0; c < chart_.dim; ++c) {
        const Splines own = splines(coordinates(r, c), cyclic(c), knots(c));
        out = std::copy(own.begin() + (c > 0 ? 1 : 0), own.begin() + knots(c), out);
      }
    }
  }
  return values;
}

}  // namespace uncrease::detail

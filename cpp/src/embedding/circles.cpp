#include "embedding/circles.hpp"

#include <cmath>

#include "embedding/pca.hpp"
#include "numeric/arrays.hpp"
#include "numeric/dense_eigen.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kHarmonics = 7;  // Fourier orders removed along with each circle

// Each row with mean 0 and variance 1, unless it is constant.
struct Standardised {
  explicit Standardised(MatrixView axes) : rows(transposed(centred(transposed(axes)))) {
    for (Index a = 0; a < rows.rows; ++a) {
      variances.push_back(squared_norm(rows.row(a), rows.cols) / static_cast<double>(rows.cols));
      const double deviation = variances[a] > 0 ? std::sqrt(variances[a]) : 1;
      for (Index r = 0; r < rows.cols; ++r) rows(a, r) /= deviation;
    }
  }

  Matrix rows;
  Vector variances;
};

// The traceless quadratic form that varies least over the points. On a torus it is constant, and
// a multiple of the identity on the plane of each circle.
Matrix least_variance_form(MatrixView z, Workers& workers) {
  const Index g = z.rows;
  const double sqrt2 = std::sqrt(2.0);
  Matrix terms(z.cols, g * (g + 1) / 2);
  for (Index r = 0; r < z.cols; ++r) {
    double radius = 0;
    for (Index a = 0; a < g; ++a) radius += z(a, r) * z(a, r);
    double* out = terms.row(r);
    for (Index a = 0; a < g; ++a) *out++ = z(a, r) * z(a, r) - radius / static_cast<double>(g);
    for (Index a = 0; a < g; ++a) {
      for (Index b = a + 1; b < g; ++b) *out++ = z(a, r) * z(b, r) * sqrt2;
    }
  }
  terms = centred(terms);
  Matrix scatter = cross_product(terms, terms, workers);
  for (Index a = 0; a < g; ++a) {  // penalise the identity, a trivial solution
    for (Index b = 0; b < g; ++b) scatter(a, b) += static_cast<double>(z.cols);
  }
  const Eigenpairs pairs = dense_eigenpairs(scatter, scatter.rows, workers);
  const double* least = pairs.vectors.row(scatter.rows - 1);
  Matrix form(g, g);
  for (Index a = 0; a < g; ++a) form(a, a) = *least++;
  for (Index a = 0; a < g; ++a) {
    for (Index b = a + 1; b < g; ++b) form(a, b) = form(b, a) = *least++ / sqrt2;
  }
  return form;
}

// Finds the plane of the leading circle. Only circles of similar size mix, so axes under a third of
// the top variance are left out; a harmonic has a ninth.
Matrix leading_plane(MatrixView axes, Index circles, Workers& workers) {
  const Standardised z(row_range(axes, 0, 2 * circles));
  Index g = 2;
  while (g < 2 * circles && 3 * z.variances[g + 1] > z.variances[0]) g += 2;
  if (g == 2) return copy_of(row_range(axes, 0, 2));
  const MatrixView mixed = row_range(z.rows, 0, g);
  const Eigenpairs form = dense_eigenpairs(least_variance_form(mixed, workers), g, workers);
  const auto variance = [&](Index first) {
    double sum = 0;
    for (Index at = 0; at < 2 * g; ++at) {
      sum += form.vectors.row(first)[at] * form.vectors.row(first)[at] * z.variances[at % g];
    }
    return sum;
  };
  // Take the better separated end of the spectrum or, with two circles, the larger circle.
  const Vector& v = form.values;
  const bool top = g == 4 ? variance(0) >= variance(2) : v[1] - v[2] >= v[g - 3] - v[g - 2];
  return product(row_range(form.vectors, top ? 0 : g - 2, top ? 2 : g), mixed, workers);
}

// Regresses out a Fourier series in the plane's angle, and returns the residual's PCA.
Matrix without_harmonics(MatrixView axes, MatrixView plane, Workers& workers) {
  Matrix waves(axes.cols, 1 + 2 * kHarmonics);
  for (Index r = 0; r < axes.cols; ++r) {
    const double radius = std::sqrt(plane(0, r) * plane(0, r) + plane(1, r) * plane(1, r));
    const double cosine = radius > 0 ? plane(0, r) / radius : 1;
    const double sine = radius > 0 ? plane(1, r) / radius : 0;
    double* wave = waves.row(r);
    wave[0] = 1;
    wave[1] = cosine;
    wave[2] = sine;
    for (Index at = 3; at < waves.cols; at += 2) {
      wave[at] = wave[at - 2] * cosine - wave[at - 1] * sine;
      wave[at + 1] = wave[at - 1] * cosine + wave[at - 2] * sine;
    }
  }
  const Matrix lower = cholesky(cross_product(waves, waves, workers), 1e-10);
  const Matrix basis = transposed(solve_lower(lower, transposed(waves)));
  const Matrix columns = transposed(axes);
  const Matrix rest =
      minus(columns, product(basis, cross_product(basis, columns, workers), workers));
  return transposed(principal_components(rest, axes.rows, workers));
}

}  // namespace

std::pair<Index, Index> roundest_pair(MatrixView axes) {
  const Standardised z(axes);
  // The mean square of (squared radius / 2 - 1): 0 on a circle, 0.4 on a filled square.
  const auto radial_error = [&](Index a, Index b) {
    double sum = 0;
    for (Index r = 0; r < axes.cols; ++r) {
      const double excess = (z.rows(a, r) * z.rows(a, r) + z.rows(b, r) * z.rows(b, r)) / 2 - 1;
      sum += excess * excess;
    }
    return sum / static_cast<double>(axes.cols);
  };
  std::pair<Index, Index> best{0, 1};
  double least = std::min(radial_error(0, 1) / 2, 0.1);
  for (Index a = 0; a < axes.rows; ++a) {
    for (Index b = a + 1; b < axes.rows; ++b) {
      const double candidate = radial_error(a, b);
      if (candidate < least) {
        least = candidate;
        best = {a, b};
      }
    }
  }
  return best;
}

Matrix separate_circles(MatrixView axes, Index count, Workers& workers) {
  Matrix planes(0, axes.cols);
  Matrix rest = copy_of(axes);
  for (Index left = count; left > 0; --left) {
    const Matrix plane = leading_plane(rest, left, workers);
    append_rows(planes, plane);
    if (left > 1) rest = without_harmonics(rest, plane, workers);
  }
  return planes;
}

}  // namespace uncrease::detail

#include "embedding/mds.hpp"

#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "numeric/top_eigen.hpp"
#include "search/precomputed_index.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease {
namespace detail {
namespace {

// B = -1/2 (D^2 - row means - column means + grand mean), exactly symmetric.
Matrix double_centre(MatrixView distances, Vector& row_means) {
  const Index n = distances.rows;
  Matrix b = copy_of(distances);
  for (double& value : b.values) value *= value;
  b = symmetrised(b);
  row_means.resize(n);
  for (Index r = 0; r < n; ++r) row_means[r] = ordered_sum(b.row(r), n) / static_cast<double>(n);
  const double grand_mean = ordered_sum(row_means.data(), n) / static_cast<double>(n);
  for (Index r = 0; r < n; ++r) {
    for (Index c = 0; c < n; ++c) {
      b(r, c) = -0.5 * ((b(r, c) - (row_means[r] + row_means[c])) + grand_mean);
    }
  }
  return b;
}

}  // namespace

Index count_axes(const Vector& eigenvalues) {
  return std::count_if(eigenvalues.begin(), eigenvalues.end(),
                       [&](double value) { return value > 0 && value > 1e-9 * eigenvalues[0]; });
}

double axis_sign(const double* values, Index count) {
  const double threshold = 1e-6 * largest_magnitude(values, count);
  const double* first = std::find_if(values, values + count,
                                     [=](double value) { return std::abs(value) > threshold; });
  return first != values + count && *first > 0 ? -1 : 1;
}

Axes principal_axes(MatrixView distances, Index d, Workers& workers) {
  workers.report("axes", 0);
  const Index n = distances.rows;
  Axes axes;
  const Matrix b = double_centre(distances, axes.row_means);
  const Eigenpairs pairs = largest_eigenpairs(b, std::min(d, n), workers);
  const Index found = count_axes(pairs.values);
  axes.eigenvalues.resize(d);
  std::copy_n(pairs.values.begin(), found, axes.eigenvalues.begin());

  axes.vectors = copy_of(row_range(pairs.vectors, 0, found));
  for (Index c = 0; c < found; ++c) {
    // Centre the vector: the extension would multiply any offset by a whole squared distance.
    double* v = axes.vectors.row(c);
    const double mean = ordered_sum(v, n) / static_cast<double>(n);
    for (Index a = 0; a < n; ++a) v[a] -= mean;
    const double divisor = axis_sign(v, n) * largest_magnitude(v, n);
    for (Index a = 0; a < n; ++a) v[a] /= divisor;
  }
  // Unlike sqrt(eigenvalue) times a unit vector, this form is exact for two points.
  const Matrix images = product(axes.vectors, b, workers);
  axes.coordinates = Matrix(n, d);
  for (Index c = 0; c < found; ++c) {
    const double* v = axes.vectors.row(c);
    axes.spreads.push_back(std::sqrt(dot(v, images.row(c), n)));
    const double factor = axes.spreads[c] / dot(v, v, n);
    for (Index a = 0; a < n; ++a) axes.coordinates(a, c) = v[a] * factor;
  }
  return axes;
}

Vector residual_variance(MatrixView distances, MatrixView coordinates, Workers& workers) {
  const Index n = distances.rows;
  const Index d = coordinates.cols;
  Vector residuals(d);
  if (n < 3) return residuals;  // a single pair is matched exactly
  const double pairs = static_cast<double>(n) * static_cast<double>(n - 1) / 2;
  double total = 0;
  for (Index a = 1; a < n; ++a) total += ordered_sum(distances.row(a), a);
  const double mean = total / pairs;

  // Per row, over the rows before it: sums of u^2, then of w, w^2 and u w for each axis count,
  // where u and w are the given and the embedded distance less that mean.
  Matrix sums(n, 1 + 3 * d);
  workers.for_ranges(n, grain_for(8 * n * d), [&](Index first, Index last, Index) {
    for (Index a = first; a < last; ++a) {
      double* sum = sums.row(a);
      for (Index b = 0; b < a; ++b) {
        const double u = distances(a, b) - mean;
        sum[0] += u * u;
        double square = 0;
        for (Index c = 0; c < d; ++c) {
          const double step = coordinates(a, c) - coordinates(b, c);
          square += step * step;
          const double w = std::sqrt(square) - mean;
          sum[1 + c] += w;
          sum[1 + d + c] += w * w;
          sum[1 + 2 * d + c] += u * w;
        }
      }
    }
  });
  Vector moments = column_means(sums);
  for (double& moment : moments) moment *= static_cast<double>(n) / pairs;
  const double noise_floor = 1e-24 * mean * mean;  // a variance this small is rounding
  for (Index c = 0; c < d; ++c) {
    const double variance = moments[1 + d + c] - moments[1 + c] * moments[1 + c];
    const double covariance = moments[1 + 2 * d + c];
    if (moments[0] <= noise_floor || variance <= noise_floor) {
      residuals[c] = moments[0] <= noise_floor && variance <= noise_floor ? 0 : 1;
    } else {
      residuals[c] = std::max(0.0, 1 - covariance / moments[0] * (covariance / variance));
    }
  }
  return residuals;
}

}  // namespace detail

Mds classical_mds(MatrixView distances, Index d, const Execution& execution) {
  detail::check_range("d", d, 0);
  const double scale = detail::safe_scale(detail::check_distance_matrix("distances", distances));
  detail::check_not_empty("distances", distances);
  detail::Workers workers(execution);
  detail::Axes axes =
      detail::principal_axes(detail::ScaledMatrix(distances, scale).view(), d, workers);
  detail::unscale(axes.coordinates.values, scale);
  detail::unscale_squares(axes.eigenvalues, scale);
  return {std::move(axes.coordinates), std::move(axes.eigenvalues)};
}

}  // namespace uncrease

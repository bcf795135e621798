#include "spaces/boundary.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"

namespace uncrease::detail {

void check_space(const Space& space, Index cols) {
  if (space.is_manifold() || space.kind == Space::Kind::precomputed) {
    if (space.divisors || space.ignore_missing) {
      refuse("scale and missing='ignore' need a flat metric: on a manifold and with precomputed",
             " distances, a column has no meaning by itself");
    }
  } else if (space.divisors) {
    const Vector& divisors = *space.divisors;
    if (size_of(divisors) != cols) {
      refuse("scale has ", divisors.size(), " entries for ", cols, " columns");
    }
    for (Index c = 0; c < cols; ++c) {
      if (std::isfinite(divisors[c]) && divisors[c] > 0) continue;
      refuse("scale is ", std::isnan(divisors[c]) ? "nan" : text(divisors[c]), " for column ", c,
             ", but must be finite and above 0");
    }
  }
}

Boundary::Boundary(Space own_space, double own_scale, Workers& workers)
    : space(std::move(own_space)), scale(own_scale), metric(make_metric(space, workers)) {
  if (!space.divisors || metric->traits.scales) return;
  // Prototypes are normalised both before and after the division, so bound the divisors.
  for (Index c = 0; c < size_of(*space.divisors); ++c) {
    const double divisor = (*space.divisors)[c];
    if (divisor >= 1e-150 && divisor <= 1e150) continue;
    refuse("scale is ", divisor, " for column ", c,
           ", but with this metric must be between 1e-150 and 1e150");
  }
}

void Boundary::divide(double* cells, const Node* columns, Index count) const {
  if (!space.divisors) return;
  const double* divisors = space.divisors->data();
  if (columns != nullptr) {
    for (Index i = 0; i < count; ++i) cells[i] /= divisors[columns[i]];
  } else {
    for (Index i = 0; i < count; ++i) cells[i] /= divisors[i];
  }
}

void Boundary::encode_row(double* cells, const Node* columns, Index count) const {
  divide(cells, columns, count);
  if (const double factor = scale; factor != 1) {
    for (Index i = 0; i < count; ++i) cells[i] *= factor;
  }
  if (!metric->traits.plain) metric->encode_row(cells, count, cells);
}

Matrix Boundary::encode(Matrix rows) const {
  if (metric->traits.flat) {
    for (Index r = 0; r < rows.rows; ++r) encode_row(rows.row(r), nullptr, rows.cols);
    return rows;
  }
  Matrix encoded(rows.rows, metric->encoded_size(rows.cols));
  for (Index r = 0; r < rows.rows; ++r) metric->encode_row(rows.row(r), rows.cols, encoded.row(r));
  return encoded;
}

Matrix Boundary::decode(MatrixView encoded) const {
  Matrix points = metric->decode(encoded);
  unscale(points.values, scale);
  if (!space.divisors) return points;
  for (Index r = 0; r < points.rows; ++r) {
    for (Index c = 0; c < points.cols; ++c) points(r, c) *= (*space.divisors)[c];
  }
  unscale(points.values, 1);
  for (Index r = 0; r < points.rows; ++r) {  // renormalise, for the cosine metric
    metric->encode_row(points.row(r), points.cols, points.row(r));
  }
  return points;
}

void Boundary::to_distances(Vector& rdists) const {
  const MetricTraits traits = metric->traits;
  for (double& rdist : rdists) rdist = traits.length(rdist);
  unscale(rdists, scale);
}

double Boundary::loss(double mean_rdist) const {
  return metric->traits.squared ? mean_rdist / scale / scale
                                : metric->traits.length(mean_rdist) / scale;
}

}  // namespace uncrease::detail

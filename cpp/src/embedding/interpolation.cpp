#include "embedding/interpolation.hpp"

#include "numeric/arrays.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

// The ridge penalty, relative to the mean squared distance to the rows. It flattens the plane in
// directions that they don't span, and far outside them, where a slope would only amplify noise.
constexpr double kRidge = 0.01;

void subtract_from_each(Matrix& rows, const Vector& row) {
  for (Index r = 0; r < rows.rows; ++r) {
    for (Index c = 0; c < rows.cols; ++c) rows(r, c) -= row[c];
  }
}

}  // namespace

Matrix blending_shares(Matrix offsets) {
  const Index k = offsets.rows;
  const Index d = offsets.cols;
  offsets = scaled_copy(offsets, unit_scale(largest_magnitude(offsets.row(0), k * d)));
  Vector squares(k);
  Matrix weights(1, k);
  for (Index j = 0; j < k; ++j) {
    squares[j] = squared_norm(offsets.row(j), d);
    weights(0, j) = squares[j] > 0 ? squares[0] / squares[j] : 1;
  }
  const double total = ordered_sum(weights.row(0), k);
  for (double& weight : weights.values) weight /= total;
  const Matrix centre = multiply(weights, offsets);
  subtract_from_each(offsets, centre.values);
  const Matrix centred = transposed(offsets);
  Matrix weighted = centred;
  for (Index i = 0; i < d * k; ++i) weighted.values[i] *= weights(0, i % k);
  Matrix scatter = multiply(weighted, offsets);
  const double ridge = kRidge * dot(weights.row(0), squares.data(), k);
  for (Index c = 0; c < d; ++c) scatter(c, c) += ridge;
  const Matrix lower = cholesky(scatter, 1e-12);
  const Matrix leverage =
      multiply(transposed(solve_lower(lower, transposed(centre))), solve_lower(lower, centred));
  for (Index j = 0; j < k; ++j) weights(0, j) *= 1 - leverage(0, j);
  return weights;
}

Matrix blend(Matrix rows, MatrixView shares, const Geometry* geometry) {
  if (geometry == nullptr) {
    const Vector first(rows.row(0), rows.row(1));
    subtract_from_each(rows, first);
    Matrix mixed = multiply(shares, rows);
    add_to(mixed.values, first);
    return mixed;
  }
  const Matrix encoded = geometry->encode(rows);
  const MatrixView base = row_range(encoded, 0, 1);
  return geometry->decode(
      geometry->exps({base, multiply(shares, geometry->logs({base, encoded}))}));
}

}  // namespace uncrease::detail

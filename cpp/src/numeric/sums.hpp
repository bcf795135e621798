// Sums in ascending index order from +0.0, and products made of them.
#pragma once

#include <algorithm>
#include <numeric>

#include "numeric/workers.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease::detail {

/// A sum over all rows of a data set goes in blocks of this many, whose totals are added in order.
inline constexpr Index kRowBlock = 4096;

double ordered_sum(const double* values, Index count);
double blocked_sum(const Vector& values);
double blocked_mean(const Vector& values);
void add_to(Vector& total, const Vector& part);
inline double dot(const double* a, const double* b, Index count) {
  double sum = 0;
  for (Index i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}
inline double squared_norm(const double* a, Index count) { return dot(a, a, count); }
inline double squared_distance(const double* a, const double* b, Index count) {
  double sum = 0;
  for (Index i = 0; i < count; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}
double largest_magnitude(const double* values, Index count);

/// left times right.
Matrix product(MatrixView left, MatrixView right, Workers& workers);
/// The transpose of left, times right. The sum over their rows is blocked.
Matrix cross_product(MatrixView left, MatrixView right, Workers& workers);
Vector column_means(MatrixView matrix);

Matrix copy_of(MatrixView matrix);
Matrix transposed(MatrixView matrix);
Matrix take_rows(MatrixView matrix, const Indices& rows);
template <class T>
std::vector<T> take(const std::vector<T>& values, const Indices& positions) {
  std::vector<T> taken;
  taken.reserve(positions.size());
  for (const Index position : positions) taken.push_back(values[position]);
  return taken;
}
/// The value that sorting would put at this position.
inline double at_rank(Vector values, Index rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}
/// 0, 1, ..., count - 1.
inline Indices first_indices(Index count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}
inline MatrixView row_range(MatrixView matrix, Index first, Index last) {
  return {matrix.row(first), last - first, matrix.cols};
}

}  // namespace uncrease::detail

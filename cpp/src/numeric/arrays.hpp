// Copying, choosing and ordering the entries of vectors and the rows of matrices.
#pragma once

#include <algorithm>
#include <numeric>

#include "uncrease/matrix.hpp"

namespace uncrease::detail {

template <class Container>
Index size_of(const Container& container) {
  return static_cast<Index>(container.size());
}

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
/// Returns the order statistic of this rank, counted from 0.
inline double at_rank(Vector values, Index rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}
/// The median. Of an even count, it is the higher of the two middle values.
inline double median(Vector values) {
  const Index middle = size_of(values) / 2;
  return at_rank(std::move(values), middle);
}
/// 0, 1, ..., count - 1.
inline Indices first_indices(Index count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}
/// Returns the indices that sort the values in ascending order (a stable argsort).
inline Indices order_of(const Vector& values) {
  Indices order = first_indices(size_of(values));
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return values[a] < values[b]; });
  return order;
}
inline MatrixView row_range(MatrixView matrix, Index first, Index last) {
  return {matrix.row(first), last - first, matrix.cols};
}

}  // namespace uncrease::detail

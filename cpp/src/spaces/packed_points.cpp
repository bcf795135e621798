#include "spaces/packed_points.hpp"

#include "numeric/arrays.hpp"
#include "numeric/samples.hpp"

namespace uncrease::detail {

PackedPoints::PackedPoints(MatrixView encoded, Index lanes) : dims_(encoded.cols), lanes_(lanes) {
  reserve(padded(std::max<Index>(encoded.rows, 1), lanes));
  for (Index k = 0; k < encoded.rows; ++k) append(encoded.row(k));
}

void PackedPoints::reserve(Index capacity) {
  const Buffer<double> larger(capacity * dims_);
  std::fill(std::copy_n(values_.data(), capacity_ * dims_, larger.data()),
            larger.data() + capacity * dims_, 0.0);
  values_ = larger;
  capacity_ = capacity;
}

Matrix PackedPoints::take(const Indices& listed) const {
  Matrix result(size_of(listed), dims_);
  for (Index i = 0; i < result.rows; ++i) {
    const double* encoded_point = at(listed[i]);
    for (Index f = 0; f < dims_; ++f) result(i, f) = encoded_point[f * lanes_];
  }
  return result;
}

Matrix PackedPoints::matrix() const { return take(first_indices(size_)); }

void PackedPoints::put(Index k, const double* encoded_point) const {
  double* own = at(k);
  for (Index f = 0; f < dims_; ++f) own[f * lanes_] = encoded_point[f];
}

void PackedPoints::append(const double* encoded_point) {
  if (size_ == capacity_) reserve(2 * capacity_);
  has_missing_ = has_missing_ || count_missing(encoded_point, dims_) > 0;
  put(size_++, encoded_point);
}

void PackedPoints::erase(Index k) {
  for (--size_; k < size_; ++k) {
    for (Index f = 0; f < dims_; ++f) at(k)[f * lanes_] = at(k + 1)[f * lanes_];
  }
}

}  // namespace uncrease::detail

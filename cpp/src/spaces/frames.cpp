#include "spaces/frames.hpp"

#include "numeric/arrays.hpp"
#include "numeric/samples.hpp"

namespace uncrease::detail {

Frames::Frames(MatrixView frames, Index lanes) : dims_(frames.cols), lanes_(lanes) {
  reserve(padded(std::max<Index>(frames.rows, 1), lanes));
  for (Index k = 0; k < frames.rows; ++k) append(frames.row(k));
}

void Frames::reserve(Index capacity) {
  const Buffer<double> larger(capacity * dims_);
  std::fill(std::copy_n(values_.data(), capacity_ * dims_, larger.data()),
            larger.data() + capacity * dims_, 0.0);
  values_ = larger;
  capacity_ = capacity;
}

Matrix Frames::take(const Indices& listed) const {
  Matrix result(size_of(listed), dims_);
  for (Index i = 0; i < result.rows; ++i) {
    const double* frame = at(listed[i]);
    for (Index f = 0; f < dims_; ++f) result(i, f) = frame[f * lanes_];
  }
  return result;
}

Matrix Frames::matrix() const { return take(first_indices(size_)); }

void Frames::put(Index k, const double* frame) const {
  double* own = at(k);
  for (Index f = 0; f < dims_; ++f) own[f * lanes_] = frame[f];
}

void Frames::append(const double* frame) {
  if (size_ == capacity_) reserve(2 * capacity_);
  has_gaps_ = has_gaps_ || count_gaps(frame, dims_) > 0;
  put(size_++, frame);
}

void Frames::erase(Index k) {
  for (--size_; k < size_; ++k) {
    for (Index f = 0; f < dims_; ++f) at(k)[f * lanes_] = at(k + 1)[f * lanes_];
  }
}

}  // namespace uncrease::detail

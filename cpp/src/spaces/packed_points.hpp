// Encoded points stored row by row, or in panels for the kernels. The layout changes no value.
#pragma once

#include "numeric/arrays.hpp"
#include "numeric/buffer.hpp"
#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

class PackedPoints {
 public:
  /// Each group of `lanes` points, where `lanes` is 1 or kPanel, is stored column by column.
  PackedPoints(MatrixView encoded, Index lanes);

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index dims() const { return dims_; }
  /// Whether any point that was appended holds NaN.
  [[nodiscard]] bool has_missing() const { return has_missing_; }
  /// The first entry of point k. The others follow at steps of `lanes`.
  [[nodiscard]] double* at(Index k) const {
    const Index lane = k & (lanes_ - 1);
    return &values_[(k - lane) * dims_ + lane];
  }

  [[nodiscard]] Matrix take(const Indices& listed) const;
  [[nodiscard]] Matrix matrix() const;
  void put(Index k, const double* encoded_point) const;
  void append(const double* encoded_point);
  void erase(Index k);

 private:
  void reserve(Index capacity);

  Index size_ = 0;
  Index capacity_ = 0;
  Index dims_;
  Index lanes_;
  bool has_missing_ = false;
  Buffer<double> values_;
};

}  // namespace uncrease::detail

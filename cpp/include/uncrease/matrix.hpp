// Row-major matrices: what every function of the library takes and returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace uncrease {

/// Sizes and indices. Signed, so that a negative argument is an error and not a huge count.
using Index = std::int64_t;
using Indices = std::vector<Index>;
using Vector = std::vector<double>;

/// A borrowed, contiguous float64 matrix with one point per row.
struct MatrixView {
  const double* data = nullptr;
  Index rows = 0;
  Index cols = 0;

  [[nodiscard]] const double* row(Index r) const { return data + r * cols; }
  double operator()(Index r, Index c) const { return row(r)[c]; }
};

/// A matrix that owns its values. It starts as zeros.
template <class T>
struct Table {
  Index rows = 0;
  Index cols = 0;
  std::vector<T> values;

  Table() = default;
  Table(Index row_count, Index col_count)
      : rows(row_count), cols(col_count), values(static_cast<std::size_t>(rows * cols)) {}

  [[nodiscard]] T* row(Index r) { return values.data() + r * cols; }
  [[nodiscard]] const T* row(Index r) const { return values.data() + r * cols; }
  T& operator()(Index r, Index c) { return row(r)[c]; }
  T operator()(Index r, Index c) const { return row(r)[c]; }
  operator MatrixView() const { return {values.data(), rows, cols}; }
};

using Matrix = Table<double>;
using IndexMatrix = Table<Index>;

/// An immutable matrix whose copies share one buffer. Holds what is too large to copy.
struct SharedMatrix {
  std::shared_ptr<const double> data;
  Index rows = 0;
  Index cols = 0;

  operator MatrixView() const { return {data.get(), rows, cols}; }
};

/// Borrowed rows of float64 or float32. The prototype models read them a block at a time, so a
/// memory-mapped file is never copied. Widening is exact: both types give the same bits.
struct SampleView {
  const double* doubles = nullptr;
  const float* floats = nullptr;
  Index rows = 0;
  Index cols = 0;

  SampleView() = default;
  SampleView(MatrixView view) : doubles(view.data), rows(view.rows), cols(view.cols) {}
  SampleView(const Matrix& matrix) : SampleView(MatrixView(matrix)) {}
  SampleView(const float* data, Index row_count, Index col_count)
      : floats(data), rows(row_count), cols(col_count) {}
};

}  // namespace uncrease

// Row-major matrices: what every function of the library takes and returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "uncrease/abi.hpp"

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

/// An immutable matrix whose copies share one buffer. It is used for large results.
struct SharedMatrix {
  std::shared_ptr<const double> data;
  Index rows = 0;
  Index cols = 0;

  operator MatrixView() const { return {data.get(), rows, cols}; }
};

/// Compressed sparse rows, each with its columns in ascending order.
struct SparseMatrix {
  Indices indptr;
  std::vector<std::int32_t> indices;
  Vector values;
  Index cols = 0;
};

/// Borrowed rows: float64, float32 or sparse, which all give the same bits. They are read a block
/// at a time, so the prototype models never copy a memory-mapped file or make a sparse one dense.
struct SampleView {
  const double* doubles = nullptr;  ///< all cells, or the stored ones of sparse rows
  const float* floats = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = 0;  ///< the cells from the start of a dense row to that of the next
  bool is_sparse = false;
  const Index* indptr = nullptr;
  const std::int32_t* indices = nullptr;
  Index stored = 0;
  bool is_weighted = false;
  const double* weights = nullptr;
  Index weight_count = 0;

  SampleView() = default;
  /// Pass a `row_stride` for padded rows, or for some adjacent columns of a wider matrix.
  /// Precomputed distances must be contiguous.
  SampleView(const double* data, Index row_count, Index col_count,
             std::optional<Index> row_stride = {})
      : doubles(data), rows(row_count), cols(col_count), stride(row_stride.value_or(cols)) {}
  SampleView(const float* data, Index row_count, Index col_count,
             std::optional<Index> row_stride = {})
      : floats(data), rows(row_count), cols(col_count), stride(row_stride.value_or(cols)) {}
  SampleView(std::nullptr_t, Index row_count, Index col_count)
      : rows(row_count), cols(col_count), stride(cols) {}
  SampleView(MatrixView view) : SampleView(view.data, view.rows, view.cols) {}
  SampleView(const Matrix& matrix) : SampleView(MatrixView(matrix)) {}
  SampleView(const SharedMatrix& matrix) : SampleView(MatrixView(matrix)) {}
  SampleView(const SparseMatrix& matrix);

  /// Compressed sparse rows in the caller's own arrays, with `count` stored cells.
  static SampleView sparse(const Index* starts, const std::int32_t* columns, const double* values,
                           Index count, Index row_count, Index col_count);

  /// The same rows with one weight each, for the gases and the maps.
  [[nodiscard]] SampleView weighted(const double* values, Index count) const;
};

/// Copies any rows into a contiguous float64 matrix, for a function that takes a MatrixView.
Matrix to_matrix(SampleView rows);

/// Immutable rows whose copies share one buffer. They stay float32 or sparse if they were.
struct SharedRows {
  SampleView view;
  std::shared_ptr<const void> owner;  ///< keeps the view valid; none if the rows are borrowed

  operator SampleView() const { return view; }
};

}  // namespace uncrease

// Access to input rows, which may be dense or sparse, with or without weights.
#pragma once

#include <cmath>

#include "numeric/kernel_types.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease::detail {

/// The stored cells of one row: all of them if it is dense.
struct Cells {
  const double* values;
  const Node* columns;  ///< none if the row is dense
  Index count;

  [[nodiscard]] Index column(Index i) const { return columns != nullptr ? columns[i] : i; }
};

void refuse_weights(const char* name, SampleView X);
/// Validates the shape and, for sparse rows, the index arrays.
void check_structure(const char* name, SampleView X);

/// Returns a row's stored cells. Float32 values are converted into `scratch`; others are borrowed.
Cells cells_of(SampleView X, Index row, Vector& scratch);
void copy_row(SampleView X, Index row, double* out);
MatrixView dense_rows(SampleView X, Index first, Index last, Vector& scratch);
Matrix dense_rows(SampleView X, const Indices& rows);

/// Copies these rows, which stay float32 or sparse if they are.
SharedRows take_cells(SampleView X, const Indices& rows);
SharedRows copy_cells(SampleView X);

/// Appends a row without its zeros.
void append_nonzeros(SparseMatrix& matrix, Cells cells);

inline Index count_missing(const double* values, Index count) {
  Index missing = 0;
  for (Index i = 0; i < count; ++i) missing += std::isnan(values[i]) ? 1 : 0;
  return missing;
}

}  // namespace uncrease::detail

#include "numeric/samples.hpp"

#include <algorithm>

#include "numeric/arrays.hpp"
#include "numeric/buffer.hpp"
#include "numeric/checks.hpp"

namespace uncrease {

using detail::size_of;

SampleView::SampleView(const SparseMatrix& matrix)
    : SampleView(sparse(matrix.indptr.empty() ? nullptr : matrix.indptr.data(),
                        matrix.indices.data(), matrix.values.data(),
                        matrix.indices.size() == matrix.values.size() ? size_of(matrix.values) : -1,
                        std::max<Index>(size_of(matrix.indptr) - 1, 0), matrix.cols)) {}

SampleView SampleView::sparse(const Index* starts, const std::int32_t* columns,
                              const double* values, Index count, Index row_count, Index col_count) {
  SampleView view(values, row_count, col_count);
  view.is_sparse = true;
  view.indptr = starts;
  view.indices = columns;
  view.stored = count;
  return view;
}

SampleView SampleView::weighted(const double* values, Index count) const {
  SampleView view = *this;
  view.is_weighted = true;
  view.weights = values;
  view.weight_count = count;
  return view;
}

Matrix to_matrix(SampleView rows) {
  detail::refuse_weights("rows", rows);
  detail::check_structure("rows", rows);
  return detail::dense_rows(rows, detail::first_indices(rows.rows));
}

namespace detail {
namespace {

bool is_well_formed(SampleView X) {
  if (X.indptr == nullptr || X.indptr[0] != 0 || X.indptr[X.rows] != X.stored ||
      !std::is_sorted(X.indptr, X.indptr + X.rows + 1) || (X.stored > 0 && X.indices == nullptr)) {
    return false;
  }
  for (Index row = 0; row < X.rows; ++row) {
    Index previous = -1;
    for (Index at = X.indptr[row]; at < X.indptr[row + 1]; previous = X.indices[at++]) {
      if (X.indices[at] <= previous || X.indices[at] >= X.cols) return false;
    }
  }
  return true;
}

}  // namespace

void refuse_weights(const char* name, SampleView X) {
  if (X.is_weighted) refuse(name, " has weights, which this function does not take");
}

void check_structure(const char* name, SampleView X) {
  check_shape(name, X);
  if (X.is_sparse && !is_well_formed(X)) {
    refuse(name, " is a damaged sparse matrix: each row must list its columns in ascending order");
  }
}

Cells cells_of(SampleView X, Index row, Vector& scratch) {
  if (!X.is_sparse) return {dense_rows(X, row, row + 1, scratch).data, nullptr, X.cols};
  static constexpr Node kNone = 0;  // a non-null `columns` marks even an empty row as sparse
  const Index start = X.indptr[row];
  return {X.doubles + start, X.stored > 0 ? X.indices + start : &kNone, X.indptr[row + 1] - start};
}

void copy_row(SampleView X, Index row, double* out) {
  if (X.is_sparse) {
    std::fill_n(out, X.cols, 0.0);
    for (Index at = X.indptr[row]; at < X.indptr[row + 1]; ++at) out[X.indices[at]] = X.doubles[at];
  } else if (X.floats != nullptr) {
    std::copy_n(X.floats + row * X.stride, X.cols, out);
  } else {
    std::copy_n(X.doubles + row * X.stride, X.cols, out);
  }
}

MatrixView dense_rows(SampleView X, Index first, Index last, Vector& scratch) {
  if (X.floats == nullptr && !X.is_sparse && (X.stride == X.cols || last - first == 1))
    return {X.doubles + first * X.stride, last - first, X.cols};
  scratch.resize((last - first) * X.cols);
  for (Index r = first; r < last; ++r) copy_row(X, r, scratch.data() + (r - first) * X.cols);
  return {scratch.data(), last - first, X.cols};
}

Matrix dense_rows(SampleView X, const Indices& rows) {
  Matrix result(size_of(rows), X.cols);
  for (Index r = 0; r < result.rows; ++r) copy_row(X, rows[r], result.row(r));
  return result;
}

SharedRows take_cells(SampleView X, const Indices& rows) {
  const auto take_dense = [&](const auto* cells) -> SharedRows {
    const Buffer<std::decay_t<decltype(*cells)>> copy(size_of(rows) * X.cols);
    for (Index i = 0; i < size_of(rows); ++i)
      std::copy_n(cells + rows[i] * X.stride, X.cols, copy.data() + i * X.cols);
    return {{copy.data(), size_of(rows), X.cols}, copy.share()};
  };
  if (!X.is_sparse) return X.floats != nullptr ? take_dense(X.floats) : take_dense(X.doubles);
  const auto copy = std::make_shared<SparseMatrix>(SparseMatrix{{0}, {}, {}, X.cols});
  for (const Index row : rows) {
    const Index first = X.indptr[row];
    const Index last = X.indptr[row + 1];
    copy->indices.insert(copy->indices.end(), X.indices + first, X.indices + last);
    copy->values.insert(copy->values.end(), X.doubles + first, X.doubles + last);
    copy->indptr.push_back(size_of(copy->values));
  }
  return {*copy, copy};
}

SharedRows copy_cells(SampleView X) { return take_cells(X, first_indices(X.rows)); }

void append_nonzeros(SparseMatrix& matrix, Cells cells) {
  for (Index i = 0; i < cells.count; ++i) {
    if (cells.values[i] == 0) continue;
    matrix.indices.push_back(static_cast<Node>(cells.column(i)));
    matrix.values.push_back(cells.values[i]);
  }
  matrix.indptr.push_back(size_of(matrix.values));
}

}  // namespace detail
}  // namespace uncrease

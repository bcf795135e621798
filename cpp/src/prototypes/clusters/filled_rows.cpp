#include "prototypes/clusters/filled_rows.hpp"

#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

template <class Stored>
SharedRows shared(Stored stored) {
  const auto owner = std::make_shared<const Stored>(std::move(stored));
  return {*owner, owner};
}

}  // namespace

NeighborGraph filled_rows(const Rows& rows, MatrixView prototypes, const Indices& winners) {
  if (!rows.has_missing()) {
    SampleView plain = rows.source;
    plain.is_weighted = false;
    return {{plain, nullptr}, rows.boundary.space};
  }
  const auto fill = [&](double& value, Index row, Index column) {
    if (std::isnan(value)) value = prototypes(winners[row], column);
  };
  const Space space{rows.boundary.space.kind};
  if (!rows.source.is_sparse) {
    Matrix dense = rows.take(first_indices(rows.size()));
    for (Index r = 0; r < dense.rows; ++r) {
      for (Index c = 0; c < dense.cols; ++c) fill(dense(r, c), r, c);
    }
    return {shared(std::move(dense)), space};
  }
  SparseMatrix sparse{{0}, {}, {}, rows.source.cols};
  Vector scratch;
  for (Index r = 0; r < rows.size(); ++r) {
    append_nonzeros(sparse, rows.cells(r, scratch));
    for (Index at = sparse.indptr[r]; at < sparse.indptr[r + 1]; ++at)
      fill(sparse.values[at], r, sparse.indices[at]);
  }
  return {shared(std::move(sparse)), space};
}

}  // namespace uncrease::detail

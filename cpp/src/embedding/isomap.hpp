// The internal entry point of Landmark-Isomap.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// Fits a model for data of intrinsic dimension `dims`, in the options' space. It shares or borrows
/// the graph's rows. `is_start` says that a neighbour embedding will lay the result out.
IsomapModel landmark_isomap(const NeighborGraph& graph, IsomapOptions options, Index dims,
                            bool is_start, Workers& workers);

/// Copies the rows that a model has borrowed from the caller. Distances are not kept.
void keep_rows(IsomapModel& model);

/// Writes the coordinates of these rows into an embedding.
void put_rows(MatrixView placed, const Indices& rows, Matrix& embedding);

}  // namespace uncrease::detail

// Validation and accessors for a fitted Landmark-Isomap.
#pragma once

#include "uncrease/isomap.hpp"

namespace uncrease::detail {

inline SampleView training_rows_of(const IsomapModel& model) {
  return model.sparse_points.cols != 0 ? SampleView(model.sparse_points) : SampleView(model.points);
}

Indices nodes_of_rows(const Indices& originals);

/// Checks a model, which may come from a file or from the caller's own code, and its training rows.
void check_model(const IsomapModel& model, SampleView points, bool needs_graph);

}  // namespace uncrease::detail

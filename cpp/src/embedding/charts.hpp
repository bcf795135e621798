// Converts the axes of an embedding to the coordinates of a chart.
#pragma once

#include <utility>

#include "numeric/workers.hpp"
#include "uncrease/seeds.hpp"

namespace uncrease::detail {

void check_chart(const Chart& chart);
Index axes_needed(const Chart& chart);
/// Counts the extra axes to search, as a large circle's harmonics can outrank a small circle.
Index spare_axes(const Chart& chart);

/// n x width coordinates, zero past chart.dim.
Matrix chart_coordinates(MatrixView axes, const Chart& chart, Index width, Workers& workers);

/// Returns the range, clipped a little beyond the 1st and 99th percentiles to ignore outliers.
std::pair<double, double> inner_range(MatrixView axes, Index column);

}  // namespace uncrease::detail

// The grid's shape and the prototypes that a map starts from.
#pragma once

#include "numeric/scaling.hpp"
#include "numeric/workers.hpp"
#include "uncrease/som.hpp"

namespace uncrease::detail {

/// Checks X and any given prototypes.
ScaledRows map_rows(SampleView X, const MapOptions& options, Workers& workers);

/// The prototypes are in the scaled units of the rows.
MapStart start_map(const ScaledRows& rows, const MapOptions& options, Workers& workers);

}  // namespace uncrease::detail

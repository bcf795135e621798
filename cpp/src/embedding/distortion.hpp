// Distortion: how much farther a row's embedded neighbours are, in the data, than its true ones.
#pragma once

#include "embedding/nodes.hpp"

namespace uncrease::detail {

/// Returns the mean log ratio of the two mean distances, using the leading `axes` axes. The
/// embedding has a row for each of `nodes.originals`. Without points, graph distances are used.
double distortion(const Nodes& nodes, MatrixView embedding, Index axes, Workers& workers);

}  // namespace uncrease::detail

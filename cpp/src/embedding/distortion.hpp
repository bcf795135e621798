// How much farther apart in the data a row's neighbours in an embedding are than its true ones.
#pragma once

#include "embedding/nodes.hpp"

namespace uncrease::detail {

/// The mean log ratio of the two mean distances, in the embedding's leading axes. The embedding
/// has a row for each of `nodes.originals`. Without points, distances are along the graph.
double distortion(const Nodes& nodes, MatrixView embedding, Index axes, Workers& workers);

}  // namespace uncrease::detail

// Each point's nearest others among the cells that it probes, by Euclidean keys.
#pragma once

#include "numeric/workers.hpp"
#include "search/probes.hpp"

namespace uncrease::detail {

Neighbors search_cells(MatrixView points, const Probes& probes, Index k, Workers& workers);

}  // namespace uncrease::detail

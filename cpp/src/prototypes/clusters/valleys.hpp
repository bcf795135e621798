// Clusters as the regions that valleys of low density part.
//
// Prototypes are joined along their links, densest first, unless both sides are sizeable and the
// link is clearly sparser than either. Sparsity is the log of the volume per row around a place.
#pragma once

#include "prototypes/clusters/links.hpp"

namespace uncrease::detail {

std::vector<Node> valley_clusters(MatrixView encoded, const Links& links, const Distinct& sample);

}  // namespace uncrease::detail

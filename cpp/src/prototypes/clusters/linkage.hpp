// A given number of clusters, by joining linked groups of prototypes, cheapest first.
//
// The cost is Ward's, the squared error that a join adds, which keeps outliers from taking clusters
// of their own. It is eased where many rows lie on the border, so that a cluster may be long or
// bent. No valley is crossed while another join is left.
#pragma once

#include "prototypes/clusters/links.hpp"

namespace uncrease::detail {

std::vector<Node> join_to(Index wanted, MatrixView encoded, const Links& links,
                          const std::vector<Node>& valleys, const Rows& rows);

}  // namespace uncrease::detail

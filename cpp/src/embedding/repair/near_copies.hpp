// Finds near duplicates: rows equal up to jitter, which would fill each other's neighbour lists.
#pragma once

#include "embedding/nodes.hpp"

namespace uncrease::detail::repair {

/// Returns each node's first group member, if at least a third of the nodes are in tight groups.
///
/// Groups are the components of short edges, at a length where doubling it stops merging them (the
/// largest such scale). There must be enough groups to span d axes, and at least three, since a
/// bridge joins two as well as any graph does.
std::optional<Indices> near_copies(const Nodes& nodes, Index d, Workers& workers);

}  // namespace uncrease::detail::repair

// Rows that repeat another but for jitter. They would fill each other's lists of neighbours.
#pragma once

#include "embedding/nodes.hpp"

namespace uncrease::detail::repair {

/// For each node the first of its group, if a third of them or more come in tight groups.
///
/// The groups are the components that short edges form, where longer edges first stop joining them;
/// if that happens at several scales, at the widest. There must be enough to span d axes, and three
/// at least, since a bridge joins two as well as any graph does.
std::optional<Indices> near_copies(const Nodes& nodes, Index d, Workers& workers);

}  // namespace uncrease::detail::repair

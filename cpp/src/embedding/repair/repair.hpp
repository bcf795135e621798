// The graph repair: changes to the graph are proposed, and each is judged by its embedding.
#pragma once

#include "embedding/nodes.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail::repair {

/// Compares two distortions, by the rule that decides every repair. A change that removes something
/// must be clearly lower. One that only joins rows is kept unless it is clearly higher.
bool is_clearly_lower(double distortion, double other);

/// Whether the model has so little residual variance that no shortcut can be in it.
bool is_flat(const IsomapModel& model, Index dims);

/// Compares distortions in `dims` axes, where `before` is the current model's. Spare axes can hide
/// the overlap of a short-circuited fold, so a tie is decided in the axes that the proposal needs.
bool is_clearly_better(const Nodes& nodes, const IsomapModel& proposed, const IsomapModel& current,
                       double before, Index dims, Workers& workers);

/// Embeds the nodes' graph, which it moves from, and each proposed change. Returns the best.
IsomapModel embed_repaired(Nodes& nodes, const IsomapOptions& options, Index dims,
                           Workers& workers);

}  // namespace uncrease::detail::repair

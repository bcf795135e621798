// The graph repair: changes to the graph are proposed, and each is judged by its embedding.
#pragma once

#include "embedding/nodes.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail::repair {

/// The one rule, for two distortions. A change that takes something away must give the clearly
/// lower one. A change that only joins rows is kept unless the graph without it does.
bool is_clearly_lower(double distortion, double other);

/// Whether the model has so little residual variance that no shortcut can be in it.
bool is_flat(const IsomapModel& model, Index dims);

/// Compares the distortions in `dims` axes, of which `before` is the current model's. Spare axes
/// give a glued fold room to hide its overlap, so a tie is decided in the axes that the proposal
/// needs.
bool is_clearly_better(const Nodes& nodes, const IsomapModel& proposed, const IsomapModel& current,
                       double before, Index dims, Workers& workers);

/// Embeds the nodes' graph, which it takes over, and then each change that is proposed for it.
IsomapModel embed_repaired(Nodes& nodes, const IsomapOptions& options, Index dims,
                           Workers& workers);

}  // namespace uncrease::detail::repair

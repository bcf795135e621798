// How a model gets its rows and lists from a neighbour graph.
#pragma once

#include "graph/lists.hpp"

namespace uncrease::detail {

/// A graph that borrows these rows, and has not been searched.
NeighborGraph unsearched(SampleView X, const Space& space);

/// The space of a model with these settings. One that it leaves at its default is the graph's.
Space space_for(const NeighborGraph& graph, const Space& space, NeighborSearch neighbors);

/// Returns the graph's lists if they hold k neighbours, and otherwise searches its rows.
Lists lists_of(const NeighborGraph& graph, const Space& space, Index k, NeighborSearch neighbors,
               Workers& workers);

/// The graph with at least k neighbours of each row. It borrows the same rows.
NeighborGraph with_lists(const NeighborGraph& source, const Space& space, Index k,
                         NeighborSearch neighbors, Workers& workers);

}  // namespace uncrease::detail

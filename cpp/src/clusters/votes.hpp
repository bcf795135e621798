// Lets each member join the cluster that holds most of its edges' weight.
//
// That straightens the ragged borders that greedy joins leave, and places the members that have no
// cluster, which are labelled -1. All members vote at once, so their order does not matter.
#pragma once

#include "clusters/weighted_graph.hpp"

namespace uncrease::detail {

/// Labels the members that have no label, as far as edges and bridges in their group reach. No
/// groups are the same as one.
Indices filled(const WeightedGraph& graph, Indices labels, const Indices& groups, Workers& workers);

/// Lets all members vote. A cluster that would get too small, or be halved, keeps its members.
Indices smoothed(const WeightedGraph& graph, Indices labels, double smallest, Workers& workers);

}  // namespace uncrease::detail

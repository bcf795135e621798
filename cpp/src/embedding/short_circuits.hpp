// Cutting the edges that join one layer of a fold to the next.
//
// The backbone leaves out short circuits, but also the edges across each chance hole in the sheet.
// An edge across a hole is not very weak, or saves only a short way round. So edges come back by
// their cost, the product of the two, for as long as that keeps the graph flat.
#pragma once

#include "embedding/probes.hpp"
#include "graph/density.hpp"

namespace uncrease::detail {

/// Residual variances. One short circuit takes a sheet past kFlat. Noise and holes leave it below
/// kSheet.
inline constexpr double kFlat = 0.001;
inline constexpr double kSheet = 0.03;

/// The edges to cut, between nodes: none unless that leaves a sheet, clearly flatter than the
/// whole. `probed` is of the whole graph at first, and then of what is left.
std::vector<Edge> find_short_circuits(const CompactGraph& graph, const Density& density,
                                      const Indices& probes, Probed& probed, Index k, Index d,
                                      Workers& workers);

}  // namespace uncrease::detail

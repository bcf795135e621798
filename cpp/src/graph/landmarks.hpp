// Farthest-point landmarks.
#pragma once

#include "graph/compact_graph.hpp"
#include "search/index.hpp"

namespace uncrease::detail {

/// Takes the first candidate, and then always the one farthest from those chosen. It stops early
/// when only copies are left. `stage` names the progress.
Indices choose_landmarks(const SearchIndex& points, const Indices& candidates, Index count,
                         const char* stage, Workers& workers);

/// The same, but measured along the graph if there are no points.
Indices choose_landmarks(const SearchIndex* points, const CompactGraph& graph,
                         const Indices& candidates, Index count, const char* stage,
                         Workers& workers);

}  // namespace uncrease::detail

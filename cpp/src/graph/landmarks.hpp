// Farthest-point landmarks.
#pragma once

#include "graph/compact_graph.hpp"
#include "search/index.hpp"

namespace uncrease::detail {

/// The first candidate, then always the farthest from those chosen, until only copies are left.
/// `stage` names the progress.
Indices choose_landmarks(const SearchIndex& points, const Indices& candidates, Index count,
                         const char* stage, Workers& workers);

/// The same, measured between the points if there are any, and else along the graph.
Indices choose_landmarks(const SearchIndex* points, const CompactGraph& graph,
                         const Indices& candidates, Index count, const char* stage,
                         Workers& workers);

}  // namespace uncrease::detail

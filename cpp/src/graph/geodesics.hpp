// Shortest paths from many landmarks, a group at a time.
#pragma once

#include <functional>

#include "graph/lane_paths.hpp"

namespace uncrease::detail {

/// A permutation of the landmarks in which each run of kPanel lies close together, and the middle
/// one of each run first. Landmarks are placed by their distances from the first few, and halved
/// along the widest of those coordinates.
Indices group_landmarks(const CompactGraph& graph, const Indices& landmarks, Workers& workers);

/// Solves the sources a run at a time, and passes on each run with the position of its first source
/// and its size. If `in_order` is not needed, several threads may pass theirs at once. `stage`
/// names the progress.
using GroupConsumer = std::function<void(Index first, Index count, const GroupPaths& paths)>;
void for_each_group(const CompactGraph& graph, const Indices& sources, bool in_order,
                    const char* stage, Workers& workers, const GroupConsumer& consume);

}  // namespace uncrease::detail

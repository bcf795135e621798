// Shortest paths from many landmarks, a group at a time.
#pragma once

#include <functional>

#include "graph/compact_graph.hpp"

namespace uncrease::detail {

/// A permutation of the landmarks in which each run of kPanel is close together and starts
/// with its most central one. Landmarks are placed by their distances from the first few, and
/// halved along the widest of those coordinates.
Indices group_landmarks(const CompactGraph& graph, const Indices& landmarks, Workers& workers);

/// A row for each row of the graph, and a column for each source.
SharedMatrix all_geodesics(const CompactGraph& graph, const Indices& sources, Workers& workers);

/// The distances from a run of sources, stored side by side for each node.
struct GroupPaths {
  const double* distances;
  Index stride;
  const Node* place_of_row;

  /// Those to a row of the original graph.
  [[nodiscard]] const double* to_row(Index row) const {
    return distances + stride * place_of_row[row];
  }
};

using GroupConsumer = std::function<void(Index first, Index count, const GroupPaths& paths)>;

/// Solves the sources a run at a time, and passes on each run with the position of
/// its first source and its size. If `in_order` is not needed, several threads may pass theirs at
/// once. `stage` names the progress.
void for_each_group(const CompactGraph& graph, const Indices& sources, bool in_order,
                    const char* stage, Workers& workers, const GroupConsumer& consume);

}  // namespace uncrease::detail

// The stages of Isomap that work on the neighbour graph.
#pragma once

#include <cstdint>
#include <vector>

#include "uncrease/execution.hpp"
#include "uncrease/matrix.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease {

/// An undirected graph in compressed sparse rows. Both ends list each edge, in ascending order.
struct Graph {
  Indices indptr;
  std::vector<std::int32_t> indices;
  Vector weights;
  Index n_bridges = 0;  ///< edges that were added to connect the graph
};

/// The outliers, hubs and rows with few values that a model has kept out of its graph.
struct LeftOut {
  Indices rows;
  Vector lengths;  ///< to the nearest node
};

/// Builds the k-nearest-neighbour graph, and joins its components by their shortest edges.
Graph knn_graph(SampleView X, Index k, const Space& space = {}, const Execution& execution = {});

/// Turns neighbour lists, in any order and one way or both, into an undirected graph. There is an
/// edge wherever either end lists the other, with the lesser of their distances.
Graph undirected_graph(const Graph& lists);

/// Farthest-point sampling, starting from row 0. Stops early when only duplicates are left.
Indices farthest_point_landmarks(SampleView X, Index count, const Space& space = {},
                                 const Execution& execution = {});

/// Returns shortest-path lengths, one row per landmark, with infinity where there is no path.
Matrix landmark_geodesics(const Graph& graph, const Indices& landmarks,
                          const Execution& execution = {});

}  // namespace uncrease

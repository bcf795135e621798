// The shape of the data: its dimension, its loops, its name, and coordinates on it.
#pragma once

#include <cstdint>
#include <optional>

#include "uncrease/clusters.hpp"
#include "uncrease/neighbor_graph.hpp"
#include "uncrease/seeds.hpp"

namespace uncrease {

struct ShapeOptions {
  std::optional<Index> root;  ///< the row that positions are measured from
  Space space;
  NeighborSearch neighbors = NeighborSearch::automatic;
  std::optional<ClusterTree> tree;  ///< of a default clustering of the same rows, to save its time
};

/// What the name of a shape rests on.
struct ShapeEvidence {
  Vector ball_sizes;  ///< the rows in the geodesic balls of each scale
  Matrix variances;   ///< for each ball size, the principal variances as shares of the first
  Vector gaps;        ///< for each dimension from 1, how sharply those variances drop after it
  /// The birth and death of each loop, in units of a typical link, with the clearest first.
  Matrix bars;
  double loop_threshold = 0;  ///< the ratio of death to birth above which a loop counts
  Index n_clusters = 0;       ///< if the name rests on clusters, and otherwise 0
  Matrix view;                ///< the rows on their first two axes
  Matrix centres;             ///< of the patches that the rows were divided into, on the same axes
  IndexMatrix links;          ///< the pairs of patches that are neighbours
};

struct Shape {
  enum class Name : std::uint8_t {
    none,
    clusters,
    curve,
    tree,
    ring,
    loops,
    sheet,
    tube,
    sphere,
    torus,
    solid,
  };

  Name name = Name::none;
  Index dimension = 0;         ///< 0 if no low dimension stands out
  double local_dimension = 0;  ///< the nearest-neighbour estimate, which noise inflates
  Matrix angles;               ///< a column for each loop, with each row's phase in [0, 1)
  /// Each row's distance from the root or from an end, from 0 to 1. This and the branches are empty
  /// without a root, a curve or a tree.
  Vector position;
  Indices branches;  ///< numbered outwards from the root
  ShapeEvidence evidence;
};

/// Finds the shape of the rows.
Shape find_shape(SampleView X, const ShapeOptions& options = {}, const Execution& execution = {});
/// The same for the rows of a neighbour graph.
Shape find_shape(const NeighborGraph& X, const ShapeOptions& options = {},
                 const Execution& execution = {});

/// Returns the chart that suits the shape. It is a plane unless the shape calls for another.
Chart chart_of(const Shape& shape);

}  // namespace uncrease

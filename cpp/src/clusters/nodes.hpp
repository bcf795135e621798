// Chooses the rows that are nodes of the graph, and counts how many rows each stands for.
#pragma once

#include "graph/lists.hpp"

namespace uncrease::detail {

/// Borrows the rows of the neighbour graph.
struct ClusterNodes {
  ClusterNodes(const NeighborGraph& graph, const Space& space, const Vector& weights,
               NeighborSearch neighbors, Workers& workers);

  Indices originals;                          ///< for each row, the row that stands for it
  std::optional<Matrix> spread;               ///< the rows, if some columns were rounded
  std::shared_ptr<const SearchIndex> points;  ///< none for a supplied graph
  Neighbors nearest{0, 0};                    ///< with distances; a short list ends in its own node
  Vector masses;    ///< the weight of each node with its duplicates, in units of a typical node's
  double unit = 1;  ///< that typical weight
  Index k = 0;      ///< the length of a full list
  Index smallest = 0;  ///< a group of less mass is no cluster
  std::optional<double> recall;

 private:
  void weigh(const Vector& weights);
  void take_supplied(const Graph& lists, const Vector& weights);
};

}  // namespace uncrease::detail

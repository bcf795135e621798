// The one neighbour search: each distinct row's nearest others, exact or approximate.
#pragma once

#include "search/index.hpp"
#include "uncrease/neighbor_graph.hpp"

namespace uncrease::detail {

/// The neighbour lists of the nodes, which are the rows that are their own originals.
struct Lists {
  Indices originals;  ///< for each row, the row that stands for it, or -1 if none does
  std::shared_ptr<const SearchIndex> points;  ///< of the nodes
  Neighbors nearest;
  std::optional<double> recall;  ///< as measured, if the search was approximate

  [[nodiscard]] Neighbors first(Index k) const;
};

/// How to search a subset of the rows whose own search had this recall.
inline NeighborSearch search_mode(std::optional<double> recall) {
  return recall ? NeighborSearch::automatic : NeighborSearch::exact;
}

/// Finds at least k neighbours of each node, or all other nodes if there are fewer.
Lists search_lists(SampleView X, const Space& space, Indices originals,
                   std::shared_ptr<const SearchIndex> points, Index k, NeighborSearch neighbors,
                   Workers& workers);

/// Strikes all but these nodes from the lists, and cuts each list to the length of the shortest. If
/// that would leave approximate lists with fewer than k entries, the shortest are searched anew.
Lists among(SampleView X, const Lists& lists, const Indices& kept, Index k, Workers& workers);

/// The k nearest others of every row, as if the duplicates had been searched too.
Neighbors with_copies(const Lists& lists, Index k, Workers& workers);

}  // namespace uncrease::detail

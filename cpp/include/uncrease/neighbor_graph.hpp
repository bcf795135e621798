// The rows and their neighbour lists, found once for all the models that need them.
#pragma once

#include <optional>

#include "uncrease/graph.hpp"

namespace uncrease {

/// How neighbours are found. The approximate search measures its own recall. `automatic` uses it on
/// data with many rows and columns; `approximate` asks for it on any.
enum class NeighborSearch : std::uint8_t { automatic, exact, approximate };

/// The default of a neighbour graph, and enough for every model's default. An approximate search
/// finds at least this many, so that its result does not depend on which model asks.
inline constexpr Index kUsualNeighbors = 25;

/// Rows with the neighbours of each distinct one, or else supplied lists without rows. isomap_fit
/// and neighbor_fit take one in place of the rows, and their models share its rows.
struct NeighborGraph {
  SharedRows points;
  Space space;
  Indices originals;  ///< for each row, the first that equals it; empty before the search
  /// For each distinct row its nearest others, numbered among the distinct rows.
  Table<std::int32_t> indices;
  Matrix rdists;                 ///< their reduced distances; neighbor_lists gives the true ones
  std::optional<double> recall;  ///< as measured, if the search was approximate
  Graph supplied;

  [[nodiscard]] bool is_supplied() const { return !supplied.indptr.empty(); }
  /// The number of rows.
  [[nodiscard]] Index size() const {
    return is_supplied() ? static_cast<Index>(supplied.indptr.size()) - 1 : points.view.rows;
  }
};

/// Copies the rows of X, and finds the k nearest others of each, or all if there are fewer.
NeighborGraph neighbor_graph(SampleView X, Index k = kUsualNeighbors, const Space& space = {},
                             NeighborSearch neighbors = NeighborSearch::automatic,
                             const Execution& execution = {});

/// Checks neighbour lists that were found elsewhere, in the form that undirected_graph takes, and
/// makes them a graph without rows. A model's n_neighbors truncates each list.
NeighborGraph supplied_graph(Graph lists);

/// Returns the k nearest other rows of every row. A row's duplicates are among them.
Nearest neighbor_lists(const NeighborGraph& graph, Index k, const Execution& execution = {});

}  // namespace uncrease

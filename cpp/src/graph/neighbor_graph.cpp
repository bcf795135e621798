#include "graph/neighbor_graph.hpp"

#include "graph/connected.hpp"
#include "graph/copies.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "search/nearest.hpp"

namespace uncrease {
namespace detail {
namespace {

bool have_one_metric(const Space& a, const Space& b) {
  return a.kind == b.kind && a.n == b.n && a.k == b.k;
}

// Checks lists that may come from a file or from the caller's own code.
void check_stored_lists(const NeighborGraph& graph) {
  const auto& indices = graph.indices;
  const Matrix& rdists = graph.rdists;
  bool fits = size_of(graph.originals) == graph.size() && are_originals(graph.originals) &&
              indices.rows == rdists.rows && indices.cols == rdists.cols &&
              size_of(distinct_rows(graph.originals)) == indices.rows &&
              indices.rows > indices.cols;
  std::vector<Node> lister(graph.originals.size(), kNoNode);  // the last row that listed each
  for (Node row = 0; fits && row < indices.rows; ++row) {
    lister[row] = row;
    for (Index rank = 0; fits && rank < indices.cols; ++rank) {
      const Node other = indices(row, rank);
      fits = other >= 0 && other < indices.rows && std::exchange(lister[other], row) != row &&
             rdists(row, rank) >= 0 && rdists(row, rank) < kInf;
    }
  }
  if (!fits) refuse("the parts of the neighbour graph do not fit together");
}

}  // namespace

NeighborGraph unsearched(SampleView X, const Space& space) {
  check_not_empty("X", X);
  refuse_weights("X", X);
  return {{X, nullptr}, space};
}

Space space_for(const NeighborGraph& graph, const Space& space, NeighborSearch neighbors) {
  Space own = graph.space;
  if (!have_one_metric(space, {}) && !have_one_metric(space, own)) {
    refuse("the model's metric (", space.kind.name, ") is not that of the neighbour graph (",
           own.kind.name, "); leave it at its default");
  }
  if (space.divisors && space.divisors != own.divisors)
    refuse("the model's scale is not that of the neighbour graph; set it on the graph alone");
  if (neighbors == NeighborSearch::exact && graph.recall)
    refuse("neighbors='exact', but the neighbour graph was searched approximately");
  own.ignore_missing = own.ignore_missing || space.ignore_missing;
  return own;
}

Lists lists_of(const NeighborGraph& graph, const Space& space, Index k, NeighborSearch neighbors,
               Workers& workers) {
  std::shared_ptr<const SearchIndex> points = make_index("X", graph.points, space, workers);
  const bool is_searched = !graph.originals.empty();
  if (is_searched) check_stored_lists(graph);
  Indices originals = is_searched ? graph.originals : exact_copies(graph.points, workers);
  points = subset_of(std::move(points), distinct_rows(originals));
  if (!is_searched || graph.indices.cols < std::min(k, points->size() - 1))
    return search_lists(graph.points, space, std::move(originals), points, k, neighbors, workers);
  const Neighbors nearest(graph.indices.rows, graph.indices.cols);
  std::copy(graph.indices.values.begin(), graph.indices.values.end(), nearest.indices.data());
  std::copy(graph.rdists.values.begin(), graph.rdists.values.end(), nearest.rdists.data());
  return {std::move(originals), points, nearest, graph.recall};
}

NeighborGraph with_lists(const NeighborGraph& source, const Space& space, Index k,
                         NeighborSearch neighbors, Workers& workers) {
  Lists lists = lists_of(source, space, k, neighbors, workers);
  lists.points.reset();  // to make room for the copy of the lists
  const Neighbors& nearest = lists.nearest;
  NeighborGraph graph{source.points, space, std::move(lists.originals)};
  graph.indices = {nearest.rows, nearest.k};
  graph.rdists = {nearest.rows, nearest.k};
  std::copy_n(nearest.indices.data(), nearest.rows * nearest.k, graph.indices.values.begin());
  std::copy_n(nearest.rdists.data(), nearest.rows * nearest.k, graph.rdists.values.begin());
  graph.recall = lists.recall;
  return graph;
}

}  // namespace detail

using namespace detail;

NeighborGraph neighbor_graph(SampleView X, Index k, const Space& space, NeighborSearch neighbors,
                             const Execution& execution) {
  check_range("n_neighbors", k, 1);
  Workers workers(execution);
  NeighborGraph graph = with_lists(unsearched(X, space), space, k, neighbors, workers);
  graph.points = copy_cells(X);
  return graph;
}

NeighborGraph supplied_graph(Graph lists) {
  check_supplied("graph", lists);
  NeighborGraph graph{{}, {Space::Kind::precomputed}};
  graph.supplied = std::move(lists);
  return graph;
}

Nearest neighbor_lists(const NeighborGraph& graph, Index k, const Execution& execution) {
  check_range("n_neighbors", k, 0, graph.size() - 1);
  if (graph.is_supplied()) return as_nearest(nearest_others_in_lists("graph", graph.supplied, k));
  Workers workers(execution);
  const Lists lists = lists_of(graph, graph.space, k, search_mode(graph.recall), workers);
  Nearest nearest = as_nearest(with_copies(lists, k, workers));
  for (Index row = 0; row < graph.size() && k > 0; ++row)
    check_related(nearest.distances(row, k - 1), row);
  for (double& rdist : nearest.distances.values) rdist = lists.points->length(rdist);
  unscale(nearest.distances.values, lists.points->scale());
  return nearest;
}

}  // namespace uncrease

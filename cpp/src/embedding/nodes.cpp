#include "embedding/nodes.hpp"

#include "graph/components.hpp"
#include "graph/connected.hpp"
#include "graph/left_out.hpp"
#include "graph/neighbor_graph.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

// Takes every row as a node, since there are no coordinates to find other neighbours with.
Nodes supplied_nodes(const Graph& lists, std::optional<Index> k, bool may_tie, Workers& workers) {
  auto [graph, median_degree] = union_of_lists("graph", lists, k);
  if (may_tie) graph = tied_together(std::move(graph), workers);
  check_connected("graph", graph, workers);
  const Index n = rows_of(graph);
  const double scale = safe_scale(largest_magnitude(graph.weights.data(), size_of(graph.weights)));
  for (double& weight : graph.weights) weight *= scale;
  const Index count = std::min(std::max<Index>(median_degree, 1), n - 1);
  return {first_indices(n), nullptr, {graph, workers}, std::move(graph), count, scale};
}

}  // namespace

Index neighbor_count(const IsomapOptions& options, Index n, Index dims) {
  return std::min(options.n_neighbors.value_or(std::max<Index>({2 * dims + 1, ceil_log2(n), 2})),
                  n - 1);
}

Nodes linked(Lists lists, Index k, bool close_rings, LeftOut left_out, Workers& workers) {
  lists.nearest = lists.first(k);
  Graph graph = connected(*lists.points, lists.nearest, !lists.recall, close_rings, workers);
  lists.nearest = {0, 0};  // to make room for the compact graph
  return {std::move(lists.originals), lists.points, {graph, workers},   std::move(graph), k,
          lists.points->scale(),      lists.recall, std::move(left_out)};
}

Nodes nodes_of(const NeighborGraph& graph, const IsomapOptions& options, Index dims, bool may_tie,
               Workers& workers) {
  if (graph.is_supplied())
    return supplied_nodes(graph.supplied, options.n_neighbors, may_tie, workers);
  Index k = neighbor_count(options, graph.size(), dims);
  Lists lists = lists_of(graph, options.space, k, options.neighbors, workers);
  LeftOut left_out;
  if (options.repair) {
    k = neighbor_count(options, lists.points->size(), dims);
    left_out = leave_out(graph.points, options.space, lists, k, workers);
  } else if (lists.points->size() < graph.size()) {
    lists = {first_indices(graph.size()), make_index("X", graph.points, options.space, workers),
             with_copies(lists, k, workers), lists.recall};
  }
  return linked(std::move(lists), k, options.repair && dims > 1, std::move(left_out), workers);
}

}  // namespace uncrease::detail

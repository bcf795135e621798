#include "embedding/layout/sliced_graph.hpp"

#include "graph/edges.hpp"

namespace uncrease::detail {
namespace {

// Nodes are sorted by degree within runs of this many, whose positions fit the first-level cache.
constexpr Index kRun = 1024;

}  // namespace

SlicedGraph::SlicedGraph(const Graph& graph, Workers& workers)
    : row_of_node(rows_in_patches(graph, workers)), starts{0} {
  const Index n = rows_of(graph);
  const auto degree_of = [&](Node row) { return graph.indptr[row + 1] - graph.indptr[row]; };
  std::vector<Node> node_of_row(n);
  workers.for_ranges(n, kRun, [&](Index first, Index last, Index) {
    std::sort(row_of_node.begin() + first, row_of_node.begin() + last,
              [&](Node a, Node b) { return degree_of(a) > degree_of(b); });
    for (Index node = first; node < last; ++node)
      node_of_row[row_of_node[node]] = static_cast<Node>(node);
  });
  for (Index node = 0; node < n; node += kSlice)
    starts.push_back(starts.back() + kSlice * degree_of(row_of_node[node]));
  resize_large(targets, starts.back(), &workers);
  resize_large(weights, starts.back(), &workers);
  workers.for_ranges(n, kRun, [&](Index first, Index last, Index) {
    for (Index node = first; node < last; ++node) {
      const Node row = row_of_node[node];
      Index at = starts[node / kSlice] + node % kSlice;
      for (Index from = graph.indptr[row]; from < graph.indptr[row + 1]; ++from, at += kSlice) {
        targets[at] = node_of_row[graph.indices[from]];
        weights[at] = graph.weights[from];
      }
    }
  });
}

}  // namespace uncrease::detail

#include "graph/edges.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace uncrease::detail {

std::vector<Edge> edges_of(const Graph& graph) {
  std::vector<Edge> edges;
  edges.reserve(graph.indices.size() / 2 + 1);
  for (Node row = 0; row < rows_of(graph); ++row) {
    for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
      if (row < graph.indices[at]) edges.push_back({row, graph.indices[at], graph.weights[at]});
    }
  }
  return edges;
}

Graph graph_of(Index size, const std::vector<Edge>& edges, Index n_bridges) {
  Indices starts(size + 1);
  for (const Edge& edge : edges) {
    ++starts[edge.first + 1];
    ++starts[edge.second + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::pair<Node, double>> entries(starts[size]);
  Indices next = starts;
  for (const Edge& edge : edges) {
    entries[next[edge.first]++] = {edge.second, edge.length};
    entries[next[edge.second]++] = {edge.first, edge.length};
  }
  Graph graph{{0}, {}, {}, n_bridges};
  graph.indices.reserve(entries.size());
  graph.weights.reserve(entries.size());
  for (Index row = 0; row < size; ++row) {
    std::sort(entries.begin() + starts[row], entries.begin() + starts[row + 1]);
    for (Index at = starts[row]; at < starts[row + 1]; ++at) {
      if (at > starts[row] && entries[at].first == entries[at - 1].first) continue;
      graph.indices.push_back(entries[at].first);
      graph.weights.push_back(entries[at].second);
    }
    graph.indptr.push_back(size_of(graph.indices));
  }
  return graph;
}

void check_layout(const char* name, const Graph& graph, Index least_rows) {
  const Index n = rows_of(graph);
  const Index entries = size_of(graph.indices);
  if (n < least_rows || n > kMaxCount || graph.indptr[0] != 0 || graph.indptr[n] != entries ||
      size_of(graph.weights) != entries ||
      !std::is_sorted(graph.indptr.begin(), graph.indptr.end())) {
    refuse(name, ".indptr must rise from 0 to the length of ", name, ".indices and ", name,
           ".weights");
  }
}

void check_graph(const Graph& graph) {
  check_layout("graph", graph);
  const Index n = rows_of(graph);
  // Below 2^990 no path's length overflows.
  const auto usable = [](double weight) { return weight >= 0 && weight < 0x1p990; };
  if (!std::all_of(graph.weights.begin(), graph.weights.end(), usable)) {
    refuse("graph.weights must be at least 0 and below 1e298");
  }
  // Rows are visited in order, so each row's list must be met in order too.
  Indices next(graph.indptr.begin(), graph.indptr.end() - 1);
  for (Index row = 0; row < n; ++row) {
    for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
      const Index other = graph.indices[at];
      const bool ascending = at == graph.indptr[row] || graph.indices[at - 1] < other;
      const Index back = ascending && other >= 0 && other < n ? next[other]++ : -1;
      if (back < 0 || back >= graph.indptr[other + 1] || graph.indices[back] != row ||
          graph.weights[back] != graph.weights[at]) {
        refuse("graph must list each edge at both ends, with one weight, in ascending order");
      }
    }
  }
}

}  // namespace uncrease::detail

#include "graph/compact_graph.hpp"

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {
namespace {

constexpr Node kUnnumbered = -1;
constexpr Index kPatch = 1024;  // nodes per patch, and per parallel task

// Numbers the nodes in breadth-first patches, each started from the frontier of the earlier ones.
std::vector<Node> number_in_patches(const Graph& graph, Index n, Node* numbers, Workers& workers) {
  std::fill_n(numbers, n, kUnnumbered);
  std::vector<Node> rows;
  rows.reserve(n);
  const auto claim = [&](Node row) {
    if (numbers[row] != kUnnumbered) return;
    numbers[row] = static_cast<Node>(rows.size());
    rows.push_back(row);
    prefetch(&graph.indptr[row]);
  };
  const auto expand = [&](Index node) {
    if (node + 2 < size_of(rows)) prefetch(graph.indices.data() + graph.indptr[rows[node + 2]]);
    const Node row = rows[node];
    for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) claim(graph.indices[at]);
  };
  std::vector<Index> frontier;
  for (Index next_row = 0, next_frontier = 0; size_of(rows) < n;) {
    if (next_frontier % 256 == 0) workers.poll();
    Index node = size_of(rows);
    const Index limit = node + kPatch;
    if (next_frontier < size_of(frontier)) {
      expand(frontier[next_frontier++]);
    } else {
      claim(static_cast<Node>(next_row++));
    }
    for (; node < size_of(rows) && size_of(rows) < limit; ++node) expand(node);
    for (; node < size_of(rows); ++node) frontier.push_back(node);
  }
  return rows;
}

}  // namespace

std::vector<Node> rows_in_patches(const Graph& graph, Workers& workers) {
  std::vector<Node> numbers(graph.indptr.size() - 1);
  return number_in_patches(graph, size_of(numbers), numbers.data(), workers);
}

CompactGraph::CompactGraph(const Graph& graph, Workers& workers)
    : size(size_of(graph.indptr) - 1),
      node_of_row(size),
      starts(size + 1),
      targets(size_of(graph.indices)),
      weights(size_of(graph.indices)) {
  row_of_node = number_in_patches(graph, size, node_of_row.data(), workers);
  const std::vector<Node>& rows = row_of_node;
  starts[0] = 0;
  for (Index node = 0; node < size; ++node) {
    starts[node + 1] = starts[node] + graph.indptr[rows[node] + 1] - graph.indptr[rows[node]];
  }
  workers.for_ranges(size, kPatch, [&](Index first, Index last, Index) {
    for (Index node = first; node < last; ++node) {
      if (node + 4 < last) {
        prefetch(graph.indices.data() + graph.indptr[rows[node + 4]]);
        prefetch(graph.weights.data() + graph.indptr[rows[node + 4]]);
      }
      Index from = graph.indptr[rows[node]];
      for (Index at = starts[node]; at < starts[node + 1]; ++at, ++from) {
        targets[at] = node_of_row[graph.indices[from]];
        weights[at] = graph.weights[from];
      }
    }
  });
}

}  // namespace uncrease::detail

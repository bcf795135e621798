#include "graph/supplied_graph.hpp"

#include <cmath>

#include "graph/components.hpp"
#include "numeric/arrays.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "search/precomputed_index.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kMaxSizesShown = 5;  // component sizes shown in an error message

template <class Visit>
void for_each_entry(const Graph& lists, const Visit& visit) {
  for (Index row = 0; row < rows_of(lists); ++row) {
    for (Index at = lists.indptr[row]; at < lists.indptr[row + 1]; ++at) {
      visit(row, lists.indices[at], lists.weights[at]);
    }
  }
}

// Validates lists of distances to `columns` points, and returns the largest distance.
double check_lists(const char* name, const Graph& lists, Index columns) {
  check_indices(text(name, ".indices").c_str(), {lists.indices.begin(), lists.indices.end()},
                columns);
  for_each_entry(lists, [&](Index row, Index column, double distance) {
    if (!std::isfinite(distance)) {
      refuse(name, " contains ", std::isnan(distance) ? "NaN" : "infinity", " at row ", row,
             ", column ", column);
    }
  });
  const double largest = largest_magnitude(lists.weights.data(), size_of(lists.weights));
  const double slack = rounding_slack(largest);
  for_each_entry(lists, [&](Index row, Index column, double distance) {
    if (distance < -slack) refuse_negative(name, distance, row, column);
  });
  return largest;
}

void list_others(const Graph& lists, Index row, std::vector<Neighbor>& listed) {
  listed.clear();
  for (Index at = lists.indptr[row]; at < lists.indptr[row + 1]; ++at) {
    if (lists.indices[at] != row)
      listed.push_back({as_rdist(lists.weights[at], 1), lists.indices[at]});
  }
}

}  // namespace

void check_supplied(const char* name, const Graph& lists) {
  check_layout(name, lists);
  const double largest = check_lists(name, lists, rows_of(lists));
  for_each_entry(lists, [&](Index row, Index column, double distance) {
    if (column == row && distance > largest / 2) {
      refuse(name, " holds ", distance, " on its diagonal at row ", row,
             ", but a point's distance to itself is 0; are these similarities or connectivities?");
    }
  });
}

Index usual_length(const Graph& lists) {
  Vector counts;
  for (Index row = 0; row < rows_of(lists); ++row) {
    const auto first = lists.indices.begin() + lists.indptr[row];
    const auto last = lists.indices.begin() + lists.indptr[row + 1];
    counts.push_back(static_cast<double>((last - first) - std::count(first, last, row)));
  }
  return static_cast<Index>(median(counts));
}

Neighbors padded_lists(const Graph& lists, Index k) {
  double longest = 0;
  for (const double length : lists.weights) longest = std::max(longest, length);
  Neighbors found(rows_of(lists), k);
  std::vector<Neighbor> entries;
  for (Node row = 0; row < found.rows; ++row) {
    list_others(lists, row, entries);
    std::sort(entries.begin(), entries.end());
    entries.resize(k, {entries.empty() ? longest : entries.back().rdist, row});
    for (Index rank = 0; rank < k; ++rank) found.set(row, rank, entries[rank]);
  }
  return found;
}

Neighbors nearest_others_in_lists(const char* name, const Graph& lists, Index k) {
  check_supplied(name, lists);
  Neighbors found = padded_lists(lists, k);
  for (Index row = 0; row < found.rows && k > 0; ++row) {
    if (found.at(row, k - 1).index == row)
      refuse("row ", row, " of ", name, " lists fewer than n_neighbors=", k, " other rows");
  }
  return found;
}

Graph tied_together(Graph graph, Workers& workers) {
  Components components(rows_of(graph));
  components.join_within(graph, kInf, workers);
  if (components.count() == 1) return graph;
  const double longest =
      std::min(largest_magnitude(graph.weights.data(), size_of(graph.weights)), 0x1p1000);
  std::vector<Edge> edges = edges_of(graph);
  for (Node row = 1; row < rows_of(graph); ++row) {
    if (components.root(row) == row) edges.push_back({0, row, longest > 0 ? 2 * longest : 1});
  }
  return graph_of(rows_of(graph), edges);
}

std::pair<Graph, Index> union_of_lists(const char* name, const Graph& lists,
                                       std::optional<Index> k) {
  check_supplied(name, lists);
  const Index n = rows_of(lists);
  std::vector<Edge> edges;
  Vector counts(n);
  std::vector<Neighbor> listed;
  for (Node row = 0; row < n; ++row) {
    list_others(lists, row, listed);
    if (k) {
      std::sort(listed.begin(), listed.end());
      listed.resize(std::clamp<Index>(*k, 0, size_of(listed)));
    }
    counts[row] = static_cast<double>(listed.size());
    for (const Neighbor& other : listed) edges.push_back({row, other.index, other.rdist});
  }
  return {graph_of(n, edges), static_cast<Index>(median(std::move(counts)))};
}

void check_connected(const char* name, const Graph& graph, Workers& workers) {
  Components components(rows_of(graph));
  components.join_within(graph, kInf, workers);
  if (components.count() == 1) return;
  Indices sizes(components.count());
  for (const Node label : components.labels()) ++sizes[label];
  std::sort(sizes.rbegin(), sizes.rend());
  std::string listed = text(sizes[0]);
  for (Index i = 1; i < std::min(kMaxSizesShown, size_of(sizes)); ++i)
    listed += text(", ", sizes[i]);
  refuse(name, " is not connected: its ", sizes.size(), " components have ", listed,
         size_of(sizes) > kMaxSizesShown ? ", ..." : "",
         " rows. Build it with more neighbours, embed each component alone, or pass the rows "
         "themselves");
}

Neighbors nearest_in_lists(const char* name, const Graph& lists, const Indices& nodes, double scale,
                           Index k) {
  check_layout(name, lists, 0);
  check_scaled_range(name, check_lists(name, lists, size_of(nodes)), scale);
  Neighbors found(rows_of(lists), k);
  std::vector<Neighbor> listed;
  for (Index row = 0; row < found.rows; ++row) {
    listed.clear();
    for (Index at = lists.indptr[row]; at < lists.indptr[row + 1]; ++at) {
      listed.push_back(
          {as_rdist(lists.weights[at], scale), static_cast<Node>(nodes[lists.indices[at]])});
    }
    if (listed.empty())
      refuse("row ", row, " of ", name, " lists no neighbour among the training rows");
    std::sort(listed.begin(), listed.end());
    for (Index rank = 0; rank < k; ++rank)
      found.set(row, rank, listed[rank < size_of(listed) ? rank : 0]);
  }
  return found;
}

}  // namespace detail

Graph undirected_graph(const Graph& lists) {
  return detail::union_of_lists("graph", lists, {}).first;
}

}  // namespace uncrease

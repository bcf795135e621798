#include "graph/connected.hpp"

#include <numeric>

#include "graph/bridges.hpp"
#include "graph/rings.hpp"
#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"
#include "numeric/checks.hpp"
#include "numeric/rank_kernels.hpp"
#include "numeric/scaling.hpp"

namespace uncrease {
namespace detail {
namespace {

// An entry to add to the adjacency list of `row`, beyond its own k neighbours.
struct Addition {
  Node row;
  Node other;
  double rdist;
};

// Finds the reverse of each edge that only one end lists. Distances are symmetric, so an exact list
// has an edge unless it ranks after the last neighbour. Approximate lists are searched.
std::vector<Addition> missing_reverse_edges(const Neighbors& chosen, bool exact, Workers& workers) {
  Buffer<Neighbor> worst(chosen.rows);
  for (Index row = 0; row < chosen.rows; ++row) worst[row] = chosen.at(row, chosen.k - 1);
  const Index grain = grain_for(4 * chosen.k);
  return workers.collect<Addition>(chosen.rows, grain, [&](Index first, Index last, auto& found) {
    for (Index row = first; row < last; ++row) {
      for (Index at = row * chosen.k; at < (row + 1) * chosen.k; ++at) {
        if (row + 1 < last) {
          const Index next = chosen.indices[at + chosen.k];
          prefetch(&worst[next]);
          if (!exact) {
            prefetch(&chosen.indices[next * chosen.k]);
            prefetch(&chosen.indices[(next + 1) * chosen.k - 1]);
          }
        }
        const Neighbor back{chosen.rdists[at], static_cast<Node>(row)};
        const Node* list = &chosen.indices[chosen.indices[at] * chosen.k];
        if (worst[chosen.indices[at]] < back ||
            (!exact && std::count(list, list + chosen.k, back.index) == 0)) {
          found.push_back({chosen.indices[at], back.index, back.rdist});
        }
      }
    }
  });
}

// Computes the rank of each of some distinct nodes. For a short list, counting the smaller ones is
// faster than a sort, whose branches are unpredictable.
void find_ranks(std::vector<Node>& nodes, std::vector<Node>& ranks, const RankKernels& kernels) {
  const Index count = size_of(nodes);
  ranks.resize(padded(count));
  if (count <= 128) {
    nodes.resize(padded(count));  // the kernel reads whole panels
    kernels.count_smaller(nodes.data(), count, ranks.data());
    nodes.resize(count);
    return;
  }
  std::vector<Node> sorted = nodes;
  std::sort(sorted.begin(), sorted.end());
  for (Index i = 0; i < count; ++i)
    ranks[i] = static_cast<Node>(std::lower_bound(sorted.begin(), sorted.end(), nodes[i]) -
                                 sorted.begin());
}

Graph assemble(const SearchIndex& points, const Neighbors& chosen, bool exact,
               const std::vector<Link>& bridges, Workers& workers) {
  const Index n = chosen.rows;
  for (Index row = 0; row < n; ++row) check_related(chosen.at(row, chosen.k - 1).rdist, row);
  Link first_unrelated;
  for (const Link& bridge : bridges) {
    if (bridge.rdist == kNoSharedColumns) first_unrelated = std::min(first_unrelated, bridge);
  }
  check_related(first_unrelated.rdist, first_unrelated.low);
  auto additions = missing_reverse_edges(chosen, exact, workers);
  for (const Link& bridge : bridges) {
    additions.push_back({bridge.low, bridge.high, bridge.rdist});
    additions.push_back({bridge.high, bridge.low, bridge.rdist});
  }
  Graph graph{Indices(n + 1, chosen.k), {}, {}};
  graph.indptr[0] = 0;
  for (const Addition& addition : additions) ++graph.indptr[addition.row + 1];
  std::partial_sum(graph.indptr.begin(), graph.indptr.end(), graph.indptr.begin());
  resize_large(graph.indices, graph.indptr[n], &workers);
  resize_large(graph.weights, graph.indptr[n], &workers);

  Indices ends(graph.indptr.begin() + 1, graph.indptr.end());
  for (const Addition& addition : additions) {
    const Index at = --ends[addition.row];
    graph.indices[at] = addition.other;
    graph.weights[at] = addition.rdist;
  }
  const auto& kernels = workers.kernels<RankKernels>();
  workers.for_ranges(n, grain_for(32 * chosen.k), [&](Index first, Index last, Index) {
    std::vector<Node> others;
    std::vector<Node> ranks;
    Vector rdists;
    for (Index row = first; row < last; ++row) {
      const Index added = ends[row];
      const Index end = graph.indptr[row + 1];
      others.assign(&chosen.indices[row * chosen.k], &chosen.indices[row * chosen.k] + chosen.k);
      others.insert(others.end(), graph.indices.begin() + added, graph.indices.begin() + end);
      rdists.assign(&chosen.rdists[row * chosen.k], &chosen.rdists[row * chosen.k] + chosen.k);
      rdists.insert(rdists.end(), graph.weights.begin() + added, graph.weights.begin() + end);
      find_ranks(others, ranks, kernels);
      for (Index i = 0; i < size_of(others); ++i) {
        graph.indices[graph.indptr[row] + ranks[i]] = others[i];
        graph.weights[graph.indptr[row] + ranks[i]] = points.length(rdists[i]);
      }
    }
  });
  return graph;
}

}  // namespace

void check_neighbor_count(const char* name, Index k, Index rows) {
  check_range(name, k, 1);
  if (k >= rows) {
    refuse(name, "=", k, " is too many for ", rows, " rows (n_samples=", rows, "): the limit is ",
           rows - 1);
  }
}

void check_related(double rdist, Index row) {
  if (rdist != kNoSharedColumns) return;
  refuse("row ", row, " of X shares an observed column with too few other rows to find its",
         " neighbours; drop the rows or the columns that are mostly missing");
}

Graph connected(const SearchIndex& points, const Neighbors& chosen, bool exact, bool close_rings,
                Workers& workers) {
  if (chosen.k == 0) return {Indices(points.size() + 1), {}, {}, 0};
  workers.stage("bridges");
  const std::vector<Link> tree = find_bridges(points, chosen, exact, workers);
  std::vector<Link> bridges;
  if (close_rings) bridges = ring_bridges(points, chosen, tree, workers);
  bridges.insert(bridges.end(), tree.begin(), tree.end());
  Graph graph = assemble(points, chosen, exact, bridges, workers);
  graph.n_bridges = size_of(tree);
  return graph;
}

}  // namespace detail

Graph knn_graph(SampleView X, Index k, const Space& space, const Execution& execution) {
  detail::Workers workers(execution);
  const auto points = detail::make_index("X", X, space, workers);
  detail::check_neighbor_count("k", k, X.rows);
  workers.stage("neighbours");
  Graph graph =
      detail::connected(*points, points->nearest_others(k, workers), true, false, workers);
  detail::unscale(graph.weights, points->scale());
  return graph;
}

}  // namespace uncrease

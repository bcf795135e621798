#include "graph/lane_paths.hpp"

#include <cstring>
#include <map>
#include <numeric>

#include "graph/relax_kernels.hpp"
#include "graph/wavefront.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kStretch = 16384;   // ranks between two chances to cancel
constexpr Index kVisitBudget = 64;  // per node; one Dijkstra run per source costs about as much

}  // namespace

LanePaths::LanePaths(const CompactGraph& graph)
    : graph_(graph), node_at_(graph.size), rank_of_(graph.size), distances_(graph.size * kPanel) {}

GroupPaths LanePaths::solve(const std::vector<Node>& sources, Workers& workers) {
  rank_nodes(sources[0], workers);
  const GroupPaths paths{distances_.data(), kPanel, graph_.node_of_row.data(), rank_of_.data()};
  if (relax(sources, workers)) return paths;
  for (Index lane = 0; lane < size_of(sources); ++lane) {
    const Vector distances = distances_from(graph_, sources[lane], workers);
    for (Index node = 0; node < graph_.size; ++node) {
      distances_[rank_of_[node] * kPanel + lane] = distances[node];
    }
  }
  return paths;
}

// A radix sort by the leading bits of the distances, which rise with them. No result depends on the
// order, and it takes a third of the time of Dijkstra's heap.
void LanePaths::rank_nodes(Node guide, Workers& workers) {
  const Vector distances = distances_from(graph_, guide, workers);
  std::vector<std::uint64_t> entries(graph_.size);
  std::memcpy(entries.data(), distances.data(), 8 * entries.size());
  for (Node node = 0; node < graph_.size; ++node)
    entries[node] = entries[node] >> 31U << 31U | node;
  std::vector<std::uint64_t> sorted(graph_.size);
  for (unsigned shift = 31; shift < 64; shift += 11) {
    workers.poll();
    std::vector<Node> starts(2049);
    for (const std::uint64_t entry : entries) ++starts[(entry >> shift & 2047U) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const std::uint64_t entry : entries) sorted[starts[entry >> shift & 2047U]++] = entry;
    entries.swap(sorted);
  }
  for (Node rank = 0; rank < graph_.size; ++rank) {
    node_at_[rank] = static_cast<Node>(entries[rank] & 0x7FFFFFFFU);
    rank_of_[node_at_[rank]] = rank;
  }
}

// Returns false if the graph resists, as when shortest paths zigzag through the visiting order.
bool LanePaths::relax(const std::vector<Node>& sources, Workers& workers) {
  const Index n = graph_.size;
  const auto& kernels = workers.kernels<RelaxKernels>();
  Index degree = 0;
  for (Index node = 0; node < n; ++node) {
    degree = std::max(degree, graph_.starts[node + 1] - graph_.starts[node]);
  }
  std::vector<unsigned char> improved(n);
  std::vector<Node> earlier(degree);
  Vector earlier_weights(degree);
  const RelaxState state{graph_.starts.data(), graph_.targets.data(), graph_.weights.data(),
                         node_at_.data(),      rank_of_.data(),       distances_.data(),
                         improved.data(),      earlier.data(),        earlier_weights.data()};

  std::map<Index, unsigned> zeros;  // by rank, the lanes whose source it is
  for (Index lane = 0; lane < size_of(sources); ++lane)
    zeros[rank_of_[sources[lane]]] |= 1U << lane;

  Index front = 0;
  const auto advance_to = [&](Index goal) {
    while (front < goal) {
      workers.poll();
      const auto next = zeros.upper_bound(front);
      const Index last = std::min({goal, front + kStretch, next == zeros.end() ? n : next->first});
      const auto here = zeros.find(front);
      kernels.advance(state, front, last, here == zeros.end() ? 0 : here->second);
      front = last;
    }
  };
  Index budget = kVisitBudget * n;
  const auto sweep = [&](Index first, Index last) {
    Index visits = 0;
    while (first != last) {
      const Index next = first + std::clamp(last - first, -kStretch, kStretch);
      visits += kernels.sweep(state, first, next, front);
      first = next;
      if (first != last) workers.poll();
    }
    budget -= visits + front / 256;
    return visits;
  };

  // The region around the sources settles first, so that its mistakes never travel outwards.
  Index goal = zeros.rbegin()->first + 1;
  while (front < n) {
    advance_to(std::min(goal, n));
    while (sweep(front - 1, -1) > 0 && sweep(0, front) > 0) {
      if (budget < 0) return false;
    }
    goal = front + std::max<Index>(256, front / 16);
  }
  return true;
}

}  // namespace uncrease::detail

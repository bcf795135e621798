#include "graph/paths/sweep_order.hpp"

#include <cstring>
#include <numeric>

#include "graph/paths/dijkstra.hpp"

namespace uncrease::detail {

// This is a radix sort by the leading bits of the distances, which rise with them.
SweepOrder sweep_order(const CompactGraph& graph, Node pivot, Workers& workers) {
  std::vector<std::uint64_t> entries(graph.size);
  std::memcpy(entries.data(), dijkstra(graph, pivot, workers).data(), 8 * entries.size());
  for (Node node = 0; node < graph.size; ++node) entries[node] = entries[node] >> 31U << 31U | node;
  std::vector<std::uint64_t> sorted(graph.size);
  for (unsigned shift = 31; shift < 64; shift += 11) {
    workers.poll();
    std::vector<Node> starts(2049);
    for (const std::uint64_t entry : entries) ++starts[(entry >> shift & 2047U) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const std::uint64_t entry : entries) sorted[starts[entry >> shift & 2047U]++] = entry;
    entries.swap(sorted);
  }
  SweepOrder order(graph.size);
  for (Node rank = 0; rank < graph.size; ++rank)
    order[rank] = static_cast<Node>(entries[rank] & 0x7FFFFFFFU);
  return order;
}

}  // namespace uncrease::detail

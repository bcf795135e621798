#include "embedding/repair/near_copies.hpp"

#include "embedding/repair/constants.hpp"
#include "embedding/repair/density.hpp"
#include "graph/components.hpp"

namespace uncrease::detail::repair {
namespace {

// Tests that there are enough groups, and 90% of rows are close to their group's first row.
// Closeness is relative to the data's extent, measured from the largest group.
bool are_tight_groups(const SearchIndex& points, Components& groups, Index d, Workers& workers) {
  const Index n = points.size();
  std::vector<Node> rows(n);
  std::vector<Node> firsts(n);
  Node centre = 0;
  Index nontrivial = 0;
  for (Node row = 0; row < n; ++row) {
    firsts[row] = groups.root(rows[row] = row);
    nontrivial += firsts[row] == row && groups.size_of(row) > 1 ? 1 : 0;
    if (groups.size_of(row) > groups.size_of(centre)) centre = row;
  }
  if (groups.count() <= d || nontrivial < 3) return false;
  const SearchIndex::Rdists rdists = points.rdists(workers);
  Vector across(n);
  Vector within(n);
  workers.for_ranges(n, 256, [&](Index first, Index last, Index) {
    rdists(centre, &rows[first], last - first, &across[first]);
    for (Index row = first; row < last; ++row) rdists(row, &firsts[row], 1, &within[row]);
  });
  return points.length(at_rank(within, 9 * n / 10)) <=
         kNearCopyRadius * points.length(at_rank(across, 3 * n / 4));
}

}  // namespace

std::optional<Indices> near_copies(const Nodes& nodes, Index d, Workers& workers) {
  const Index n = nodes.compact.size;
  if (n < 6) return std::nullopt;
  double reach = median(kth_lengths(nodes.compact, 1, workers));
  Components groups(n);
  groups.join_within(nodes.graph, reach, workers, 3 * n / 4);
  std::optional<Indices> found;
  for (bool settled = false;;) {
    workers.poll();
    const Index before = groups.count();
    reach *= 2;
    groups.join_within(nodes.graph, reach, workers, 3 * n / 4);
    if (groups.largest() > 3 * n / 4) return found;
    if (static_cast<double>(groups.count()) < kStalled * static_cast<double>(before)) {
      settled = false;
    } else if (!settled && 3 * before <= 2 * n &&
               are_tight_groups(*nodes.points, groups, d, workers)) {
      settled = true;
      found.emplace(n);
      for (Node row = 0; row < n; ++row) (*found)[row] = groups.root(row);
    }
    if (groups.count() == before) {  // skip further steps that would add no edge
      double next = kInf;
      for (const double weight : nodes.graph.weights)
        next = weight > reach ? std::min(next, weight) : next;
      reach = next;
    }
  }
}

}  // namespace uncrease::detail::repair

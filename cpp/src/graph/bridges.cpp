// Boruvka rounds: every island takes its shortest exit, which at least halves their number. Links
// are totally ordered, so this is the tree that adding the shortest link each time would give.
#include "graph/bridges.hpp"

#include <stdexcept>

#include "graph/components.hpp"

namespace uncrease::detail {
namespace {

Islands find_islands(const SearchIndex& points, const Neighbors& chosen, Components& components) {
  Islands islands{components.labels(), components.count()};
  Indices sizes(islands.count);
  for (Index row = 0; row < chosen.rows; ++row) {
    // A copy of an earlier row loses every tie to it. Ignoring copies keeps ties few.
    const Neighbor nearest = chosen.at(row, 0);
    if (nearest.key == 0 && nearest.index < row && points.identical(row, nearest.index)) {
      islands.labels[row] = Islands::kIgnored;
    } else {
      ++sizes[islands.labels[row]];
    }
  }
  // The largest island needs no exit of its own, since all others find theirs.
  const Index largest = std::max_element(sizes.begin(), sizes.end()) - sizes.begin();
  for (const Node label : islands.labels) {
    islands.seeking.push_back(label != Islands::kIgnored && label != largest ? 1 : 0);
  }
  return islands;
}

}  // namespace

std::vector<Link> find_bridges(const SearchIndex& points, const Neighbors& chosen,
                               Workers& workers) {
  Components components(chosen.rows);
  // The nearest few neighbours usually connect everything already.
  for (Index first = 0; first < chosen.k && components.count() > 1; first += 8) {
    for (Node row = 0; row < chosen.rows; ++row) {
      for (Index rank = first; rank < std::min(first + 8, chosen.k); ++rank) {
        components.join(row, chosen.indices[row * chosen.k + rank]);
      }
    }
  }
  std::vector<Link> bridges;
  SearchIndex::ExitSearch shortest_exits;
  while (components.count() > 1) {
    const Islands islands = find_islands(points, chosen, components);
    if (!shortest_exits) shortest_exits = points.exit_search(islands, workers);
    for (const Link& exit : shortest_exits(islands)) {
      if (exit.low != kNoNode && components.join(exit.low, exit.high)) bridges.push_back(exit);
    }
    if (components.count() == islands.count) throw std::logic_error("no island found its exit");
  }
  return bridges;
}

}  // namespace uncrease::detail

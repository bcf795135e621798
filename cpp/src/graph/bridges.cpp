// Boruvka's algorithm: in each round every component takes its shortest outgoing edge, which at
// least halves their number. Edges are totally ordered, so the result is the tree that Kruskal's
// algorithm would give.
#include "graph/bridges.hpp"

#include <stdexcept>

namespace uncrease::detail {
namespace {

ComponentLabels label_components(const SearchIndex& points, const Neighbors& chosen,
                                 Components& components) {
  ComponentLabels labelled{components.labels(), components.count()};
  Indices sizes(labelled.count);
  for (Index row = 0; row < chosen.rows; ++row) {
    // A tie between a row and its earlier copy always goes to the copy, so the row can be ignored.
    const Neighbor nearest = chosen.at(row, 0);
    if (nearest.rdist == 0 && nearest.index < row && points.identical(row, nearest.index)) {
      labelled.labels[row] = ComponentLabels::kIgnored;
    } else {
      ++sizes[labelled.labels[row]];
    }
  }
  // The largest component does not search, since the others will reach it.
  const Index largest = std::max_element(sizes.begin(), sizes.end()) - sizes.begin();
  for (const Node label : labelled.labels) {
    labelled.searching.push_back(label != ComponentLabels::kIgnored && label != largest ? 1 : 0);
  }
  return labelled;
}

}  // namespace

Components components_of(const Neighbors& chosen, Index k) {
  Components components(chosen.rows);
  // The nearest few neighbours usually connect everything already.
  for (Index first = 0; first < k && components.count() > 1; first += 8) {
    for (Node row = 0; row < chosen.rows; ++row) {
      for (Index rank = first; rank < std::min(first + 8, k); ++rank) {
        components.join(row, chosen.indices[row * chosen.k + rank]);
      }
    }
  }
  return components;
}

std::vector<Link> find_bridges(const SearchIndex& points, const Neighbors& chosen,
                               Workers& workers) {
  Components components = components_of(chosen, chosen.k);
  std::vector<Link> bridges;
  BridgeSearch shortest_bridges;
  while (components.count() > 1) {
    const ComponentLabels labelled = label_components(points, chosen, components);
    if (!shortest_bridges) shortest_bridges = points.bridge_search(labelled, workers);
    for (const Link& bridge : shortest_bridges(labelled)) {
      if (bridge.low != kNoNode && components.join(bridge.low, bridge.high))
        bridges.push_back(bridge);
    }
    if (components.count() == labelled.count) throw std::logic_error("no component found a bridge");
  }
  return bridges;
}

}  // namespace uncrease::detail

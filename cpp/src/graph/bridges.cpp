// Boruvka's algorithm: in each round every component takes its shortest outgoing edge, which at
// least halves their number. Edges are totally ordered, so the result is the tree that Kruskal's
// algorithm would give.
#include "graph/bridges.hpp"

#include <stdexcept>

namespace uncrease::detail {
namespace {

// An approximate tree is found among about this many rows, and one more for each component.
constexpr Index kSampleRows = 8192;

ComponentLabels label_components(Components& components, const std::vector<bool>& ignored) {
  ComponentLabels labelled{components.labels(), components.count()};
  Indices sizes(labelled.count);
  for (Index row = 0; row < size_of(ignored); ++row) {
    if (ignored[row]) {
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

std::vector<Link> spanning_tree(const SearchIndex& points, Components components,
                                const std::vector<bool>& ignored, Workers& workers) {
  std::vector<Link> bridges;
  BridgeSearch shortest_bridges;
  while (components.count() > 1) {
    const ComponentLabels labelled = label_components(components, ignored);
    if (!shortest_bridges) shortest_bridges = points.bridge_search(labelled, workers);
    for (const Link& bridge : shortest_bridges(labelled)) {
      if (bridge.low != kNoNode && components.join(bridge.low, bridge.high))
        bridges.push_back(bridge);
    }
    if (components.count() == labelled.count) throw std::logic_error("no component found a bridge");
  }
  return bridges;
}

// Moves either end of a bridge to one of its neighbours, for as long as that makes it shorter.
Link shortened(Link bridge, const Neighbors& chosen, const SearchIndex::Rdists& measure) {
  Vector rdists(chosen.k);
  for (Link before; bridge.rdist < before.rdist;) {
    before = bridge;
    for (const auto& [fixed, moved] :
         {std::pair(before.low, before.high), std::pair(before.high, before.low)}) {
      const Node* others = &chosen.indices[moved * chosen.k];
      measure(fixed, others, chosen.k, rdists.data());
      for (Index rank = 0; rank < chosen.k; ++rank)
        bridge.improve(rdists[rank], fixed, others[rank]);
    }
  }
  return bridge;
}

// Spans evenly spaced rows of each component, and then shortens the bridges.
std::vector<Link> approximate_tree(const SearchIndex& points, const Neighbors& chosen,
                                   Components components, Workers& workers) {
  const Index stride = (chosen.rows + kSampleRows - 1) / kSampleRows;
  std::vector<Node> seen(chosen.rows);  // of each component, at its first row
  Indices sample;
  for (Node row = 0; row < chosen.rows; ++row) {
    if (seen[components.root(row)]++ % stride == 0) sample.push_back(row);
  }
  Components parts(size_of(sample));
  for (Node i = 0; i < size_of(sample); ++i) {
    const Index first = components.root(static_cast<Node>(sample[i]));
    parts.join(i, static_cast<Node>(std::lower_bound(sample.begin(), sample.end(), first) -
                                    sample.begin()));
  }
  std::vector<Link> bridges =
      spanning_tree(*points.subset(sample), parts, std::vector<bool>(sample.size()), workers);
  const SearchIndex::Rdists measure = points.rdists(workers);
  workers.for_each(size_of(bridges), [&](Index i, Index) {
    const auto [rdist, low, high] = bridges[i];
    const Link whole{rdist, static_cast<Node>(sample[low]), static_cast<Node>(sample[high])};
    bridges[i] = shortened(whole, chosen, measure);
  });
  return bridges;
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

std::vector<Link> find_bridges(const SearchIndex& points, const Neighbors& chosen, bool exact,
                               Workers& workers) {
  const Components components = components_of(chosen, chosen.k);
  if (components.count() == 1) return {};
  if (!exact) return approximate_tree(points, chosen, components, workers);
  // A tie between a row and its earlier copy always goes to the copy, so the row can be ignored.
  std::vector<bool> ignored(chosen.rows);
  for (Index row = 0; row < chosen.rows; ++row) {
    const auto [rdist, other] = chosen.at(row, 0);
    ignored[row] = rdist == 0 && other < row && points.identical(row, other);
  }
  return spanning_tree(points, components, ignored, workers);
}

}  // namespace uncrease::detail

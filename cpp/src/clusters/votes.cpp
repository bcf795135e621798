#include "clusters/votes.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kRounds = 6;  // more hardly move a row

// Counts the votes of each voter's neighbours in its group, and those of its own rows. All
// other members keep what `result` has.
template <class IsVoter>
Indices favourites(const WeightedGraph& graph, const Indices& labels, const Indices& groups,
                   const IsVoter& is_voter, Indices result, Workers& workers) {
  const Index count = *std::max_element(labels.begin(), labels.end()) + 1;
  std::vector<BorderSums> sums(workers.count(), BorderSums(count));
  workers.for_ranges(graph.size(), 1024, [&](Index first, Index last, Index worker) {
    for (Index member = first; member < last; ++member) {
      if (!is_voter(member)) continue;
      const Border loop{0, graph.sides[member].size - graph.sides[member].outer, 0};
      for (const Border* border = graph.begin(member); border != graph.end(member); ++border) {
        if (labels[border->other] >= 0 &&
            (groups.empty() || groups[border->other] == groups[member]))
          sums[worker].add(static_cast<Node>(labels[border->other]), *border);
      }
      if (labels[member] >= 0) sums[worker].add(static_cast<Node>(labels[member]), loop);
      Index most = -1;
      sums[worker].drain([&](const Border& sum) {
        if (sum.weight < most || (sum.weight == most && sum.other > result[member])) return;
        most = sum.weight;
        result[member] = sum.other;
      });
    }
  });
  return result;
}

}  // namespace

Indices filled(const WeightedGraph& graph, Indices labels, const Indices& groups,
               Workers& workers) {
  while (*std::min_element(labels.begin(), labels.end()) < 0) {
    const auto has_none = [&](Index member) { return labels[member] < 0; };
    Indices next = favourites(graph, labels, groups, has_none, labels, workers);
    if (next == labels) {
      for (const auto& [a, b] : graph.bridges) {
        if ((groups.empty() || groups[a] == groups[b]) && std::min(next[a], next[b]) < 0)
          next[a] = next[b] = std::max(next[a], next[b]);
      }
    }
    if (next == labels) break;
    labels = std::move(next);
  }
  return labels;
}

Indices smoothed(const WeightedGraph& graph, Indices labels, double smallest, Workers& workers) {
  const Index count = *std::max_element(labels.begin(), labels.end()) + 1;
  labels = filled(graph, std::move(labels), {}, workers);
  const auto masses_of = [&](const Indices& own) {
    Vector masses(count);
    for (Index member = 0; member < graph.size(); ++member)
      masses[own[member]] += graph.sides[member].mass;
    return masses;
  };
  const Vector before = masses_of(labels);
  // A member's favourite can change only if it or a neighbour has moved.
  Indices wishes = labels;
  std::vector<bool> is_stale(graph.size(), true);
  for (Index round = 0; round < kRounds && count > 1; ++round) {
    const auto votes = [&](Index member) { return static_cast<bool>(is_stale[member]); };
    wishes = favourites(graph, labels, {}, votes, std::move(wishes), workers);
    Indices next = wishes;
    std::vector<bool> is_held(count);
    for (bool holds_more = true; std::exchange(holds_more, false);) {
      const Vector masses = masses_of(next);
      for (Index label = 0; label < count; ++label) {
        if (masses[label] < std::max(before[label] / 2, smallest) && !is_held[label])
          is_held[label] = holds_more = true;
      }
      for (Index member = 0; member < graph.size(); ++member) {
        if (is_held[labels[member]]) next[member] = labels[member];
      }
    }
    is_stale.assign(graph.size(), false);
    for (Index member = 0; member < graph.size(); ++member) {
      if (next[member] == labels[member]) continue;
      is_stale[member] = true;
      for (const Border* border = graph.begin(member); border != graph.end(member); ++border)
        is_stale[border->other] = true;
    }
    labels = std::move(next);
  }
  return labels;
}

}  // namespace uncrease::detail

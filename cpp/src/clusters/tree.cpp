#include "clusters/tree.hpp"

#include <queue>

#include "clusters/strength.hpp"
#include "clusters/votes.hpp"
#include "graph/components.hpp"
#include "numeric/elementary.hpp"

namespace uncrease::detail {
namespace {

// The merges within the leaves stay below this height, and the real splits above it.
constexpr double kLeafHeight = 1.0 / 16;
// A side is a crumb if its strength is kWeak below the threshold, and the other side is kLopsided
// times as large and has a more even split of its own. Greedy joins leave many such crumbs in
// noise.
constexpr double kLopsided = 4;
constexpr double kWeak = 1;

struct Split {
  double height;
  double strength;
  Index top;  // this and the two sides are nodes of the greedy tree
  Index a;
  Index b;
};

Branches greedy_tree(const std::vector<Join>& joins, Vector masses) {
  std::vector<Merge> merges;
  merges.reserve(joins.size());
  for (const Join& join : joins) merges.push_back({join.low, join.high, 0, join.strength});
  return Branches(tree_of(merges, 1, std::move(masses)));
}

// The greedy tree without its crumbs. It borrows that tree.
struct Pruned {
  Pruned(const Branches& whole, double smallest, double lopsided, double threshold)
      : greedy(whole),
        root(2 * greedy.count - 2),
        tops(first_indices(root + 1)),
        splits(root + 1, -1) {
    const Vector& mass = greedy.masses;
    std::vector<bool> in_crumb(root + 1);
    Vector evenest(
        greedy.count);  // the best ratio of two sides, along the larger ones below a node
    for (const auto& [a, b] : greedy.children) {
      const auto [low, high] = std::minmax(mass[a], mass[b]);
      evenest.push_back(
          std::max(low >= smallest ? low / high : 0, evenest[mass[a] < mass[b] ? b : a]));
    }
    for (Index step = greedy.count - 2; step >= 0; --step) {
      const auto [a, b] = greedy.children[step];
      const Index node = greedy.count + step;
      const Index low = mass[a] < mass[b] ? a : b;
      const Index high = a + b - low;
      const bool is_weak = greedy.strengths[step] < threshold - kWeak &&
                           mass[low] / mass[high] < std::min(1 / lopsided, evenest[high]);
      if (in_crumb[node] || mass[low] < smallest || is_weak) {
        tops[a] = tops[b] = tops[node];
        in_crumb[low] = true;
        in_crumb[high] = in_crumb[node];
      } else {
        splits[tops[node]] = step;
        ++leaves;
      }
    }
  }

  // Lists the real splits from the root down, and counts those of the best cut. Among the rest, the
  // strong and the large come first, so that a count beyond the evidence divides large clusters. A
  // split also comes early if a much better one waits below it.
  [[nodiscard]] std::pair<std::vector<Split>, Index> ordered(double threshold) const {
    const Vector& mass = greedy.masses;
    Vector priorities(root + 1, -kInf);
    Vector gains(root + 1);
    for (Index top = 0; top <= root; ++top) {
      if (splits[top] < 0) continue;
      const auto [a, b] = greedy.children[splits[top]];
      const double strength = greedy.strengths[splits[top]];
      const double own = strength + portable_log(std::min(mass[a], mass[b]) *
                                                 std::sqrt(std::max(mass[a], mass[b])));
      priorities[top] = std::max(own, (own + std::max(priorities[a], priorities[b])) / 2);
      gains[top] =
          std::max(gain_of(strength, threshold, mass[a], mass[b]) + gains[a] + gains[b], 0.0);
    }
    using Waiting = std::tuple<bool, double, Index>;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting;
    const auto offer = [&](Index top, bool is_reached) {
      if (splits[top] >= 0) waiting.emplace(!is_reached || gains[top] == 0, -priorities[top], top);
    };
    std::vector<Split> result;
    Index chosen = 0;
    double height = kInf;
    for (offer(root, true); !waiting.empty();) {
      const auto [is_extra, priority, top] = waiting.top();
      waiting.pop();
      const auto [a, b] = greedy.children[splits[top]];
      chosen += is_extra ? 0 : 1;
      height = std::max(std::min(height, -priority), 2 * kLeafHeight);
      result.push_back({height, greedy.strengths[splits[top]], top, a, b});
      offer(a, !is_extra);
      offer(b, !is_extra);
    }
    return {result, chosen};
  }

  const Branches& greedy;
  Index root;
  Index leaves = 1;
  Indices tops;    // for each node, the top of the chain of crumbs that it is in
  Indices splits;  // for such a top, the real split below it, or -1
};

// Gives each member's leaf, as a node of the greedy tree.
Indices leaves_of(const WeightedGraph& graph, const Pruned& pruned,
                  const std::vector<Split>& splits, Index chosen, double smallest,
                  Workers& workers) {
  // Only the crumbs above the chosen cut have no cluster at first.
  Indices cluster_of(pruned.root + 1, -1);
  cluster_of[pruned.root] = 0;
  for (Index number = 0; number < size_of(splits); ++number) {
    const Split& split = splits[number];
    cluster_of[split.a] = cluster_of[split.b] = cluster_of[split.top];
    if (number >= chosen) continue;
    cluster_of[split.top] = -1;
    cluster_of[split.b] = number + 1;
  }
  Indices tops;
  Indices numbers(pruned.root + 1, -1);
  for (Index top = 0; top <= pruned.root; ++top) {
    if (cluster_of[top] < 0 || pruned.splits[top] >= 0) continue;
    numbers[top] = size_of(tops);
    tops.push_back(top);
  }
  const Indices own_tops(pruned.tops.begin(), pruned.tops.begin() + graph.size());
  const Indices labels = smoothed(graph, take(cluster_of, own_tops), smallest, workers);

  // A leaf that has lost too many members is dissolved, unless it is its cluster's largest.
  Indices leaves = take(numbers, own_tops);
  Vector masses(tops.size());
  for (Index member = 0; member < graph.size(); ++member) {
    if (leaves[member] >= 0 && cluster_of[own_tops[member]] == labels[member]) {
      masses[leaves[member]] += graph.sides[member].mass;
    } else {
      leaves[member] = -1;
    }
  }
  Indices largest(chosen + 1, -1);
  for (Index leaf = 0; leaf < size_of(tops); ++leaf) {
    Index& best = largest[cluster_of[tops[leaf]]];
    if (best < 0 || masses[leaf] > masses[best]) best = leaf;
  }
  for (Index member = 0; member < graph.size(); ++member) {
    Index& leaf = leaves[member];
    if (leaf >= 0 && masses[leaf] < smallest && leaf != largest[labels[member]]) leaf = -1;
  }
  leaves = filled(graph, std::move(leaves), labels, workers);
  for (Index member = 0; member < graph.size(); ++member)
    leaves[member] = tops[leaves[member] >= 0 ? leaves[member] : largest[labels[member]]];
  return leaves;
}

// Joins the members of each leaf, and names one of them. The large crumbs come last, so that a cut
// finer than the leaves splits off those first.
std::pair<std::vector<Merge>, Indices> within_leaves(const WeightedGraph& graph,
                                                     const std::vector<Join>& joins,
                                                     const Branches& greedy, const Indices& leaves,
                                                     double smallest) {
  const Index count = graph.size();
  Components pieces(count);
  std::vector<Merge> merges;
  for (Index step = 0; step < size_of(joins); ++step) {
    const Join& join = joins[step];
    const auto [low, high] = std::minmax(greedy.masses[greedy.children[step].first],
                                         greedy.masses[greedy.children[step].second]);
    if (leaves[join.low] != leaves[join.high] || (low >= smallest && kLopsided * low < high))
      continue;
    pieces.join(join.low, join.high);
    const double height = kLeafHeight * static_cast<double>(step + 1) / static_cast<double>(count);
    merges.push_back({join.low, join.high, height});
  }
  Vector masses(count);
  for (Node member = 0; member < count; ++member)
    masses[pieces.root(member)] += graph.sides[member].mass;
  const Indices order = order_of(masses);
  Indices heaviest(2 * count - 1, -1);
  for (const Index member : order) heaviest[leaves[member]] = member;
  for (const Index member : order) {
    if (masses[member] > 0) merges.push_back({heaviest[leaves[member]], member, kLeafHeight});
  }
  return {merges, heaviest};
}

}  // namespace

ClusterTree graph_tree(const WeightedGraph& graph, double smallest, bool may_shrink,
                       double threshold, std::optional<Index> n_clusters, Workers& workers) {
  const std::vector<Join> joins = join_by_graph(graph, workers);
  const Branches greedy = greedy_tree(joins, graph.masses());
  double lopsided = kLopsided;
  while (n_clusters && Pruned(greedy, smallest, lopsided, threshold).leaves < *n_clusters) {
    workers.poll();
    if (lopsided < greedy.masses.back() / smallest) {
      lopsided *= 2;
    } else if (may_shrink) {
      smallest /= 2;
    } else {
      break;
    }
  }
  const Pruned pruned(greedy, smallest, lopsided, threshold);
  const auto [splits, best] = pruned.ordered(threshold);
  const Index chosen = n_clusters ? std::min(*n_clusters - 1, size_of(splits)) : best;
  const Indices leaves = leaves_of(graph, pruned, splits, chosen, smallest, workers);

  auto [merges, member_of] = within_leaves(graph, joins, greedy, leaves, smallest);
  for (auto split = splits.rbegin(); split != splits.rend(); ++split) {
    const Index a = member_of[split->a];
    const Index b = member_of[split->b];
    member_of[split->top] = a >= 0 ? a : b;
    if (std::min(a, b) >= 0) merges.push_back({a, b, split->height, split->strength});
  }
  return tree_of(merges, chosen + 1, graph.masses());
}

}  // namespace uncrease::detail

#include "clusters/cuts.hpp"

#include "clusters/strength.hpp"
#include "graph/components.hpp"

namespace uncrease {
namespace detail {

ClusterTree tree_of(const std::vector<Merge>& merges, Index n_clusters, Vector masses) {
  const Index count = size_of(masses);
  ClusterTree tree{Matrix(count - 1, 4), n_clusters, {}, std::move(masses)};
  Components components(count);
  Indices names = first_indices(count);
  double last = 0;
  for (const Merge& merge : merges) {
    const Node a = components.root(static_cast<Node>(merge.first));
    const Node b = components.root(static_cast<Node>(merge.second));
    if (!components.join(a, b)) continue;
    const Index step = size_of(tree.strengths);
    tree.merges(step, 0) = static_cast<double>(std::min(names[a], names[b]));
    tree.merges(step, 1) = static_cast<double>(std::max(names[a], names[b]));
    tree.merges(step, 2) = last = std::max(merge.height, last * (1 + 0x1p-40));
    tree.merges(step, 3) = static_cast<double>(components.size_of(a));
    tree.strengths.push_back(merge.strength);
    names[std::min(a, b)] = count + step;
  }
  return tree;
}

void append_merges(std::vector<Merge>& merges, const ClusterTree& tree, const Indices& names) {
  Indices members = names;
  for (Index step = 0; step < tree.merges.rows; ++step) {
    const Index first = members[static_cast<Index>(tree.merges(step, 0))];
    const Index second = members[static_cast<Index>(tree.merges(step, 1))];
    merges.push_back({first, second, tree.merges(step, 2), tree.strengths[step]});
    members.push_back(first);
  }
}

Branches::Branches(const ClusterTree& tree)
    : count(tree.merges.rows + 1), strengths(tree.strengths), masses(tree.masses) {
  check_range("the columns of a linkage matrix", tree.merges.cols, 4, 4);
  check_range("len(strengths)", size_of(strengths), count - 1, count - 1);
  check_range("len(masses)", size_of(masses), count, count);
  std::vector<bool> is_taken(2 * count);
  for (Index step = 0; step < count - 1; ++step) {
    const auto take = [&](Index side) {
      const double name = tree.merges(step, side);
      if (!(name >= 0 && name < static_cast<double>(count + step)) || name != std::floor(name) ||
          is_taken[static_cast<Index>(name)])
        refuse("row ", step, " of the linkage matrix does not join two clusters");
      is_taken[static_cast<Index>(name)] = true;
      return static_cast<Index>(name);
    };
    const Index a = take(0);
    const Index b = take(1);
    children.emplace_back(a, b);
    masses.push_back(masses[a] + masses[b]);
  }
  for (Index member = 0; member < count; ++member) {
    if (!(masses[member] >= 0 && masses[member] < kInf))
      refuse("the masses of a tree must be finite, and not negative");
  }
}

Indices Branches::below(const Cut& cut) const {
  Indices tops = first_indices(size_of(masses));
  for (Index step = count - 2; step >= 0; --step) {
    if (!cut[step]) tops[children[step].first] = tops[children[step].second] = tops[count + step];
  }
  return tops;
}

Branches::Cut Branches::best_cut(double threshold, Index top) const {
  Vector gains(masses.size());
  for (Index step = 0; step < count - 1; ++step) {
    const auto [a, b] = children[step];
    const double gain =
        gain_of(strengths[step], threshold, masses[a], masses[b]) + gains[a] + gains[b];
    gains[count + step] = gain > 0 && strengths[step] > kNoStrength ? gain : 0;
  }
  Cut cut(count - 1);
  for (Indices waiting{top}; !waiting.empty();) {
    const Index node = waiting.back();
    waiting.pop_back();
    if (gains[node] == 0) continue;
    cut[node - count] = true;
    waiting.insert(waiting.end(), {children[node - count].first, children[node - count].second});
  }
  return cut;
}

std::pair<Indices, Indices> Branches::labels(const Cut& cut) const {
  Indices own = below(cut);
  own.resize(count);
  Indices tops;
  Indices numbers(masses.size(), -1);
  for (const Index top : own) {
    if (std::exchange(numbers[top], 0) < 0) tops.push_back(top);
  }
  std::stable_sort(tops.begin(), tops.end(),
                   [&](Index a, Index b) { return masses[a] > masses[b]; });
  for (Index label = 0; label < size_of(tops); ++label) numbers[tops[label]] = label;
  return {take(numbers, own), tops};
}

}  // namespace detail

using namespace detail;

Indices cut_tree(const ClusterTree& tree, std::optional<Index> n_clusters,
                 std::optional<double> resolution, std::optional<Index> within) {
  const Branches branches(tree);
  const Index count = branches.count;
  if (n_clusters && resolution) refuse("pass either n_clusters or resolution, and not both");
  check_range("the tree's n_clusters", tree.n_clusters, 1, count);
  Branches::Cut own(count - 1);
  std::fill(own.begin() + (count - tree.n_clusters), own.end(), true);
  Index top = 2 * count - 2;
  Indices inside = first_indices(count - 1);
  Index wanted = tree.n_clusters;
  Indices before;
  if (within) {
    check_range("within", *within, 0, tree.n_clusters - 1);
    const auto [labels, tops] = branches.labels(own);
    before = labels;
    top = tops[*within];
    const Indices above = branches.below(own);
    const auto is_outside = [&](Index step) { return above[count + step] != top; };
    inside.erase(std::remove_if(inside.begin(), inside.end(), is_outside), inside.end());
    wanted = inside.empty() ? 1 : 2;
  }
  Branches::Cut cut(count - 1);
  if (resolution) {
    cut = branches.best_cut(threshold_for(*resolution), top);
  } else {
    wanted = n_clusters.value_or(wanted);
    check_range("n_clusters", wanted, 1, size_of(inside) + 1);
    for (Index i = 1; i < wanted; ++i) cut[inside[inside.size() - i]] = true;
  }
  if (!within) return branches.labels(cut).first;

  std::fill(cut.begin() + (count - tree.n_clusters), cut.end(), true);
  const auto [after, tops] = branches.labels(cut);
  Indices numbers(tops.size());  // 1 for the parts, and then their labels
  for (Index member = 0; member < count; ++member)
    numbers[after[member]] = before[member] == *within ? 1 : 0;
  Index part = 0;
  for (Index& number : numbers) {
    if (number != 0) number = part++ == 0 ? *within : tree.n_clusters + part - 2;
  }
  for (Index member = 0; member < count; ++member) {
    if (before[member] == *within) before[member] = numbers[after[member]];
  }
  return before;
}

}  // namespace uncrease

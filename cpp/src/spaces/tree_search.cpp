#include "spaces/tree_search.hpp"

#include <array>

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {
namespace {

using Keys = std::array<double, kPanel>;

// A goal says who searches, what each query must still beat, and keeps what is found.
class NearestGoal {
 public:
  NearestGoal(Index k, bool skip_self) : best_(kPanel, BestK(k)), skip_self_(skip_self) {}

  static bool searches(Node /*query*/) { return true; }
  static bool barred(Node /*query*/, Index /*cell*/) { return false; }
  [[nodiscard]] bool allows(Node query, Node point) const { return !skip_self_ || query != point; }
  [[nodiscard]] Neighbor to_beat(Index lane, Node /*query*/) const { return best_[lane].worst(); }
  void offer(Index lane, Node /*query*/, Neighbor found) { best_[lane].offer(found); }
  BestK& best(Index lane) { return best_[lane]; }

 private:
  std::vector<BestK> best_;
  bool skip_self_;
};

class ExitGoal {
 public:
  ExitGoal(const Islands& islands, const std::vector<Node>& cell_labels)
      : islands_(islands), cell_labels_(cell_labels), exits_(islands.count) {}

  [[nodiscard]] bool searches(Node query) const { return islands_.seeks_exit(query); }
  [[nodiscard]] bool barred(Node query, Index cell) const {
    return cell_labels_[cell] == Islands::kIgnored || cell_labels_[cell] == islands_.labels[query];
  }
  [[nodiscard]] bool allows(Node query, Node point) const { return islands_.apart(query, point); }
  [[nodiscard]] Neighbor to_beat(Index /*lane*/, Node query) const {
    return {exits_[islands_.labels[query]].key, kNoNode};
  }
  void offer(Index /*lane*/, Node query, Neighbor found) {
    exits_[islands_.labels[query]].improve(found.key, query, found.index);
  }
  [[nodiscard]] const std::vector<Link>& exits() const { return exits_; }

 private:
  const Islands& islands_;
  const std::vector<Node>& cell_labels_;
  std::vector<Link> exits_;
};

// The one island that a cell holds, or kNoNode if it holds several.
std::vector<Node> label_cells(const KdTree& tree, const Islands& islands) {
  return tree.fold(islands.labels, [](Node a, Node b) {
    if (a == Islands::kIgnored || a == b) return b;
    return b == Islands::kIgnored ? a : kNoNode;
  });
}

template <class Goal>
class Descent {
 public:
  Descent(const TreeSearch& search, Index leaf, Goal& goal)
      : search_(search),
        tree_(search.points),
        packet_(search.queries.cells()[search.queries.leaves()[leaf]]),
        panel_(search.queries.panel(packet_)),
        rows_(&search.queries.rows()[packet_.first]),
        coordinates_(packet_.count * tree_.dims()),
        goal_(goal) {
    unsigned lanes = 0;
    for (Index lane = 0; lane < packet_.count; ++lane) {
      if (goal_.searches(rows_[lane])) lanes |= 1U << lane;
      for (Index f = 0; f < tree_.dims(); ++f) {
        coordinates_[lane * tree_.dims() + f] = panel_[f * packet_.count + lane];
      }
      refresh(lane);
    }
    visit(0, lanes, Keys{});
  }

  [[nodiscard]] Index keys_computed() const { return keys_computed_; }
  [[nodiscard]] Index queries() const { return packet_.count; }
  [[nodiscard]] Node row(Index lane) const { return rows_[lane]; }

 private:
  // With a refinement, a limit holds a reach in place of a key.
  void refresh(Index lane) {
    if (!goal_.searches(rows_[lane])) return;
    Neighbor& limit = limits_[lane] = goal_.to_beat(lane, rows_[lane]);
    if (search_.refinement == nullptr) return;
    // A key of 0 can only be tied, so the row still decides there, whatever the bound.
    if (limit.key > 0) limit.index = kNoNode;
    limit.key = search_.refinement->reach(rows_[lane], limit.key);
  }

  // The largest of the tree's own keys that may still win in this cell.
  [[nodiscard]] double key_limit(Index lane, Index cell) const {
    if (search_.refinement == nullptr) return limits_[lane].key;
    const double reach = limits_[lane].key + search_.refinement->cell_slacks[cell];
    return reach * reach;
  }

  [[nodiscard]] bool promising(Index lane, Index cell, Neighbor bound) const {
    if (search_.refinement == nullptr) return bound < limits_[lane];
    return bound.key <= key_limit(lane, cell) && bound.index < limits_[lane].index;
  }

  void visit(Index index, unsigned lanes, const Keys& bounds) {  // NOLINT(misc-no-recursion)
    const KdTree::Cell& cell = tree_.cells()[index];
    unsigned active = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = lowest_bit(lanes);
      const bool stays = promising(lane, index, {bounds[lane], cell.lowest_row}) &&
                         !goal_.barred(rows_[lane], index);
      active |= (stays ? 1U : 0U) << lane;
    }
    if (active == 0) return;
    if (cell.children == 0) {
      for (; active != 0; active &= active - 1) scan(index, lowest_bit(active));
      return;
    }
    std::array<Keys, 2> child_bounds;
    std::array<Neighbor, 2> nearness;
    for (Index side = 0; side < 2; ++side) {
      const Index child = cell.children + side;
      search_.norm.box(panel_, packet_.count, packet_.count, tree_.dims(), tree_.low(child),
                       tree_.high(child), child_bounds[side].data());
      nearness[side] = {0, tree_.cells()[child].lowest_row};
      for (lanes = active; lanes != 0; lanes &= lanes - 1) {
        nearness[side].key += child_bounds[side][lowest_bit(lanes)];
      }
    }
    keys_computed_ += 4 * Index{packet_.count};  // a box costs about two keys
    const Index near = nearness[1] < nearness[0] ? 1 : 0;
    visit(cell.children + near, active, child_bounds[near]);
    visit(cell.children + 1 - near, active, child_bounds[1 - near]);
  }

  void scan(Index index, Index lane) {
    const KdTree::Cell& leaf = tree_.cells()[index];
    Keys keys;
    const Node query = rows_[lane];
    unsigned hits =
        search_.norm.panel(&coordinates_[lane * tree_.dims()], tree_.panel(leaf), leaf.count,
                           leaf.count, tree_.dims(), key_limit(lane, index), keys.data());
    keys_computed_ += leaf.count;
    std::array<Node, kPanel> points;
    Index count = 0;
    for (; hits != 0; hits &= hits - 1) {
      const int at = lowest_bit(hits);
      const Node point = points[count] = tree_.rows()[leaf.first + at];
      keys[count] = keys[at];
      count += goal_.allows(query, point) && promising(lane, index, {keys[at], point}) ? 1 : 0;
    }
    if (count == 0) return;
    if (search_.refinement != nullptr) {
      search_.workers.poll();
      search_.refinement->keys(query, points.data(), count, keys.data());
    }
    for (Index i = 0; i < count; ++i) goal_.offer(lane, query, {keys[i], points[i]});
    refresh(lane);
  }

  const TreeSearch& search_;
  const KdTree& tree_;
  const KdTree::Cell& packet_;
  const double* panel_;
  const Node* rows_;
  Vector coordinates_;
  Goal& goal_;
  std::array<Neighbor, kPanel> limits_;
  Index keys_computed_ = 0;
};

template <class MakeGoal>
double sampled_cost(const TreeSearch& search, const MakeGoal& make_goal) {
  constexpr Index kSamples = 8;
  const Index leaves = size_of(search.queries.leaves());
  std::atomic<Index> keys{0};
  std::atomic<Index> queries{0};
  search.workers.for_each(kSamples, [&](Index sample, Index) {
    auto goal = make_goal();
    const Descent descent(search, (2 * sample + 1) * leaves / (2 * kSamples), goal);
    keys += descent.keys_computed();
    queries += descent.queries();
  });
  return static_cast<double>(keys) / static_cast<double>(queries);
}

Index leaves_per_task(const KdTree& tree) { return std::max<Index>(1, 32 / tree.dims()); }

}  // namespace

Neighbors TreeSearch::nearest(Index k) const {
  Neighbors found(size_of(queries.rows()), k);
  workers.for_ranges(size_of(queries.leaves()), leaves_per_task(points),
                     [&](Index first, Index last, Index) {
                       NearestGoal goal(k, &points == &queries);
                       for (Index leaf = first; leaf < last; ++leaf) {
                         const Descent descent(*this, leaf, goal);
                         for (Index lane = 0; lane < descent.queries(); ++lane) {
                           found.take(descent.row(lane), goal.best(lane));
                         }
                       }
                     });
  return found;
}

std::vector<Link> TreeSearch::shortest_exits(const Islands& islands) const {
  const std::vector<Node> cell_labels = label_cells(points, islands);
  std::vector<ExitGoal> goals(workers.count(), ExitGoal(islands, cell_labels));
  workers.for_ranges(size_of(queries.leaves()), leaves_per_task(points),
                     [&](Index first, Index last, Index worker) {
                       for (Index leaf = first; leaf < last; ++leaf) {
                         const Descent descent(*this, leaf, goals[worker]);
                       }
                     });
  std::vector<Link> exits(islands.count);
  for (const ExitGoal& goal : goals) {
    for (Index i = 0; i < islands.count; ++i) exits[i] = std::min(exits[i], goal.exits()[i]);
  }
  return exits;
}

double TreeSearch::nearest_cost(Index k) const {
  return sampled_cost(*this, [&] { return NearestGoal(k, &points == &queries); });
}

double TreeSearch::exits_cost(const Islands& islands) const {
  const std::vector<Node> cell_labels = label_cells(points, islands);
  return sampled_cost(*this, [&] { return ExitGoal(islands, cell_labels); });
}

}  // namespace uncrease::detail

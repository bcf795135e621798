#include "search/tree_search.hpp"

#include <array>

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {
namespace {

using Rdists = std::array<double, kPanel>;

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

class BridgeGoal {
 public:
  BridgeGoal(const ComponentLabels& labelled, const std::vector<Node>& cell_labels)
      : labelled_(labelled), cell_labels_(cell_labels), shortest_(labelled.count) {}

  [[nodiscard]] bool searches(Node query) const { return labelled_.needs_bridge(query); }
  [[nodiscard]] bool barred(Node query, Index cell) const {
    return cell_labels_[cell] == ComponentLabels::kIgnored ||
           cell_labels_[cell] == labelled_.labels[query];
  }
  [[nodiscard]] bool allows(Node query, Node point) const { return labelled_.apart(query, point); }
  [[nodiscard]] Neighbor to_beat(Index /*lane*/, Node query) const {
    return {shortest_[labelled_.labels[query]].rdist, kNoNode};
  }
  void offer(Index /*lane*/, Node query, Neighbor found) {
    shortest_[labelled_.labels[query]].improve(found.rdist, query, found.index);
  }
  [[nodiscard]] const std::vector<Link>& shortest() const { return shortest_; }

 private:
  const ComponentLabels& labelled_;
  const std::vector<Node>& cell_labels_;
  std::vector<Link> shortest_;
};

// The one island that a cell holds, or kNoNode if it holds several.
std::vector<Node> label_cells(const KdTree& tree, const ComponentLabels& labelled) {
  return tree.fold(labelled.labels, [](Node a, Node b) {
    if (a == ComponentLabels::kIgnored || a == b) return b;
    return b == ComponentLabels::kIgnored ? a : kNoNode;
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
    visit(0, lanes, Rdists{});
  }

  [[nodiscard]] Index rdists_computed() const { return rdists_computed_; }
  [[nodiscard]] Index queries() const { return packet_.count; }
  [[nodiscard]] Node row(Index lane) const { return rows_[lane]; }

 private:
  // With a refinement, a limit holds a reach in place of a key.
  void refresh(Index lane) {
    if (!goal_.searches(rows_[lane])) return;
    Neighbor& limit = limits_[lane] = goal_.to_beat(lane, rows_[lane]);
    if (search_.refinement == nullptr) return;
    // A key of 0 can only be tied, so the row still decides there, whatever the bound.
    if (limit.rdist > 0) limit.index = kNoNode;
    limit.rdist = search_.refinement->reach(rows_[lane], limit.rdist);
  }

  // The largest of the tree's own keys that may still win in this cell.
  [[nodiscard]] double rdist_limit(Index lane, Index cell) const {
    if (search_.refinement == nullptr) return limits_[lane].rdist;
    const double reach = limits_[lane].rdist + search_.refinement->cell_slacks[cell];
    return reach * reach;
  }

  [[nodiscard]] bool promising(Index lane, Index cell, Neighbor bound) const {
    if (search_.refinement == nullptr) return bound < limits_[lane];
    return bound.rdist <= rdist_limit(lane, cell) && bound.index < limits_[lane].index;
  }

  void visit(Index index, unsigned lanes, const Rdists& bounds) {  // NOLINT(misc-no-recursion)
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
    std::array<Rdists, 2> child_bounds;
    std::array<Neighbor, 2> nearness;
    for (Index side = 0; side < 2; ++side) {
      const Index child = cell.children + side;
      search_.norm.box(panel_, packet_.count, packet_.count, tree_.dims(), tree_.low(child),
                       tree_.high(child), child_bounds[side].data());
      nearness[side] = {0, tree_.cells()[child].lowest_row};
      for (lanes = active; lanes != 0; lanes &= lanes - 1) {
        nearness[side].rdist += child_bounds[side][lowest_bit(lanes)];
      }
    }
    rdists_computed_ += 4 * Index{packet_.count};  // a box costs about two keys
    const Index near = nearness[1] < nearness[0] ? 1 : 0;
    visit(cell.children + near, active, child_bounds[near]);
    visit(cell.children + 1 - near, active, child_bounds[1 - near]);
  }

  void scan(Index index, Index lane) {
    const KdTree::Cell& leaf = tree_.cells()[index];
    Rdists rdists;
    const Node query = rows_[lane];
    unsigned hits =
        search_.norm.panel(&coordinates_[lane * tree_.dims()], tree_.panel(leaf), leaf.count,
                           leaf.count, tree_.dims(), rdist_limit(lane, index), rdists.data());
    rdists_computed_ += leaf.count;
    std::array<Node, kPanel> points;
    Index count = 0;
    for (; hits != 0; hits &= hits - 1) {
      const int at = lowest_bit(hits);
      const Node point = points[count] = tree_.rows()[leaf.first + at];
      rdists[count] = rdists[at];
      count += goal_.allows(query, point) && promising(lane, index, {rdists[at], point}) ? 1 : 0;
    }
    if (count == 0) return;
    if (search_.refinement != nullptr) {
      search_.workers.poll();
      search_.refinement->rdists(query, points.data(), count, rdists.data());
    }
    for (Index i = 0; i < count; ++i) goal_.offer(lane, query, {rdists[i], points[i]});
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
  Index rdists_computed_ = 0;
};

template <class MakeGoal>
double sampled_cost(const TreeSearch& search, const MakeGoal& make_goal) {
  constexpr Index kSamples = 8;
  const Index leaves = size_of(search.queries.leaves());
  std::atomic<Index> rdists{0};
  std::atomic<Index> queries{0};
  search.workers.for_each(kSamples, [&](Index sample, Index) {
    auto goal = make_goal();
    const Descent descent(search, (2 * sample + 1) * leaves / (2 * kSamples), goal);
    rdists += descent.rdists_computed();
    queries += descent.queries();
  });
  return static_cast<double>(rdists) / static_cast<double>(queries);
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

std::vector<Link> TreeSearch::shortest_bridges(const ComponentLabels& labelled) const {
  const std::vector<Node> cell_labels = label_cells(points, labelled);
  std::vector<BridgeGoal> goals(workers.count(), BridgeGoal(labelled, cell_labels));
  workers.for_ranges(size_of(queries.leaves()), leaves_per_task(points),
                     [&](Index first, Index last, Index worker) {
                       for (Index leaf = first; leaf < last; ++leaf) {
                         const Descent descent(*this, leaf, goals[worker]);
                       }
                     });
  std::vector<Link> shortest(labelled.count);
  for (const BridgeGoal& goal : goals) {
    for (Index i = 0; i < labelled.count; ++i)
      shortest[i] = std::min(shortest[i], goal.shortest()[i]);
  }
  return shortest;
}

double TreeSearch::nearest_cost(Index k) const {
  return sampled_cost(*this, [&] { return NearestGoal(k, &points == &queries); });
}

double TreeSearch::bridges_cost(const ComponentLabels& labelled) const {
  const std::vector<Node> cell_labels = label_cells(points, labelled);
  return sampled_cost(*this, [&] { return BridgeGoal(labelled, cell_labels); });
}

}  // namespace uncrease::detail

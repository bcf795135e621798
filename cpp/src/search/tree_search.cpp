#include "search/tree_search.hpp"

#include <array>

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {
namespace {

using Rdists = std::array<double, kPanel>;

// A goal tells which queries search and what distance each must beat, and it collects the results.
class NearestGoal {
 public:
  NearestGoal(Index k, bool skip_self) : best_(kPanel, BestK(k)), skip_self_(skip_self) {}

  static bool searches(Node /*query*/) { return true; }
  static bool excludes(Node /*query*/, Index /*box*/) { return false; }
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
  BridgeGoal(const ComponentLabels& components, const std::vector<Node>& box_labels)
      : components_(components), box_labels_(box_labels), shortest_(components.count) {}

  [[nodiscard]] bool searches(Node query) const { return components_.needs_bridge(query); }
  [[nodiscard]] bool excludes(Node query, Index box) const {
    return box_labels_[box] == ComponentLabels::kIgnored ||
           box_labels_[box] == components_.labels[query];
  }
  [[nodiscard]] bool allows(Node query, Node point) const {
    return components_.apart(query, point);
  }
  [[nodiscard]] Neighbor to_beat(Index /*lane*/, Node query) const {
    return {shortest_[components_.labels[query]].rdist, kNoNode};
  }
  void offer(Index /*lane*/, Node query, Neighbor found) {
    shortest_[components_.labels[query]].improve(found.rdist, query, found.index);
  }
  [[nodiscard]] const std::vector<Link>& shortest() const { return shortest_; }

 private:
  const ComponentLabels& components_;
  const std::vector<Node>& box_labels_;
  std::vector<Link> shortest_;
};

// The one component that each box holds, or kNoNode if it holds several.
std::vector<Node> label_boxes(const KdTree& tree, const ComponentLabels& components) {
  return tree.fold(components.labels, [](Node a, Node b) {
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
        query_leaf_(search.queries.boxes()[search.queries.leaves()[leaf]]),
        panel_(search.queries.panel(query_leaf_)),
        rows_(&search.queries.rows()[query_leaf_.first]),
        coordinates_(query_leaf_.count * tree_.dims()),
        goal_(goal) {
    unsigned lanes = 0;
    for (Index lane = 0; lane < query_leaf_.count; ++lane) {
      if (goal_.searches(rows_[lane])) lanes |= 1U << lane;
      for (Index f = 0; f < tree_.dims(); ++f) {
        coordinates_[lane * tree_.dims() + f] = panel_[f * query_leaf_.count + lane];
      }
      refresh(lane);
    }
    visit(0, lanes, Rdists{});
  }

  [[nodiscard]] Index rdists_computed() const { return rdists_computed_; }
  [[nodiscard]] Index queries() const { return query_leaf_.count; }
  [[nodiscard]] Node row(Index lane) const { return rows_[lane]; }

 private:
  // With a refinement, the limit is a distance in the tree, and not a reduced distance.
  void refresh(Index lane) {
    if (!goal_.searches(rows_[lane])) return;
    Neighbor& limit = limits_[lane] = goal_.to_beat(lane, rows_[lane]);
    if (search_.refinement == nullptr) return;
    // A distance of 0 can only be tied, so there the index still rules points out.
    if (limit.rdist > 0) limit.index = kNoNode;
    limit.rdist = search_.refinement->reach(rows_[lane], limit.rdist);
  }

  // The largest squared distance in the tree at which a point of this box may still be nearer.
  [[nodiscard]] double rdist_limit(Index lane, Index box) const {
    if (search_.refinement == nullptr) return limits_[lane].rdist;
    const double reach = limits_[lane].rdist + search_.refinement->box_slacks[box];
    return reach * reach;
  }

  [[nodiscard]] bool promising(Index lane, Index box, Neighbor bound) const {
    if (search_.refinement == nullptr) return bound < limits_[lane];
    return bound.rdist <= rdist_limit(lane, box) && bound.index < limits_[lane].index;
  }

  void visit(Index index, unsigned lanes, const Rdists& bounds) {  // NOLINT(misc-no-recursion)
    const KdTree::Box& box = tree_.boxes()[index];
    unsigned active = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = lowest_bit(lanes);
      const bool stays = promising(lane, index, {bounds[lane], box.lowest_row}) &&
                         !goal_.excludes(rows_[lane], index);
      active |= (stays ? 1U : 0U) << lane;
    }
    if (active == 0) return;
    if (box.children == 0) {
      for (; active != 0; active &= active - 1) scan(index, lowest_bit(active));
      return;
    }
    std::array<Rdists, 2> child_bounds;
    std::array<Neighbor, 2> nearness;
    for (Index side = 0; side < 2; ++side) {
      const Index child = box.children + side;
      search_.norm.box(panel_, query_leaf_.count, query_leaf_.count, tree_.dims(), tree_.low(child),
                       tree_.high(child), child_bounds[side].data());
      nearness[side] = {0, tree_.boxes()[child].lowest_row};
      for (lanes = active; lanes != 0; lanes &= lanes - 1) {
        nearness[side].rdist += child_bounds[side][lowest_bit(lanes)];
      }
    }
    rdists_computed_ += 4 * Index{query_leaf_.count};  // a box costs about two distances
    const Index near = nearness[1] < nearness[0] ? 1 : 0;
    visit(box.children + near, active, child_bounds[near]);
    visit(box.children + 1 - near, active, child_bounds[1 - near]);
  }

  void scan(Index index, Index lane) {
    const KdTree::Box& leaf = tree_.boxes()[index];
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
  const KdTree::Box& query_leaf_;
  const double* panel_;
  const Node* rows_;
  Vector coordinates_;
  Goal& goal_;
  std::array<Neighbor, kPanel> limits_;
  Index rdists_computed_ = 0;
};

template <class MakeGoal>
double sampled_share(const TreeSearch& search, const MakeGoal& make_goal) {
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
  return static_cast<double>(rdists) / static_cast<double>(queries * size_of(search.points.rows()));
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

std::vector<Link> TreeSearch::shortest_bridges(const ComponentLabels& components) const {
  const std::vector<Node> box_labels = label_boxes(points, components);
  std::vector<BridgeGoal> goals(workers.count(), BridgeGoal(components, box_labels));
  workers.for_ranges(size_of(queries.leaves()), leaves_per_task(points),
                     [&](Index first, Index last, Index worker) {
                       for (Index leaf = first; leaf < last; ++leaf) {
                         const Descent descent(*this, leaf, goals[worker]);
                       }
                     });
  std::vector<Link> shortest(components.count);
  for (const BridgeGoal& goal : goals) {
    for (Index i = 0; i < components.count; ++i)
      shortest[i] = std::min(shortest[i], goal.shortest()[i]);
  }
  return shortest;
}

double TreeSearch::nearest_share(Index k) const {
  return sampled_share(*this, [&] { return NearestGoal(k, &points == &queries); });
}

double TreeSearch::bridges_share(const ComponentLabels& components) const {
  const std::vector<Node> box_labels = label_boxes(points, components);
  return sampled_share(*this, [&] { return BridgeGoal(components, box_labels); });
}

}  // namespace uncrease::detail

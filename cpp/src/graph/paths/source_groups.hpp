// Shortest paths from many sources, a group at a time: in lanes, or by a search from each.
#pragma once

#include "graph/paths/sweep_order.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail {

/// No result depends on the size of the groups, since they are consumed one source after another.
class SourceGroups {
 public:
  /// The sources are rows, in the order of group_landmarks. `in_place` tells that the groups need
  /// no memory of their own for their distances.
  SourceGroups(const CompactGraph& graph, const Indices& sources, bool in_place, Workers& workers);

  [[nodiscard]] bool in_lanes() const { return in_lanes_; }
  /// The sources in a full group, which is also how far apart two nodes' distances lie.
  [[nodiscard]] Index stride() const { return stride_; }
  [[nodiscard]] Index count() const { return (size_of(sources_) + stride_ - 1) / stride_; }
  [[nodiscard]] Index size(Index group) const {
    return std::min(stride_, size_of(sources_) - group * stride_);
  }
  /// How many to solve at once. A group that is not in lanes keeps all threads busy by itself.
  [[nodiscard]] Index side_by_side() const { return in_lanes_ ? side_by_side_ : 1; }

  /// Returns the place of each row's distances among those written.
  std::vector<Node> solve(Index group, double* distances) const;

 private:
  bool prepare_lanes(bool scattered);

  const CompactGraph& graph_;
  Workers& workers_;
  std::vector<Node> sources_;
  std::vector<SweepOrder> pivots_;
  Index side_by_side_ = 1;
  bool in_lanes_ = false;
  Index stride_ = kPanel;
};

}  // namespace uncrease::detail

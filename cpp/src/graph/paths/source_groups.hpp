// Chooses how to solve the shortest paths from many sources, one group at a time: by sweeps or
// rounds that serve the whole group, or by a search from each source. All give the same bits.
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

  /// Whether a group is solved at once, by sweeps or by rounds.
  [[nodiscard]] bool uses_sweeps() const { return uses_sweeps_; }
  /// The sources in a full group, which is also the stride between two nodes' distances.
  [[nodiscard]] Index stride() const { return stride_; }
  [[nodiscard]] Index count() const { return (size_of(sources_) + stride_ - 1) / stride_; }
  [[nodiscard]] Index size(Index group) const {
    return std::min(stride_, size_of(sources_) - group * stride_);
  }
  /// How many groups to solve at once. Without sweeps, one group keeps all threads busy.
  [[nodiscard]] Index concurrent() const { return uses_sweeps_ ? concurrent_ : 1; }

  /// Returns the place of each row's distances among those written.
  std::vector<Node> solve(Index group, double* distances) const;

 private:
  bool prepare_sweeps(bool scattered);

  const CompactGraph& graph_;
  Workers& workers_;
  std::vector<Node> sources_;
  std::vector<SweepOrder> pivots_;
  Index concurrent_ = 1;
  bool uses_sweeps_ = false;
  bool uses_rounds_ = false;
  Index stride_ = kPanel;
};

}  // namespace uncrease::detail

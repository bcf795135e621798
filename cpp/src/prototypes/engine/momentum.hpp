// Batch steps that look ahead (Nesterov's momentum).
//
// A batch step moves a prototype only within its Voronoi region, so prototypes take many epochs to
// travel to where they are needed. Assigning the rows to where the prototypes are heading gets them
// there about four times as fast. Each step still ends at a weighted mean of rows, so no prototype
// leaves the range of the data.
#pragma once

#include "prototypes/engine/stages.hpp"

namespace uncrease::detail {

class Momentum {
 public:
  /// Runs one batch epoch and returns its statistics. From the third step on, it looks ahead by
  /// this share of the last step, provided that a step ends at a mean of the rows that a prototype
  /// won.
  Statistics step(EpochState& state, const Stage& stage, double share);
  /// Follows a change of the prototypes: number i of `now` was number kept[i]. One whose number is
  /// past the last is new, and starts at rest.
  void keep(const Indices& kept, MatrixView now);

 private:
  Index steps_ = 0;
  Matrix previous_;  // the prototypes before the last step
};

}  // namespace uncrease::detail

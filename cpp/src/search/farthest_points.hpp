// Each row's key to its nearest landmark, brought up to date only when it could be the largest.
//
// A stale key is an upper bound. So a row rests until the farthest row's key has fallen to its
// own, and then meets the landmarks that it missed only until one puts it to rest again. This
// needs no triangle inequality, and so works in every space and with any rounding.
#pragma once

#include "search/index.hpp"

namespace uncrease::detail {

class FarthestPoints {
 public:
  FarthestPoints(const SearchIndex& points, const Indices& candidates, Workers& workers);

  void add(Node landmark) { landmarks_.push_back(landmark); }
  /// The row with the largest key, lowest first among equals.
  Neighbor farthest();

 private:
  struct Row {
    double rdist = kInf;
    Node index = 0;
    Node landmarks_met = 0;
  };

  void catch_up(Row& row, double floor) const;
  void wake_rows();

  SearchIndex::Rdists rdists_;
  Workers& workers_;
  std::vector<Node> landmarks_;
  std::vector<Row> resting_;  // all have keys below floor_
  std::vector<Row> awake_;    // a heap
  double floor_ = kInf;
};

}  // namespace uncrease::detail

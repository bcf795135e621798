// Lazy farthest-point sampling. A row's distance to its nearest landmark is refreshed only while it
// could be the largest, and then only until one landmark shows that it is not.
//
// A stale distance is an upper bound, and a minimum has the same bits in any order. So the result
// is that of updating every row after every landmark, in every metric.
#pragma once

#include "search/index.hpp"

namespace uncrease::detail {

class FarthestPoints {
 public:
  FarthestPoints(const SearchIndex& points, const Indices& candidates, Workers& workers);

  void add(Node landmark) { landmarks_.push_back(landmark); }
  /// The row that is farthest from its nearest landmark. Ties go to the lowest row.
  Neighbor farthest();

 private:
  struct Row {
    double rdist = kInf;
    Node index = 0;
    Node landmarks_seen = 0;
  };

  void refresh(Row& row, double floor) const;
  void activate_rows();

  SearchIndex::Rdists rdists_;
  Workers& workers_;
  std::vector<Node> landmarks_;
  std::vector<Row> deferred_;  // their distances are all below floor_
  std::vector<Row> active_;    // a heap
  double floor_ = kInf;
};

/// Starts with `first`, and adds the farthest row until there are `count` or only copies are left.
/// The sampler has the methods of FarthestPoints. `stage` names the progress.
template <class Sampler>
Indices sample_farthest(Sampler sampler, Index first, Index count, const char* stage,
                        Workers& workers) {
  Indices landmarks{first};
  while (size_of(landmarks) < count) {
    workers.report(stage, static_cast<double>(landmarks.size()) / static_cast<double>(count));
    sampler.add(static_cast<Node>(landmarks.back()));
    const Neighbor farthest = sampler.farthest();
    if (farthest.rdist == 0) break;
    landmarks.push_back(farthest.index);
  }
  return landmarks;
}

}  // namespace uncrease::detail

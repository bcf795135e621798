#include "search/farthest_points.hpp"

#include <array>

#include "numeric/arrays.hpp"

namespace uncrease::detail {

FarthestPoints::FarthestPoints(const SearchIndex& points, const Indices& candidates,
                               Workers& workers)
    : rdists_(points.rdists(workers)), workers_(workers), resting_(candidates.size()) {
  for (Index i = 0; i < size_of(candidates); ++i)
    resting_[i].index = static_cast<Node>(candidates[i]);
}

void FarthestPoints::catch_up(Row& row, double floor) const {
  std::array<double, 8> rdists;
  while (row.rdist >= floor && row.rdist > 0 && row.landmarks_met < size_of(landmarks_)) {
    const Index count = std::min(size_of(rdists), size_of(landmarks_) - row.landmarks_met);
    rdists_(row.index, &landmarks_[row.landmarks_met], count, rdists.data());
    for (Index i = 0; i < count; ++i) row.rdist = std::min(row.rdist, rdists[i]);
    row.landmarks_met += static_cast<Node>(count);
  }
}

// Lowers the floor past about an eighth of the resting rows. They catch up in parallel and in row
// order, and only the few that stay above the floor enter the heap.
void FarthestPoints::wake_rows() {
  Vector sample;
  const Index step = std::max<Index>(1, size_of(resting_) / 256);
  for (Index i = 0; i < size_of(resting_); i += step) sample.push_back(resting_[i].rdist);
  const auto pick = sample.begin() + size_of(sample) / 8;
  std::nth_element(sample.begin(), pick, sample.end(), std::greater<>());
  floor_ = *pick;

  workers_.for_ranges(size_of(resting_), 512, [&](Index first, Index last, Index) {
    for (Index i = first; i < last; ++i) {
      if (resting_[i].rdist >= floor_) catch_up(resting_[i], floor_);
    }
  });
  const auto wakes = [this](const Row& row) {
    if (row.rdist >= floor_) awake_.push_back(row);
    return row.rdist >= floor_;
  };
  resting_.erase(std::remove_if(resting_.begin(), resting_.end(), wakes), resting_.end());
}

Neighbor FarthestPoints::farthest() {
  const auto nearer = [](const Row& a, const Row& b) {
    return a.rdist < b.rdist || (a.rdist == b.rdist && a.index > b.index);
  };
  for (Index visits = 1;; ++visits) {
    if (visits % 256 == 0) workers_.poll();
    if (awake_.empty()) {
      wake_rows();
      std::make_heap(awake_.begin(), awake_.end(), nearer);
      continue;
    }
    const Row& top = awake_.front();
    if (top.rdist == 0 || top.landmarks_met == size_of(landmarks_)) return {top.rdist, top.index};
    std::pop_heap(awake_.begin(), awake_.end(), nearer);
    catch_up(awake_.back(), floor_);
    if (awake_.back().rdist >= floor_) {
      std::push_heap(awake_.begin(), awake_.end(), nearer);
    } else {
      resting_.push_back(awake_.back());
      awake_.pop_back();
    }
  }
}

}  // namespace uncrease::detail

#include "graph/coverage.hpp"

#include <array>

#include "numeric/arrays.hpp"

namespace uncrease::detail {

Coverage::Coverage(const SearchIndex& points, const Indices& candidates, Workers& workers)
    : keys_(points.keys(workers)), workers_(workers), resting_(candidates.size()) {
  for (Index i = 0; i < size_of(candidates); ++i)
    resting_[i].index = static_cast<Node>(candidates[i]);
}

void Coverage::catch_up(Row& row, double floor) const {
  std::array<double, 8> keys;
  while (row.key >= floor && row.key > 0 && row.landmarks_met < size_of(landmarks_)) {
    const Index count = std::min(size_of(keys), size_of(landmarks_) - row.landmarks_met);
    keys_(row.index, &landmarks_[row.landmarks_met], count, keys.data());
    for (Index i = 0; i < count; ++i) row.key = std::min(row.key, keys[i]);
    row.landmarks_met += static_cast<Node>(count);
  }
}

// Lowers the floor past about an eighth of the resting rows. They catch up in parallel and in row
// order, and only the few that stay above the floor enter the heap.
void Coverage::wake_rows() {
  Vector sample;
  const Index step = std::max<Index>(1, size_of(resting_) / 256);
  for (Index i = 0; i < size_of(resting_); i += step) sample.push_back(resting_[i].key);
  const auto pick = sample.begin() + size_of(sample) / 8;
  std::nth_element(sample.begin(), pick, sample.end(), std::greater<>());
  floor_ = *pick;

  workers_.for_ranges(size_of(resting_), 512, [&](Index first, Index last, Index) {
    for (Index i = first; i < last; ++i) {
      if (resting_[i].key >= floor_) catch_up(resting_[i], floor_);
    }
  });
  const auto wakes = [this](const Row& row) {
    if (row.key >= floor_) awake_.push_back(row);
    return row.key >= floor_;
  };
  resting_.erase(std::remove_if(resting_.begin(), resting_.end(), wakes), resting_.end());
}

Neighbor Coverage::farthest() {
  const auto nearer = [](const Row& a, const Row& b) {
    return a.key < b.key || (a.key == b.key && a.index > b.index);
  };
  for (Index visits = 1;; ++visits) {
    if (visits % 256 == 0) workers_.poll();
    if (awake_.empty()) {
      wake_rows();
      std::make_heap(awake_.begin(), awake_.end(), nearer);
      continue;
    }
    const Row& top = awake_.front();
    if (top.key == 0 || top.landmarks_met == size_of(landmarks_)) return {top.key, top.index};
    std::pop_heap(awake_.begin(), awake_.end(), nearer);
    catch_up(awake_.back(), floor_);
    if (awake_.back().key >= floor_) {
      std::push_heap(awake_.begin(), awake_.end(), nearer);
    } else {
      resting_.push_back(awake_.back());
      awake_.pop_back();
    }
  }
}

}  // namespace uncrease::detail

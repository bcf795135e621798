#include "search/farthest_points.hpp"

#include <array>

#include "numeric/arrays.hpp"

namespace uncrease::detail {

FarthestPoints::FarthestPoints(const SearchIndex& points, const Indices& candidates,
                               Workers& workers)
    : rdists_(points.rdists(workers)), workers_(workers), deferred_(candidates.size()) {
  for (Index i = 0; i < size_of(candidates); ++i)
    deferred_[i].index = static_cast<Node>(candidates[i]);
}

void FarthestPoints::refresh(Row& row, double floor) const {
  std::array<double, 8> rdists;
  while (row.rdist >= floor && row.rdist > 0 && row.landmarks_seen < size_of(landmarks_)) {
    const Index count = std::min(size_of(rdists), size_of(landmarks_) - row.landmarks_seen);
    rdists_(row.index, &landmarks_[row.landmarks_seen], count, rdists.data());
    for (Index i = 0; i < count; ++i) row.rdist = std::min(row.rdist, rdists[i]);
    row.landmarks_seen += static_cast<Node>(count);
  }
}

// Lowers the floor past about an eighth of the deferred rows. Those are refreshed in parallel and
// in row order, and only the few that stay above the floor enter the heap.
void FarthestPoints::activate_rows() {
  Vector sample;
  const Index step = std::max<Index>(1, size_of(deferred_) / 256);
  for (Index i = 0; i < size_of(deferred_); i += step) sample.push_back(deferred_[i].rdist);
  const auto pick = sample.begin() + size_of(sample) / 8;
  std::nth_element(sample.begin(), pick, sample.end(), std::greater<>());
  floor_ = *pick;

  workers_.for_ranges(size_of(deferred_), 512, [&](Index first, Index last, Index) {
    for (Index i = first; i < last; ++i) {
      if (deferred_[i].rdist >= floor_) refresh(deferred_[i], floor_);
    }
  });
  const auto activates = [this](const Row& row) {
    if (row.rdist >= floor_) active_.push_back(row);
    return row.rdist >= floor_;
  };
  deferred_.erase(std::remove_if(deferred_.begin(), deferred_.end(), activates), deferred_.end());
}

Neighbor FarthestPoints::farthest() {
  const auto nearer = [](const Row& a, const Row& b) {
    return a.rdist < b.rdist || (a.rdist == b.rdist && a.index > b.index);
  };
  for (Index visits = 1;; ++visits) {
    if (visits % 256 == 0) workers_.poll();
    if (active_.empty()) {
      activate_rows();
      std::make_heap(active_.begin(), active_.end(), nearer);
      continue;
    }
    const Row& top = active_.front();
    if (top.rdist == 0 || top.landmarks_seen == size_of(landmarks_)) return {top.rdist, top.index};
    std::pop_heap(active_.begin(), active_.end(), nearer);
    refresh(active_.back(), floor_);
    if (active_.back().rdist >= floor_) {
      std::push_heap(active_.begin(), active_.end(), nearer);
    } else {
      deferred_.push_back(active_.back());
      active_.pop_back();
    }
  }
}

}  // namespace uncrease::detail

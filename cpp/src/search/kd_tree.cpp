#include "search/kd_tree.hpp"

#include <numeric>
#include <utility>

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {

KdTree::KdTree(MatrixView points, Workers& workers)
    : dims_(points.cols),
      boxes_{{0, static_cast<Node>(points.rows)}},
      rows_(points.rows),
      panels_(points.rows * dims_ + kPanel) {
  std::iota(rows_.begin(), rows_.end(), 0);
  // The tree is built level by level, since the boxes of one level are independent.
  for (Index first = 0, depth = 0; first < size_of(boxes_); ++depth) {
    const Index count = size_of(boxes_) - first;
    corners_.resize(2 * boxes_.size() * dims_);
    std::vector<Node> cuts(count);
    workers.for_ranges(count, grain_for(8 * points.rows / count * dims_),
                       [&](Index from, Index to, Index) {
                         for (Index i = from; i < to; ++i) {
                           measure(points, first + i);
                           cuts[i] = split(points, first + i, depth);
                         }
                       });
    for (Index i = 0; i < count; ++i) {
      const Box box = boxes_[first + i];
      if (cuts[i] == 0) {
        leaves_.push_back(static_cast<Node>(first + i));
        continue;
      }
      boxes_[first + i].children = static_cast<Node>(boxes_.size());
      boxes_.push_back({box.first, cuts[i]});
      boxes_.push_back({box.first + cuts[i], box.count - cuts[i]});
    }
    first += count;
  }
  std::sort(leaves_.begin(), leaves_.end(),
            [this](Node a, Node b) { return boxes_[a].first < boxes_[b].first; });
  std::fill_n(&panels_[points.rows * dims_], kPanel, 0.0);
}

void KdTree::measure(MatrixView points, Index box) {
  const Node* rows = &rows_[boxes_[box].first];
  const Index count = boxes_[box].count;
  double* low = &corners_[2 * box * dims_];
  double* high = low + dims_;
  std::copy_n(points.row(rows[0]), dims_, low);
  std::copy_n(points.row(rows[0]), dims_, high);
  for (Index i = 1; i < count; ++i) {
    if (i + 8 < count) prefetch(points.row(rows[i + 8]));
    const double* point = points.row(rows[i]);
    for (Index f = 0; f < dims_; ++f) {
      low[f] = std::min(low[f], point[f]);
      high[f] = std::max(high[f], point[f]);
    }
  }
  boxes_[box].lowest_row = *std::min_element(rows, rows + count);
}

// Returns the size of the first child, or 0 after filling the panel of a leaf.
Node KdTree::split(MatrixView points, Index box, Index depth) {
  Node* rows = &rows_[boxes_[box].first];
  const Node count = boxes_[box].count;
  if (count <= kPanel) {
    double* panel = &panels_[boxes_[box].first * dims_];
    for (Index i = 0; i < count; ++i) {
      for (Index f = 0; f < dims_; ++f) panel[f * count + i] = points(rows[i], f);
    }
    return 0;
  }
  Index axis = 0;
  for (Index f = 1; f < dims_; ++f) {
    if (high(box)[f] - low(box)[f] > high(box)[axis] - low(box)[axis]) axis = f;
  }
  // The middle of the box tends to fall between clusters, which keeps their boxes small.
  const double middle = (low(box)[axis] + high(box)[axis]) / 2;
  Node cut = 0;
  for (Node i = 0; i < count; ++i) {
    if (i + 8 < count) prefetch(points.row(rows[i + 8]) + axis);
    std::swap(rows[i], rows[cut]);
    cut += points(rows[cut], axis) < middle ? 1 : 0;
  }
  // In deep levels, the median replaces a lopsided cut, which bounds the depth. It also orders
  // copies of one point by row, so that a search can skip all but the lowest.
  constexpr Index kFreeLevels = 16;
  if (cut > 0 && (depth < kFreeLevels || std::min(cut, count - cut) >= count / 8)) return cut;
  std::nth_element(rows, rows + count / 2, rows + count, [&](Node a, Node b) {
    return std::pair(points(a, axis), a) < std::pair(points(b, axis), b);
  });
  return count / 2;
}

}  // namespace uncrease::detail

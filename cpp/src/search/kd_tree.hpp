// A k-d tree. Each node is the bounding box of its points, and each leaf holds one panel. Its shape
// changes no bit of any result, since a search skips only boxes that cannot hold a nearer point.
#pragma once

#include <vector>

#include "numeric/buffer.hpp"
#include "numeric/kernel_types.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

class KdTree {
 public:
  struct Box {
    Node first = 0;  ///< its points are rows()[first .. first + count)
    Node count = 0;
    Node lowest_row = 0;
    Node children = 0;  ///< the boxes `children` and `children + 1`; 0 for a leaf
  };

  KdTree(MatrixView points, Workers& workers);

  [[nodiscard]] Index dims() const { return dims_; }
  [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }
  [[nodiscard]] const std::vector<Node>& leaves() const { return leaves_; }
  [[nodiscard]] const std::vector<Node>& rows() const { return rows_; }
  [[nodiscard]] const double* low(Index box) const { return &corners_[2 * box * dims_]; }
  [[nodiscard]] const double* high(Index box) const { return low(box) + dims_; }
  /// A leaf's points, column by column, with the stride leaf.count.
  [[nodiscard]] const double* panel(const Box& leaf) const { return &panels_[leaf.first * dims_]; }

  /// Combines the values of each box's rows.
  template <class T, class Combine>
  [[nodiscard]] std::vector<T> fold(const std::vector<T>& by_row, const Combine& combine) const {
    std::vector<T> by_box(boxes_.size());
    for (std::size_t c = boxes_.size(); c-- > 0;) {
      const Box& box = boxes_[c];
      if (box.children != 0) {
        by_box[c] = combine(by_box[box.children], by_box[box.children + 1]);
        continue;
      }
      by_box[c] = by_row[rows_[box.first]];
      for (Node i = 1; i < box.count; ++i)
        by_box[c] = combine(by_box[c], by_row[rows_[box.first + i]]);
    }
    return by_box;
  }

 private:
  void measure(MatrixView points, Index box);
  Node split(MatrixView points, Index box, Index depth);

  Index dims_;
  std::vector<Box> boxes_;
  std::vector<Node> leaves_;
  std::vector<Node> rows_;
  Vector corners_;
  Buffer<double> panels_;
};

}  // namespace uncrease::detail

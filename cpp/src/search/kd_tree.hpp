// A k-d tree with tight boxes, whose leaves are panels.
#pragma once

#include <vector>

#include "numeric/buffer.hpp"
#include "numeric/kernel_types.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

class KdTree {
 public:
  struct Cell {
    Node first = 0;  ///< its points are rows()[first .. first + count)
    Node count = 0;
    Node lowest_row = 0;
    Node children = 0;  ///< cells `children` and `children + 1`; 0 for a leaf
  };

  KdTree(MatrixView points, Workers& workers);

  [[nodiscard]] Index dims() const { return dims_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  [[nodiscard]] const std::vector<Node>& leaves() const { return leaves_; }
  [[nodiscard]] const std::vector<Node>& rows() const { return rows_; }
  [[nodiscard]] const double* low(Index cell) const { return &boxes_[2 * cell * dims_]; }
  [[nodiscard]] const double* high(Index cell) const { return low(cell) + dims_; }
  /// A leaf's points, feature-major with stride leaf.count.
  [[nodiscard]] const double* panel(const Cell& leaf) const { return &panels_[leaf.first * dims_]; }

  /// Combines the values of each cell's rows.
  template <class T, class Combine>
  [[nodiscard]] std::vector<T> fold(const std::vector<T>& by_row, const Combine& combine) const {
    std::vector<T> by_cell(cells_.size());
    for (std::size_t c = cells_.size(); c-- > 0;) {
      const Cell& cell = cells_[c];
      if (cell.children != 0) {
        by_cell[c] = combine(by_cell[cell.children], by_cell[cell.children + 1]);
        continue;
      }
      by_cell[c] = by_row[rows_[cell.first]];
      for (Node i = 1; i < cell.count; ++i)
        by_cell[c] = combine(by_cell[c], by_row[rows_[cell.first + i]]);
    }
    return by_cell;
  }

 private:
  void measure(MatrixView points, Index cell);
  Node split(MatrixView points, Index cell, Index depth);

  Index dims_;
  std::vector<Cell> cells_;
  std::vector<Node> leaves_;
  std::vector<Node> rows_;
  Vector boxes_;
  Buffer<double> panels_;
};

}  // namespace uncrease::detail

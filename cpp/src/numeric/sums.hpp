// Sums in ascending index order from +0.0, and products made of them.
#pragma once

#include <algorithm>

#include "numeric/workers.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease::detail {

/// A sum over all rows of a data set goes in blocks of this many, whose totals meet in a tree.
inline constexpr Index kRowBlock = 4096;

double ordered_sum(const double* values, Index count);
double blocked_sum(const Vector& values);
double blocked_mean(const Vector& values);
void add_to(Vector& total, const Vector& part);
inline void add_to(Matrix& total, const Matrix& part) { add_to(total.values, part.values); }
inline void add_to(double& total, const double& part) { total += part; }

/// Adds parts 0 and 1, 2 and 3, and so on, and then those sums likewise; an odd one waits. So each
/// aligned run of 2^j parts is a subtree, which a thread or a machine can add by itself.
template <class T>
class TreeSum {
 public:
  explicit TreeSum(void (*add)(T&, const T&) = add_to) : add_(add) {}

  void push(T part) {
    waiting_.push_back(std::move(part));
    for (Index count = ++count_; count % 2 == 0; count /= 2) join();
  }

  /// Needs at least one part.
  T total() {
    while (waiting_.size() > 1) join();
    return std::move(waiting_.back());
  }

 private:
  void join() {
    add_(waiting_[waiting_.size() - 2], waiting_.back());
    waiting_.pop_back();
  }

  void (*add_)(T&, const T&);
  std::vector<T> waiting_;
  Index count_ = 0;
};

/// The tree's sum of part(first, last) over the blocks of that many rows.
template <class Part>
auto sum_over_blocks(Index rows, const Part& part) {
  TreeSum<decltype(part(0, 0))> sum;
  for (Index first = 0; first < std::max<Index>(rows, 1); first += kRowBlock) {
    sum.push(part(first, std::min(first + kRowBlock, rows)));
  }
  return sum.total();
}

inline double dot(const double* a, const double* b, Index count) {
  double sum = 0;
  for (Index i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}
inline double squared_norm(const double* a, Index count) { return dot(a, a, count); }
inline double squared_distance(const double* a, const double* b, Index count) {
  double sum = 0;
  for (Index i = 0; i < count; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}
double largest_magnitude(const double* values, Index count);

/// left times right.
Matrix product(MatrixView left, MatrixView right, Workers& workers);
/// The transpose of left, times right. The sum over their rows is blocked.
Matrix cross_product(MatrixView left, MatrixView right, Workers& workers);
/// The bits of cross_product(rows, rows), from about half of its products.
Matrix gram_matrix(MatrixView rows, Workers& workers);
Vector column_means(MatrixView matrix);

}  // namespace uncrease::detail

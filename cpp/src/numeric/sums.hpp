// Sums in ascending index order from +0.0, and products made of them.
#pragma once

#include <algorithm>

#include "numeric/workers.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease::detail {

/// Sums over all rows use blocks of this many rows, whose totals are added in a fixed binary tree.
inline constexpr Index kRowBlock = 4096;

double ordered_sum(const double* values, Index count);
double blocked_sum(const Vector& values);
double blocked_mean(const Vector& values);
void add_to(Vector& total, const Vector& part);
inline void add_to(Matrix& total, const Matrix& part) { add_to(total.values, part.values); }
inline void add_to(double& total, const double& part) { total += part; }

/// Adds the parts pairwise in a fixed binary tree: 0 + 1, 2 + 3, and so on upwards. Each aligned
/// run of 2^j parts is a subtree, which a thread or a machine can sum alone.
template <class T>
class TreeSum {
 public:
  explicit TreeSum(void (*add)(T&, const T&) = add_to) : add_(add) {}

  void push(T part) {
    pending_.push_back(std::move(part));
    for (Index count = ++count_; count % 2 == 0; count /= 2) join();
  }

  /// Needs at least one part.
  T total() {
    while (pending_.size() > 1) join();
    return std::move(pending_.back());
  }

 private:
  void join() {
    add_(pending_[pending_.size() - 2], pending_.back());
    pending_.pop_back();
  }

  void (*add_)(T&, const T&);
  std::vector<T> pending_;
  Index count_ = 0;
};

/// Sums part(first, last) over the blocks of kRowBlock rows, in a TreeSum.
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

Matrix product(MatrixView left, MatrixView right, Workers& workers);
/// The transpose of left, times right. The sum over their rows is blocked.
Matrix cross_product(MatrixView left, MatrixView right, Workers& workers);
/// Returns the same bits as cross_product(rows, rows), from about half of its products.
Matrix gram_matrix(MatrixView rows, Workers& workers);
Vector column_means(MatrixView matrix);

}  // namespace uncrease::detail

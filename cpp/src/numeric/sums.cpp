#include "numeric/sums.hpp"

#include <array>
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/product_kernels.hpp"

namespace uncrease::detail {

double ordered_sum(const double* values, Index count) {
  double sum = 0;
  for (Index i = 0; i < count; ++i) sum += values[i];
  return sum;
}

double blocked_sum(const Vector& values) {
  return sum_over_blocks(size_of(values), [&](Index first, Index last) {
    return ordered_sum(values.data() + first, last - first);
  });
}

double blocked_mean(const Vector& values) {
  return blocked_sum(values) / static_cast<double>(values.size());
}

void add_to(Vector& total, const Vector& part) {
  for (Index i = 0; i < size_of(total); ++i) total[i] += part[i];
}

double largest_magnitude(const double* values, Index count) {
  std::array<double, 8> ways{};  // independent accumulators, which pipeline
  Index i = 0;
  for (; i + size_of(ways) <= count; i += size_of(ways)) {
    for (Index way = 0; way < size_of(ways); ++way)
      ways[way] = std::max(ways[way], std::abs(values[i + way]));
  }
  for (; i < count; ++i) ways[0] = std::max(ways[0], std::abs(values[i]));
  return *std::max_element(ways.begin(), ways.end());
}

namespace {

// Adds left times right to `sum`, where left(r, j) = left[r * row_step + j * inner_step].
void add_product(const double* left, Index row_step, Index inner_step, MatrixView right,
                 Matrix& sum, Workers& workers) {
  const auto add = workers.kernels<ProductKernels>().add_product;
  // A slab of `right` (256 KiB) stays in cache while a task's rows pass over it.
  const Index slab = std::max<Index>(16, 32768 / std::max<Index>(right.cols, 1));
  const Index grain = 4 * std::max<Index>(4, grain_for(right.rows * right.cols));
  workers.for_ranges(sum.rows, grain, [&](Index first, Index last, Index) {
    for (Index j = 0; j < right.rows; j += slab) {
      add(left + first * row_step + j * inner_step, row_step, inner_step, last - first,
          right.row(j), std::min(slab, right.rows - j), right.cols, sum.row(first));
    }
  });
}

}  // namespace

Matrix product(MatrixView left, MatrixView right, Workers& workers) {
  Matrix result(left.rows, right.cols);
  add_product(left.data, left.cols, 1, right, result, workers);
  return result;
}

Matrix cross_product(MatrixView left, MatrixView right, Workers& workers) {
  return sum_over_blocks(left.rows, [&](Index first, Index last) {
    Matrix block(left.cols, right.cols);
    add_product(left.row(first), 1, left.cols, row_range(right, first, last), block, workers);
    return block;
  });
}

Matrix gram_matrix(MatrixView rows, Workers& workers) {
  constexpr Index kBand = 96;  // columns per band, which is copied to stay contiguous in cache
  const Index bands = (rows.cols + kBand - 1) / kBand;
  if (bands < 3) return cross_product(rows, rows, workers);
  const auto add = workers.kernels<ProductKernels>().add_product;
  Matrix gram(rows.cols, rows.cols);
  workers.for_each(bands, [&](Index task, Index) {
    const Index first = (bands - 1 - task) * kBand;
    const Index last = std::min(first + kBand, rows.cols);
    Matrix band(kBand, last - first);
    const Matrix sums = sum_over_blocks(rows.rows, [&](Index from, Index to) {
      Matrix block(last, band.cols);
      for (; from < to; from += band.rows) {
        workers.poll();
        const Index count = std::min(band.rows, to - from);
        for (Index r = 0; r < count; ++r)
          std::copy_n(rows.row(from + r) + first, band.cols, band.row(r));
        add(rows.row(from), 1, rows.cols, last, band.row(0), count, band.cols, block.row(0));
      }
      return block;
    });
    for (Index a = 0; a < last; ++a) {
      for (Index b = first; b < last; ++b) gram(a, b) = gram(b, a) = sums(a, b - first);
    }
  });
  return gram;
}

Vector column_means(MatrixView matrix) {
  Vector means = sum_over_blocks(matrix.rows, [&](Index first, Index last) {
    Vector block(matrix.cols);
    for (Index r = first; r < last; ++r) {
      for (Index c = 0; c < matrix.cols; ++c) block[c] += matrix(r, c);
    }
    return block;
  });
  for (double& mean : means) mean /= static_cast<double>(matrix.rows);
  return means;
}

}  // namespace uncrease::detail

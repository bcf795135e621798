#include "prototypes/engine/neighborhood.hpp"

#include "numeric/arrays.hpp"
#include "numeric/buffer.hpp"
#include "numeric/product_kernels.hpp"
#include "numeric/small_matrices.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/engine/schedule.hpp"
#include "spaces/distance_kernels.hpp"

namespace uncrease::detail {
namespace {

// Divides each row by its first entry, the weight, and drops it. Zero weight gives zeros.
Matrix weighted_means(const Matrix& sums) {
  Matrix means(sums.rows, sums.cols - 1);
  for (Index r = 0; r < sums.rows; ++r) {
    if (sums(r, 0) == 0) continue;
    for (Index c = 0; c < means.cols; ++c) means(r, c) = sums(r, c + 1) / sums(r, 0);
  }
  return means;
}

// The sum over i of weights[i] * term(row, squared distance from `centre` to that row), for the
// rows first + i * step of `points`.
class WeightedSquares {
 public:
  WeightedSquares(MatrixView points, Workers& workers)
      : points_(points), listed_(workers.kernels<DistanceKernels>().squared.listed) {}

  template <class Term>
  double around(const double* centre, const double* weights, Index count, Index first, Index step,
                const Term& term) {
    rows_.clear();
    for (Index i = 0; i < count; ++i) {
      if (weights[i] > 0) rows_.push_back(static_cast<Node>(first + i * step));
    }
    squares_.resize(rows_.size());
    listed_(centre, 0, points_.data, rows_.data(), size_of(rows_), points_.cols, squares_.data());
    double sum = 0;
    for (Index i = 0, at = 0; i < count; ++i) {
      if (weights[i] > 0) sum += weights[i] * term(first + i * step, squares_[at++]);
    }
    return sum;
  }

 private:
  MatrixView points_;
  decltype(DistanceKernels::Norm::listed) listed_;
  std::vector<Node> rows_;
  Vector squares_;
};

}  // namespace

Neighborhood::Neighborhood(const Grid& grid, double sigma)
    : grid_(grid), shifts_(is_hexagonal(grid) ? 2 : 1) {
  const auto weight = [=](Index part) {
    return decay(static_cast<double>(part) / 8 / sigma / sigma);
  };
  for (Index shift = 1 - shifts_; shift < shifts_; ++shift) {
    for (Index columns = 1 - grid.width; columns < grid.width; ++columns) {
      across_[shift + 1].push_back(weight(horizontal_term(grid, 2 * columns + shift)));
    }
  }
  for (Index rows = 1 - grid.height; rows < grid.height; ++rows) {
    down_.push_back(weight(vertical_term(grid, rows)));
  }
}

const double* Neighborhood::across(Index row, Index shift, Index column) const {
  return &across_[shift_of(grid_, row) - shift + 1][grid_.width - 1 - column];
}

void Neighborhood::fill(Index winner, double rate, double* out) const {
  const Index width = grid_.width;
  const Index own_row = winner / width;
  const Index column = winner % width;
  for (Index row = 0; row < grid_.height; ++row, out += width) {
    const double factor = rate * down(own_row)[row];
    const double* weights = across(row, shift_of(grid_, own_row), column);
    for (Index c = 0; c < width; ++c) out[c] = factor * weights[c];
  }
}

// Row (shift * height + r) * width + c smooths grid row r around column c of a row with that shift.
Matrix Neighborhood::smooth_across(MatrixView values, Workers& workers) const {
  const auto add_product = workers.kernels<ProductKernels>().add_product;
  const Index width = grid_.width;
  Matrix sums = large_matrix(shifts_ * grid_.units(), values.cols);
  const Index grain = 4 * grain_for(width * values.cols);
  workers.for_ranges(sums.rows, grain, [&](Index first, Index last, Index) {
    while (first < last) {
      const Index row = first / width % grid_.height;
      const Index count = std::min(last - first, width - first % width);
      add_product(across(row, first / grid_.units(), first % width), -1, 1, count,
                  values.row(row * width), width, values.cols, sums.row(first));
      first += count;
    }
  });
  return sums;
}

Matrix Neighborhood::smooth_down(const Matrix& rows, Workers& workers) const {
  const auto add_product = workers.kernels<ProductKernels>().add_product;
  const Index length = grid_.width * rows.cols;
  Matrix sums = large_matrix(grid_.units(), rows.cols);
  const Index grain = 4 * grain_for(grid_.height * length);
  workers.for_ranges(grid_.height, grain, [&](Index first, Index last, Index) {
    for (Index row = first; row < last; ++row) {
      add_product(down(row), 0, 1, 1, rows.row(shift_of(grid_, row) * grid_.units()), grid_.height,
                  length, sums.row(row * grid_.width));
    }
  });
  return sums;
}

Matrix Neighborhood::smooth(MatrixView values, Workers& workers) const {
  return smooth_down(smooth_across(values, workers), workers);
}

// The variance is computed as that within grid rows plus that between them. Unlike a difference of
// second moments, this has no cancellation.
NeighborhoodMoments Neighborhood::moments(MatrixView prototypes, Workers& workers) const {
  const Index units = grid_.units();
  const Index width = grid_.width;
  Matrix counted(units, 1 + prototypes.cols);
  side_by_side({{Vector(units, 1).data(), units, 1}, prototypes}, counted.row(0));
  const Matrix row_sums = smooth_across(counted, workers);
  const Matrix row_means = weighted_means(row_sums);
  const Matrix sums = smooth_down(row_sums, workers);
  NeighborhoodMoments result{weighted_means(sums), Vector(units)};

  const Index grain = grain_for((width + grid_.height) * prototypes.cols);
  Vector within(row_sums.rows);
  workers.for_ranges(row_sums.rows, grain, [&](Index first, Index last, Index) {
    WeightedSquares squares(prototypes, workers);
    for (Index i = first; i < last; ++i) {
      const Index row = i / width % grid_.height;
      within[i] = squares.around(row_means.row(i), across(row, i / units, i % width), width,
                                 row * width, 1, [](Index, double square) { return square; });
    }
  });
  workers.for_ranges(units, grain, [&](Index first, Index last, Index) {
    WeightedSquares squares(row_means, workers);
    const auto term = [&](Index i, double square) { return row_sums(i, 0) * square + within[i]; };
    for (Index unit = first; unit < last; ++unit) {
      const Index top = shift_of(grid_, unit / width) * units + unit % width;
      result.variances[unit] = squares.around(result.means.row(unit), down(unit / width),
                                              grid_.height, top, width, term) /
                               sums(unit, 0);
    }
  });
  return result;
}

}  // namespace uncrease::detail

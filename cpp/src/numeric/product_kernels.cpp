#include "numeric/product_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

struct Operands {
  const double* left;
  Index row_step;
  Index inner_step;
  const double* right;
  Index inner;
  Index cols;
  double* sum;
};

template <class Lanes, int Rows, int Wide>
UNCREASE_INLINE Index add_tiles(const Operands& in, Index row, Index col) {
  constexpr Index kWidth = sizeof(Lanes) / 8;
  for (; col + Wide * kWidth <= in.cols; col += Wide * kWidth) {
    double* out = in.sum + row * in.cols + col;
    Lanes tile[Rows][Wide];
    UNCREASE_UNROLL
    for (int i = 0; i < Rows * Wide; ++i) {
      tile[i / Wide][i % Wide] = load_as<Lanes>(out + i / Wide * in.cols + i % Wide * kWidth);
    }
    for (Index j = 0; j < in.inner; ++j) {
      UNCREASE_UNROLL
      for (int i = 0; i < Rows * Wide; ++i) {
        tile[i / Wide][i % Wide] +=
            in.left[(row + i / Wide) * in.row_step + j * in.inner_step] *
            load_as<Lanes>(in.right + j * in.cols + col + i % Wide * kWidth);
      }
    }
    UNCREASE_UNROLL
    for (int i = 0; i < Rows * Wide; ++i) {
      store(out + i / Wide * in.cols + i % Wide * kWidth, tile[i / Wide][i % Wide]);
    }
  }
  return col;
}

// Handles the columns from `col` on, which do not fill a vector, as the last lanes of one.
template <int Rows>
UNCREASE_INLINE void add_rest(const Operands& in, Index row, Index col) {
  const Index first = in.cols - kDoubles;
  double* out = in.sum + row * in.cols + first;
  Doubles tile[Rows];
  UNCREASE_UNROLL
  for (int i = 0; i < Rows; ++i) tile[i] = load(out + i * in.cols);
  for (Index j = 0; j < in.inner; ++j) {
    UNCREASE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      tile[i] += in.left[(row + i) * in.row_step + j * in.inner_step] *
                 load(in.right + j * in.cols + first);
    }
  }
  for (int i = 0; i < Rows; ++i) {
    double lanes[kDoubles];
    store(lanes, tile[i]);
    for (Index lane = col - first; lane < kDoubles; ++lane) out[i * in.cols + lane] = lanes[lane];
  }
}

template <int Rows>
void add_rows(const Operands& in, Index row) {
  Index col = add_tiles<Doubles, Rows, 8 / Rows>(in, row, 0);
  col = add_tiles<Doubles, Rows, 1>(in, row, col);
  if (col > 0 && col + 1 < in.cols) {
    add_rest<Rows>(in, row, col);
  } else {
    add_tiles<double, Rows, 1>(in, row, col);
  }
}

void add_product(const double* left, Index row_step, Index inner_step, Index rows,
                 const double* right, Index inner, Index cols,
                 double* sum) {  // NOLINT(readability-non-const-parameter)
  const Operands in{left, row_step, inner_step, right, inner, cols, sum};
  Index row = 0;
  for (; row + 4 <= rows; row += 4) add_rows<4>(in, row);
  for (; row < rows; ++row) add_rows<1>(in, row);
}

}  // namespace

const ProductKernels ProductKernels::UNCREASE_LEVEL = {detail::add_product};

}  // namespace uncrease::detail

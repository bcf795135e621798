#include "numeric/checks.hpp"

#include "numeric/arrays.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace uncrease::detail {
namespace {

template <class Real>
double largest_if_finite(const Real* values, Index size) {
  // x * 0 is 0 for a finite x and NaN otherwise, which keeps the loop free of branches.
  constexpr Index kWays = 16;  // independent accumulators, so that the loop vectorises
  std::array<Real, kWays> largest{};
  std::array<Real, kWays> nan_flags{};
  const auto take = [&](Index way, Real value) {
    largest[way] = std::max(largest[way], std::abs(value));
    nan_flags[way] += value * 0;
  };
  Index i = 0;
  for (; i + kWays <= size; i += kWays) {
    for (Index way = 0; way < kWays; ++way) take(way, values[i + way]);
  }
  for (; i < size; ++i) take(0, values[i]);
  if (std::any_of(nan_flags.begin(), nan_flags.end(), [](Real value) { return value != 0; })) {
    return HUGE_VAL;
  }
  return *std::max_element(largest.begin(), largest.end());
}

}  // namespace

void check_range(const char* name, Index value, Index least, Index most) {
  if (value < least) refuse(name, "=", value, " must be at least ", least);
  if (value > most) refuse(name, "=", value, " must be at most ", most);
}

void check_positive(const char* name, double value) {
  if (!(value > 0) || !std::isfinite(value)) {
    refuse(name, "=", value, " must be finite and above 0");
  }
}

void check_rate(const char* name, double value) {
  if (!(value > 0) || value > 1) refuse(name, "=", value, " must be above 0 and at most 1");
}

void check_shape(const char* name, SampleView matrix) {
  if (matrix.rows < 0 || matrix.cols < 0 || matrix.rows > kMaxCount || matrix.cols > kMaxCount) {
    refuse(name, " has shape (", matrix.rows, ", ", matrix.cols,
           "), but each side must be between 0 and ", kMaxCount);
  }
  if (!matrix.is_sparse && (matrix.stride < matrix.cols || matrix.stride > kMaxCount))
    refuse(name, " has a stride of ", matrix.stride, " for rows of ", matrix.cols, " columns");
  if ((matrix.is_sparse ? matrix.stored : matrix.rows * matrix.cols) > 0 &&
      matrix.doubles == nullptr && matrix.floats == nullptr) {
    refuse(name, " has a null data pointer");
  }
}

void check_not_empty(const char* name, SampleView matrix) {
  if (matrix.rows < 1 || matrix.cols < 1) {
    refuse(name, " has shape (", matrix.rows, ", ", matrix.cols,
           "), but needs at least one row and one column");
  }
}

void check_columns(const char* name, SampleView matrix, Index expected) {
  if (matrix.cols != expected) {
    refuse(name, " has ", matrix.cols, " columns, but ", expected, " are expected");
  }
}

double largest_or_infinity(SampleView matrix, Index first_row, Index last_row) {
  const Index step = matrix.stride == matrix.cols ? last_row - first_row : 1;  // adjacent rows
  double largest = 0;
  for (Index row = first_row; row < last_row; row += step) {
    const Index start = row * matrix.stride;
    const Index size = step * matrix.cols;
    largest = std::max(largest, matrix.floats != nullptr
                                    ? largest_if_finite(matrix.floats + start, size)
                                    : largest_if_finite(matrix.doubles + start, size));
  }
  return largest;
}

double check_finite(const char* name, SampleView matrix) {
  check_shape(name, matrix);
  const double largest = largest_or_infinity(matrix, 0, matrix.rows);
  for (Index at = 0; std::isinf(largest); ++at) {
    const Index place = at / matrix.cols * matrix.stride + at % matrix.cols;
    const double value = matrix.floats != nullptr ? matrix.floats[place] : matrix.doubles[place];
    if (std::isfinite(value)) continue;
    refuse(name, " contains ", std::isnan(value) ? "NaN" : "infinity", " at row ", at / matrix.cols,
           ", column ", at % matrix.cols);
  }
  return largest;
}

bool are_magnitudes(const Vector& values) {
  return std::all_of(values.begin(), values.end(),
                     [](double value) { return value >= 0 && std::isfinite(value); });
}

Vector check_weights(const double* weights, Index count, Index rows) {
  if (count != rows) refuse("there are ", count, " weights for ", rows, " rows");
  if (rows > 0 && weights == nullptr) refuse("the weights have a null data pointer");
  Vector checked(rows);
  for (Index row = 0; row < rows; ++row) {
    const double weight = weights[row];
    if (std::isnan(weight) || weight < 0 || weight > 1e100) {
      refuse("the weight of row ", row, " is ", std::isnan(weight) ? "nan" : text(weight),
             ", but must be between 0 and 1e100");
    }
    checked[row] = weight < 1e-150 ? 0 : weight;
  }
  return checked;
}

void check_some_weight(const Vector& weights) {
  if (std::none_of(weights.begin(), weights.end(), [](double w) { return w >= 1e-100; })) {
    refuse("the weights are all zero, or below 1e-100");
  }
}

void check_symmetric(const char* name, MatrixView matrix, double tolerance) {
  if (matrix.rows != matrix.cols) {
    refuse(name, " must be square, but has shape (", matrix.rows, ", ", matrix.cols, ")");
  }
  for (Index r = 0; r < matrix.rows; ++r) {
    for (Index c = r + 1; c < matrix.cols; ++c) {
      if (std::abs(matrix(r, c) - matrix(c, r)) > tolerance) {
        refuse(name, " is not symmetric: row ", r, ", column ", c, " holds ", matrix(r, c),
               " and its mirror ", matrix(c, r));
      }
    }
  }
}

void check_indices(const char* name, const Indices& indices, Index size) {
  for (const Index index : indices) {
    if (index < 0 || index >= size) {
      refuse(name, " holds ", index, ", but must lie between 0 and ", size - 1);
    }
  }
}

}  // namespace uncrease::detail

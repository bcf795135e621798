#include "numeric/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"

namespace uncrease::detail {
namespace {

int exponent_of(double value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  return exponent;
}

}  // namespace

double safe_scale(double largest) {
  const int exponent = exponent_of(largest);
  return std::ldexp(1.0, std::clamp(exponent, -100, 200) - exponent);
}

double unit_scale(double largest) {
  return std::ldexp(1.0, std::clamp(-exponent_of(largest), -1022, 1023));
}

void check_scaled_range(const char* name, double largest, double scale) {
  if (largest * scale > 0x1p480) {
    refuse(name, " holds a value of magnitude ", largest,
           ", too far from the fitted data to measure; the limit is ", 0x1p480 / scale);
  }
}

void unscale(Vector& values, double scale) {
  for (double& value : values) {
    value /= scale;
    if (!std::isfinite(value)) refuse("the result overflows float64; scale the data down");
  }
}

void unscale_squares(Vector& values, double scale) {
  for (double& value : values) value = value / scale / scale;
}

Matrix scaled_copy(MatrixView matrix, double scale) {
  Matrix copy = copy_of(matrix);
  for (double& value : copy.values) value *= scale;
  return copy;
}

ScaledMatrix::ScaledMatrix(MatrixView matrix, double scale) : source_(matrix), scale_(scale) {
  if (scale != 1) copy_ = scaled_copy(matrix, scale);
}

}  // namespace uncrease::detail

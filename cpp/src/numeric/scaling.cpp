#include "numeric/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/bits.hpp"
#include "numeric/checks.hpp"
#include "numeric/sums.hpp"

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

void check_reach(const char* name, double largest, double scale) {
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

MatrixView ScaledRows::read(Index first, Index last, Vector& scratch) const {
  const Index start = first * cols();
  const Index size = (last - first) * cols();
  if (source.floats == nullptr && scale == 1) return {source.doubles + start, last - first, cols()};
  scratch.resize(size);
  const auto scaled = [factor = scale](double value) { return value * factor; };
  if (source.floats != nullptr) {
    std::transform(source.floats + start, source.floats + start + size, scratch.begin(), scaled);
  } else {
    std::transform(source.doubles + start, source.doubles + start + size, scratch.begin(), scaled);
  }
  return {scratch.data(), last - first, cols()};
}

Matrix ScaledRows::take(const Indices& rows) const {
  Matrix result(size_of(rows), cols());
  Vector scratch;
  for (Index r = 0; r < result.rows; ++r) {
    std::copy_n(read(rows[r], rows[r] + 1, scratch).data, cols(), result.row(r));
  }
  return result;
}

void ScaledRows::announce(Index row) const {
  for (Index c = 0; c < std::min<Index>(cols(), 64); c += 8) {
    const Index at = row * cols() + c;
    prefetch(source.floats != nullptr ? static_cast<const void*>(source.floats + at)
                                      : source.doubles + at);
  }
}

}  // namespace uncrease::detail

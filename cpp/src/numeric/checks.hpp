// Argument checks. The reference raises the same messages, word for word.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

#include "uncrease/matrix.hpp"

namespace uncrease::detail {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  (message << ... << parts);
  return message.str();
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::invalid_argument(text(parts...));
}

/// The limit on the rows, nodes or prototypes of any call, since they have 32-bit indices.
inline constexpr Index kMaxCount = 2147483647;

void check_range(const char* name, Index value, Index least, Index most = kMaxCount);
void check_positive(const char* name, double value);
/// Requires 0 < value <= 1.
void check_rate(const char* name, double value);
void check_shape(const char* name, SampleView matrix);
void check_not_empty(const char* name, SampleView matrix);
void check_columns(const char* name, SampleView matrix, Index expected);
/// Validates the shape and values of dense rows, and returns their largest magnitude.
double check_finite(const char* name, SampleView matrix);
/// Requires that a finite matrix is square, and symmetric to within the tolerance.
void check_symmetric(const char* name, MatrixView matrix, double tolerance);
/// The largest magnitude of dense rows, or infinity if a cell is not finite.
double largest_or_infinity(SampleView matrix, Index first_row, Index last_row);
/// Whether all values are finite and not negative, as lengths and masses are.
bool are_magnitudes(const Vector& values);
/// Validates the weights, and zeroes those so small that their products would underflow.
Vector check_weights(const double* weights, Index count, Index rows);
void check_some_weight(const Vector& weights);
void check_indices(const char* name, const Indices& indices, Index size);

}  // namespace uncrease::detail

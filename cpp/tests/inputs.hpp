// Test data made from integers, so that it is the same on every machine.
#pragma once

#include "uncrease/matrix.hpp"

/// A folded sheet with noise in its further columns, copies of some rows, and an island.
inline uncrease::Matrix folded_sheet(uncrease::Index rows, uncrease::Index cols) {
  uncrease::Matrix X(rows, cols);
  for (uncrease::Index r = 0; r < rows; ++r) {
    const uncrease::Index i = r % (rows - 10);
    const uncrease::Index u = i * 37 % 401 - 200;
    for (uncrease::Index c = 0; c < cols; ++c) {
      const uncrease::Index sheet = c == 0 ? u * u / 64 : c == 1 ? u : i * 53 % 127;
      const uncrease::Index value = c < 3 ? sheet : (i * i * c + c * i) % 11;
      X(r, c) = static_cast<double>(value + (i % 20 == 0 ? 5000 : 0)) / 7;
    }
  }
  return X;
}

// Test data built from integers and portable functions, so that it is the same on every machine.
#pragma once

#include "numeric/hooks.hpp"
#include "numeric/random.hpp"

/// A folded sheet with noise in the extra columns, some duplicate rows, and a separate component.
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

/// A swiss roll of 600 rows. The last 20 are outliers that create shortcut edges between layers.
inline uncrease::Matrix glued_roll() {
  uncrease::Matrix X(600, 3);
  X.values = uncrease::random_uniform(1, 0, 1800);
  for (uncrease::Index r = 0; r < X.rows; ++r) {
    const double turn = 5 + 9 * X(r, 0);
    X(r, 0) = r < 580 ? turn * uncrease::portable_cos({turn})[0] : 24 * X(r, 0) - 12;
    X(r, 1) *= 21;
    X(r, 2) = r < 580 ? turn * uncrease::portable_sin({turn})[0] : 24 * X(r, 2) - 12;
  }
  return X;
}

inline uncrease::Matrix rough_ring() {
  const uncrease::Vector draws = uncrease::random_uniform(3, 0, 900);
  uncrease::Matrix X(300, 2);
  for (uncrease::Index r = 0; r < X.rows; ++r) {
    X(r, 0) = uncrease::portable_cos({6.3 * draws[3 * r]})[0] + draws[3 * r + 1] / 8;
    X(r, 1) = uncrease::portable_sin({6.3 * draws[3 * r]})[0] + draws[3 * r + 2] / 8;
  }
  return X;
}

inline uncrease::SparseMatrix sparse_of(const uncrease::Matrix& X) {
  uncrease::SparseMatrix stored{{0}, {}, {}, X.cols};
  for (uncrease::Index r = 0; r < X.rows; ++r) {
    for (std::int32_t c = 0; c < X.cols; ++c) {
      if (X(r, c) == 0) continue;
      stored.indices.push_back(c);
      stored.values.push_back(X(r, c));
    }
    stored.indptr.push_back(static_cast<uncrease::Index>(stored.values.size()));
  }
  return stored;
}

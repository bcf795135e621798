// The spaces that data can live in, and nearest-point search.
#pragma once

#include <cstdint>

#include "uncrease/execution.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease {

/// What the rows of a matrix mean. A point of a manifold is its matrix, flattened row by row.
struct Space {
  enum class Kind : std::uint8_t {
    euclidean,
    cosine,        ///< 1 - cos of the angle between two rows
    manhattan,     ///< the sum of absolute differences
    precomputed,   ///< row i holds the distances from point i to the training points
    rotations,     ///< SO(n)
    spd,           ///< symmetric positive definite n x n matrices, affine-invariant distance
    grassmannian,  ///< k-dimensional subspaces of R^n, as n x k matrices with orthonormal columns
    poincare,      ///< the open unit ball of R^n
  };

  Kind kind = Kind::euclidean;
  Index n = 0;
  Index k = 0;

  [[nodiscard]] bool is_manifold() const { return kind >= Kind::rotations; }
};

struct Nearest {
  IndexMatrix indices;  ///< per query, its k nearest points, by (distance, index)
  Matrix distances;
};

Nearest nearest_points(MatrixView points, MatrixView queries, Index k, const Space& space = {},
                       const Execution& execution = {});

}  // namespace uncrease

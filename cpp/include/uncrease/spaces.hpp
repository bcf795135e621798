// The spaces that data can live in, and nearest-point search.
#pragma once

#include <optional>
#include <string>

#include "uncrease/execution.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease {

/// What the rows of a matrix mean. A point of a manifold is its matrix, flattened row by row.
struct Space {
  /// A metric, known by its name.
  struct Kind {
    std::string name;

    static const Kind euclidean;
    static const Kind cosine;        ///< 1 - cos of the angle between two rows
    static const Kind manhattan;     ///< the sum of absolute differences
    static const Kind precomputed;   ///< each row holds a point's distances to the training points
    static const Kind rotations;     ///< SO(n)
    static const Kind spd;           ///< symmetric positive definite n x n, affine-invariant
    static const Kind grassmannian;  ///< subspaces of R^n, as n x k orthonormal bases
    static const Kind poincare;      ///< the open unit ball of R^n
    static const Kind sphere;        ///< unit vectors of n entries

    bool operator==(const Kind& other) const { return name == other.name; }
    bool operator!=(const Kind& other) const { return name != other.name; }
  };

  Kind kind{"euclidean"};
  Index n = 0;  ///< a manifold's size; a flat space with n above 0 takes only rows of n columns
  Index k = 0;
  /// Per-column divisors, applied inside a flat distance so that prototypes keep the data's units.
  std::optional<Vector> divisors = std::nullopt;
  /// Whether NaN marks a missing value. A flat distance then sums over the observed columns, and
  /// multiplies the sum by (all columns / observed columns).
  bool ignore_missing = false;

  /// Whether the space is curved.
  [[nodiscard]] bool is_manifold() const;
};

// NOLINTBEGIN(bugprone-throwing-static-initialization): names this short are not allocated
inline const Space::Kind Space::Kind::euclidean{"euclidean"};
inline const Space::Kind Space::Kind::cosine{"cosine"};
inline const Space::Kind Space::Kind::manhattan{"manhattan"};
inline const Space::Kind Space::Kind::precomputed{"precomputed"};
inline const Space::Kind Space::Kind::rotations{"rotations"};
inline const Space::Kind Space::Kind::spd{"spd"};
inline const Space::Kind Space::Kind::grassmannian{"grassmannian"};
inline const Space::Kind Space::Kind::poincare{"poincare"};
inline const Space::Kind Space::Kind::sphere{"sphere"};
// NOLINTEND(bugprone-throwing-static-initialization)

/// Each column's weighted standard deviation, or 1 where it is constant: divisors for a Space.
Vector column_scales(SampleView X, bool ignore_missing = false, const Execution& execution = {});

/// The result of a search for nearest points.
struct Nearest {
  IndexMatrix indices;  ///< per query, its k nearest points, by (distance, index)
  Matrix distances;
};

/// The k nearest points of each query, exactly.
Nearest nearest_points(SampleView points, SampleView queries, Index k, const Space& space = {},
                       const Execution& execution = {});

}  // namespace uncrease

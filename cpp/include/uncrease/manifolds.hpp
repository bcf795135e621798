// Geometry on SO(n), SPD(n), the Grassmannian, the Poincare ball, the sphere and flat space.
//
// Each row is one point or tangent, its matrix flattened row by row. Where a function takes two
// matrices, a single row in either is paired with every row of the other. Points whose entries are
// off by up to 1e-5 are accepted; others are refused with their index and the reason.
//
// Tangents at p: on SO(n) a skew matrix v, with exp(p, v) = p expm(v); on SPD(n) a symmetric
// matrix; on the Grassmannian an n x k matrix with p'v = 0; on the sphere a vector with p'v = 0;
// in the ball and in flat space any vector.
#pragma once

#include <cstdint>

#include "uncrease/spaces.hpp"

namespace uncrease {

/// Rotations, as n x n matrices. The distance in SO(3) is the angle.
inline Space SO(Index n) { return {Space::Kind::rotations, n, 0}; }
/// Symmetric positive definite n x n matrices, with the affine-invariant distance.
inline Space SPD(Index n) { return {Space::Kind::spd, n, 0}; }
/// The k-dimensional subspaces of n-dimensional space, as n x k orthonormal bases.
inline Space Grassmannian(Index n, Index k) { return {Space::Kind::grassmannian, n, k}; }
/// Hyperbolic space of curvature -1, as the open unit ball in d dimensions.
inline Space HyperbolicPoincare(Index d) { return {Space::Kind::poincare, d, 0}; }
/// Unit vectors of p entries. The distance is the angle.
inline Space Sphere(Index p) { return {Space::Kind::sphere, p, 0}; }
/// Euclidean space that accepts only rows of p columns.
inline Space Euclidean(Index p) { return {Space::Kind::euclidean, p, 0}; }

/// The geodesic distance of each pair.
Vector manifold_distance(const Space& space, MatrixView p, MatrixView q,
                         const Execution& execution = {});
/// The logarithmic map: the tangent at p that leads to q. Ties are broken deterministically.
Matrix manifold_log(const Space& space, MatrixView p, MatrixView q,
                    const Execution& execution = {});
/// The exponential map: the point reached from p along the tangent v.
Matrix manifold_exp(const Space& space, MatrixView p, MatrixView v,
                    const Execution& execution = {});
/// The length of the tangent v at p.
Vector manifold_norm(const Space& space, MatrixView p, MatrixView v,
                     const Execution& execution = {});
/// The nearest point of the manifold to each row.
Matrix manifold_project(const Space& space, MatrixView X, const Execution& execution = {});
/// 1 for each row that would be accepted as a point, else 0.
Indices manifold_belongs(const Space& space, MatrixView X, const Execution& execution = {});
/// The weighted Karcher mean, as one row. If there are several local minima, returns the one
/// reached by descent from the most central of a few rows.
Matrix manifold_mean(const Space& space, MatrixView X, const std::optional<Vector>& weights = {},
                     const Execution& execution = {});
/// Draws points uniformly if the manifold is compact, else from a tangent normal at I or at 0.
Matrix manifold_random_points(const Space& space, Index count, std::uint64_t seed,
                              const Execution& execution = {});

}  // namespace uncrease

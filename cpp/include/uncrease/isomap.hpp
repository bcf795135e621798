// Classical MDS and Landmark-Isomap (de Silva and Tenenbaum, 2003).
#pragma once

#include <optional>

#include "uncrease/graph.hpp"

namespace uncrease {

struct Mds {
  Matrix coordinates;  ///< n x d; an axis that the distances lack is a zero column
  Vector eigenvalues;  ///< d values, descending; 0 for such an axis
};

Mds classical_mds(MatrixView distances, Index d, const Execution& execution = {});

struct IsomapOptions {
  Index n_components = 2;
  /// Default: max(2d + 1, ceil(log2 n), 2), at most n - 1; fewer if those short-circuit a fold.
  std::optional<Index> n_neighbors;
  std::optional<Index> n_landmarks;  ///< default: ceil(4 sqrt n), between 2(d + 1) and 512
  Space space;
  /// Bytes of geodesics to keep. More are recomputed when needed, with the same bits.
  Index memory_budget = Index{1} << 30;
};

/// The linear map from squared geodesics to coordinates. Landmarks are in summation order.
struct Extension {
  Indices sources;   ///< the landmarks, reordered so that each run of 32 lies close together
  Vector row_means;  ///< of the squared landmark distances
  Matrix axes;       ///< one row per axis found
  Vector divisors;   ///< one per axis found
};

struct IsomapModel {
  Matrix embedding;
  Indices landmarks;
  Vector eigenvalues;
  Vector residual_variance;  ///< 1 - r^2 of geodesic against embedded distances, for 1..d axes
  Index n_neighbors = 0;

  // What isomap_transform needs. Lengths are multiplied by `scale`, a power of two.
  Space space;
  double scale = 1;
  SharedMatrix points;  ///< the training rows as given; none for precomputed distances
  Graph graph;
  Extension extension;
  SharedMatrix geodesics;  ///< n x L, columns in the order of the sources; empty past the budget
};

IsomapModel isomap_fit(MatrixView X, const IsomapOptions& options = {},
                       const Execution& execution = {});

/// Embeds new rows. Each row's result is independent of the others in the batch.
Matrix isomap_transform(const IsomapModel& model, MatrixView X, const Execution& execution = {});

/// Recomputes IsomapModel::geodesics, so that a stored model need not hold them.
SharedMatrix isomap_geodesics(const IsomapModel& model, Index memory_budget,
                              const Execution& execution = {});

/// The n x d embedding with every default. Empty input gives zeros.
Matrix intrinsic_geodesic_embedding(MatrixView X, Index d, const Execution& execution = {});

}  // namespace uncrease

// Classical MDS and Landmark-Isomap (de Silva and Tenenbaum, 2003).
#pragma once

#include <memory>
#include <optional>

#include "uncrease/neighbor_graph.hpp"

namespace uncrease {

/// The result of classical_mds.
struct Mds {
  Matrix coordinates;  ///< n x d; an axis without a significant eigenvalue is a zero column
  Vector eigenvalues;  ///< d values, descending; 0 for such an axis
};

/// Embeds n points in d dimensions by classical multidimensional scaling of their n x n distances.
Mds classical_mds(MatrixView distances, Index d, const Execution& execution = {});

/// The settings of isomap_fit.
struct IsomapOptions {
  Index n_components = 2;
  /// Default: max(2d + 1, ceil(log2 n), 2), at most n - 1, for n distinct rows.
  std::optional<Index> n_neighbors;
  /// Default: ceil(4 sqrt n), from 2(d + 1) to 512. The cap drops as far as 128 to fit in 1 GiB.
  std::optional<Index> n_landmarks;
  Space space;
  /// Bytes allowed for stored geodesics. If they need more, they are recomputed with the same bits.
  Index memory_budget = Index{1} << 30;
  /// Merges duplicate rows, leaves outliers, hubs and rows with few values out of the graph, and
  /// keeps a ring of components closed. Where the distortion supports it, also cuts shortcut edges,
  /// merges near duplicates, imputes missing values, and closes rings that sampling left open. Data
  /// that needs none of this gives the same bits with `repair` off.
  bool repair = true;
  NeighborSearch neighbors = NeighborSearch::automatic;
};

/// The linear map from squared geodesics to coordinates. Landmarks are in summation order.
struct Extension {
  Indices sources;   ///< the landmarks' nodes, ordered so that each group of 32 is close together
  Vector row_means;  ///< of the squared landmark distances
  Matrix axes;       ///< one row per axis found
  Vector divisors;   ///< one per axis found
};

/// A fitted Landmark-Isomap. Its nodes are the rows that are their own originals, in order.
struct IsomapModel {
  Matrix embedding;
  Indices landmarks;  ///< training rows
  Vector eigenvalues;
  Vector residual_variance;  ///< 1 - r^2 of geodesic against embedded distances, for 1..d axes
  Index n_neighbors = 0;

  // The rest is needed to embed new rows. Lengths are multiplied by `scale`, a power of two.
  Space space;
  double scale = 1;
  /// The training rows, imputed if the repair did so. None if they are distances.
  SharedRows points;
  Graph graph;
  Extension extension;
  SharedMatrix geodesics;  ///< nodes x landmarks, in source order; empty if over the budget
  Indices originals;       ///< for each training row, the node's row that stands for it
  Index n_cut = 0;         ///< edges that the repair removed
  std::optional<double> neighbor_recall;  ///< as measured, if the neighbours are approximate
  /// The mean log ratio, over 400 rows, of the data distance to a row's 10 neighbours in the
  /// embedding to the distance to its true neighbours. 0 is best; negative if not measured.
  double distortion = -1;
  /// Whether groups of near-duplicate rows were merged. A row is then placed no farther from its
  /// nearest node, along any axis, than it is in the data.
  bool has_near_copies = false;
  LeftOut left_out;  ///< rows that were placed as new rows are
};

/// Embeds the rows of X, and returns a model that can also embed new rows.
IsomapModel isomap_fit(SampleView X, const IsomapOptions& options = {},
                       const Execution& execution = {});

/// The same from a neighbour graph, in its space. A supplied one must be connected.
IsomapModel isomap_fit(const NeighborGraph& X, const IsomapOptions& options = {},
                       const Execution& execution = {});

/// Returns the n x d embedding of connected neighbour lists, without the graph repair.
Matrix embed_graph(const Graph& graph, Index d, std::optional<Index> n_landmarks = {},
                   const Execution& execution = {});

/// Holds a model and its search indices, each built once, on demand. Several threads may use one
/// projector, and its copies share the indices.
class IsomapProjector {
 public:
  /// Validates the model and takes ownership of it.
  explicit IsomapProjector(IsomapModel model);

  /// Embeds new rows. Each row's result is independent of the others in the batch.
  [[nodiscard]] Matrix transform(SampleView X, const Execution& execution = {}) const;
  /// Embeds new rows that each list their distances to some of the training rows.
  [[nodiscard]] Matrix transform_graph(const Graph& X, const Execution& execution = {}) const;
  /// Scores how typical each new row is beside its nearest nodes: about -1, or lower if stranger.
  [[nodiscard]] Vector score_samples(SampleView X, const Execution& execution = {}) const;
  /// Scores new rows that each list their distances to some of the training rows.
  [[nodiscard]] Vector score_graph(const Graph& X, const Execution& execution = {}) const;
  /// Interpolates rows at these coordinates from the nearest embedded training rows.
  [[nodiscard]] Matrix inverse_transform(MatrixView Y, const Execution& execution = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// IsomapProjector::transform, for a single call.
Matrix isomap_transform(const IsomapModel& model, SampleView X, const Execution& execution = {});
/// IsomapProjector::transform_graph, for a single call.
Matrix isomap_transform_graph(const IsomapModel& model, const Graph& X,
                              const Execution& execution = {});
/// IsomapProjector::inverse_transform, for a single call.
Matrix isomap_inverse_transform(const IsomapModel& model, MatrixView Y,
                                const Execution& execution = {});

/// Returns the graph of all training rows, unscaled. Other rows hang on their originals.
Graph isomap_graph(const IsomapModel& model);

/// Recomputes IsomapModel::geodesics, so that a stored model need not hold them.
SharedMatrix isomap_geodesics(const IsomapModel& model, Index memory_budget,
                              const Execution& execution = {});

/// Returns the n x d Landmark-Isomap embedding with default options. Empty input gives zeros.
Matrix intrinsic_geodesic_embedding(MatrixView X, Index d, const Execution& execution = {},
                                    bool repair = true);

}  // namespace uncrease

// Classical MDS and Landmark-Isomap (de Silva and Tenenbaum, 2003).
#pragma once

#include <memory>
#include <optional>

#include "uncrease/graph.hpp"

namespace uncrease {

/// The result of classical_mds.
struct Mds {
  Matrix coordinates;  ///< n x d; an axis without a significant eigenvalue is a zero column
  Vector eigenvalues;  ///< d values, descending; 0 for such an axis
};

/// Embeds n points in d dimensions by classical multidimensional scaling of their n x n distances.
Mds classical_mds(MatrixView distances, Index d, const Execution& execution = {});

/// How neighbours are found. Approximate search has a measured recall of 0.97. `automatic` uses it
/// only where it is faster, on data with many rows and columns; `approximate` asks for it on any.
enum class NeighborSearch : std::uint8_t { automatic, exact, approximate };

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
  /// Merges duplicate rows and keeps outliers from being landmarks. Where the distortion supports
  /// it, also cuts shortcut edges, merges near duplicates, imputes missing values, and closes rings
  /// that sampling left open. Data that needs none of this gives the same bits with `repair` off.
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

/// A fitted Landmark-Isomap. The nodes of its graph are the distinct training rows, in order.
struct IsomapModel {
  Matrix embedding;
  Indices landmarks;  ///< training rows
  Vector eigenvalues;
  Vector residual_variance;  ///< 1 - r^2 of geodesic against embedded distances, for 1..d axes
  Index n_neighbors = 0;

  // The rest is needed to embed new rows. Lengths are multiplied by `scale`, a power of two.
  Space space;
  double scale = 1;
  /// The training rows, imputed if the repair did so. None if they are distances or sparse.
  SharedMatrix points;
  Graph graph;
  Extension extension;
  SharedMatrix geodesics;  ///< nodes x landmarks, in source order; empty if over the budget
  Indices originals;       ///< for each training row, the row that it was merged into, or itself
  Index n_cut = 0;         ///< edges that the repair removed
  SparseMatrix sparse_points;
  std::optional<double> neighbor_recall;  ///< as measured, if the neighbours are approximate
  /// The mean log ratio, over 400 rows, of the data distance to a row's 10 neighbours in the
  /// embedding to the distance to its true neighbours. 0 is best; negative if not measured.
  double distortion = -1;
  /// Whether groups of near-duplicate rows were merged. A row is then placed no farther from its
  /// nearest node, along any axis, than it is in the data.
  bool has_near_copies = false;
};

/// Embeds the rows of X, and returns a model that can also embed new rows.
IsomapModel isomap_fit(SampleView X, const IsomapOptions& options = {},
                       const Execution& execution = {});

/// Fits to connected neighbour lists, in the form that undirected_graph takes. Landmarks are chosen
/// by geodesic distance, n_neighbors truncates each list, and options.space is ignored.
IsomapModel isomap_fit_graph(const Graph& graph, const IsomapOptions& options = {},
                             const Execution& execution = {});

/// Returns the n x d embedding of such neighbour lists, without the graph repair.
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

/// Returns the graph of all training rows, unscaled. Duplicates join their originals at length 0.
Graph isomap_graph(const IsomapModel& model);

/// Recomputes IsomapModel::geodesics, so that a stored model need not hold them.
SharedMatrix isomap_geodesics(const IsomapModel& model, Index memory_budget,
                              const Execution& execution = {});

/// Returns the n x d Landmark-Isomap embedding with default options. Empty input gives zeros.
Matrix intrinsic_geodesic_embedding(MatrixView X, Index d, bool repair = true,
                                    const Execution& execution = {});

}  // namespace uncrease

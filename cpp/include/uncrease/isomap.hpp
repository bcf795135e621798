// Classical MDS and Landmark-Isomap (de Silva and Tenenbaum, 2003).
#pragma once

#include <memory>
#include <optional>

#include "uncrease/graph.hpp"

namespace uncrease {

/// The result of classical_mds.
struct Mds {
  Matrix coordinates;  ///< n x d; an axis that the distances lack is a zero column
  Vector eigenvalues;  ///< d values, descending; 0 for such an axis
};

/// Places points in d dimensions so that they keep their n x n distances as well as they can.
Mds classical_mds(MatrixView distances, Index d, const Execution& execution = {});

/// Approximate neighbours have a measured recall of 0.97. They are used where they pay: for large
/// and wide rows, or for any if they are asked for.
enum class NeighborSearch : std::uint8_t { automatic, exact, approximate };

/// The settings of isomap_fit.
struct IsomapOptions {
  Index n_components = 2;
  /// Default: max(2d + 1, ceil(log2 n), 2), at most n - 1, for n rows that are no copies.
  std::optional<Index> n_neighbors;
  /// Default: ceil(4 sqrt n), from 2(d + 1) to 512, and down to 128 where 1 GiB holds no more.
  std::optional<Index> n_landmarks;
  Space space;
  /// Bytes of geodesics to keep. More are recomputed when needed, with the same bits.
  Index memory_budget = Index{1} << 30;
  /// Count copies once and take no far row as a landmark. Where the distortion supports it, also
  /// cut shortcut edges and close rings that chance left open. Data that needs none of this gives
  /// the same bits without.
  bool repair = true;
  NeighborSearch neighbors = NeighborSearch::automatic;
};

/// The linear map from squared geodesics to coordinates. Landmarks are in summation order.
struct Extension {
  Indices sources;   ///< the landmarks' nodes, ordered so that each run of 32 lies close together
  Vector row_means;  ///< of the squared landmark distances
  Matrix axes;       ///< one row per axis found
  Vector divisors;   ///< one per axis found
};

/// The nodes of its graph are the training rows that are no copies, in their order.
struct IsomapModel {
  Matrix embedding;
  Indices landmarks;  ///< training rows
  Vector eigenvalues;
  Vector residual_variance;  ///< 1 - r^2 of geodesic against embedded distances, for 1..d axes
  Index n_neighbors = 0;

  // What new rows need. Lengths are multiplied by `scale`, a power of two.
  Space space;
  double scale = 1;
  SharedMatrix points;  ///< the training rows as given; none if they are distances or sparse
  Graph graph;
  Extension extension;
  SharedMatrix geodesics;  ///< nodes x L, columns in the sources' order; empty past the budget
  Indices originals;       ///< for each training row, the one that it copies, or itself
  Index n_cut = 0;         ///< edges that the repair removed
  SparseMatrix sparse_points;
  std::optional<double> neighbor_recall;  ///< as measured, if the neighbours are approximate
  /// How much farther apart in the data a row's 10 neighbours in the embedding are than its true
  /// ones, as a mean log ratio over 400 rows. 0 is the best; negative if not measured.
  double distortion = -1;
  /// Whether groups of near copies were merged. A row is then placed no farther from its nearest
  /// node, along any axis, than it is in the data.
  bool has_near_copies = false;
};

/// Embeds the rows of X, and keeps what new rows need.
IsomapModel isomap_fit(SampleView X, const IsomapOptions& options = {},
                       const Execution& execution = {});

/// The same for neighbour lists, as undirected_graph takes them. They must be connected. Landmarks
/// go by geodesic distance, n_neighbors shortens each list, and the options' space is not used.
IsomapModel isomap_fit_graph(const Graph& graph, const IsomapOptions& options = {},
                             const Execution& execution = {});

/// The n x d embedding of such lists as they are, without the repair.
Matrix embed_graph(const Graph& graph, Index d, std::optional<Index> n_landmarks = {},
                   const Execution& execution = {});

/// A model with its search indices, each built once, when it is first worth it. Several threads may
/// use one projector, and its copies share the indices.
class IsomapProjector {
 public:
  /// Checks the model, and takes it over.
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

/// The graph over all training rows, in their units. A copy hangs on its original at length 0.
Graph isomap_graph(const IsomapModel& model);

/// Recomputes IsomapModel::geodesics, so that a stored model need not hold them.
SharedMatrix isomap_geodesics(const IsomapModel& model, Index memory_budget,
                              const Execution& execution = {});

/// The n x d embedding with every default. Empty input gives zeros.
Matrix intrinsic_geodesic_embedding(MatrixView X, Index d, const Execution& execution = {});

}  // namespace uncrease

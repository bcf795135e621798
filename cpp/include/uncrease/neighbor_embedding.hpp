// A picture of the data that keeps neighbours together: a force-directed layout of the neighbour
// graph, which starts from a Landmark-Isomap. Its long distances are not geodesic.
#pragma once

#include "uncrease/isomap.hpp"

namespace uncrease {

/// The settings of neighbor_fit.
struct NeighborOptions {
  Index n_components = 2;
  Index n_neighbors = 15;         ///< at most n - 1 are used
  double repulsion = 1;           ///< relative to the default
  MatrixView init;                ///< a start for each row, or none for the Isomap
  std::optional<Index> max_iter;  ///< default: 500
  Space space;
  NeighborSearch neighbors = NeighborSearch::automatic;
  std::uint64_t random_seed = 42;
  /// Called after each iteration with the rows' mean squared step. Returning true stops.
  std::function<bool(Index iteration, double step)> callback;
};

struct NeighborModel {
  Matrix embedding;   ///< of each training row
  Matrix positions;   ///< of each node of the start's graph
  IsomapModel start;  ///< holds the training rows and their graph, but no geodesics
  Index n_neighbors = 0;
  Index n_iter = 0;
  double distortion = 0;  ///< as in IsomapModel
};

/// Embeds the rows of X so that neighbours stay together.
NeighborModel neighbor_fit(SampleView X, const NeighborOptions& options = {},
                           const Execution& execution = {});

/// The same from a neighbour graph, in its space. A supplied one need not be connected.
NeighborModel neighbor_fit(const NeighborGraph& X, const NeighborOptions& options = {},
                           const Execution& execution = {});

/// A model with its search index, which is built on first use. Several threads may use one.
class NeighborProjector {
 public:
  /// Checks the model, and takes it over.
  explicit NeighborProjector(NeighborModel model);

  /// Places new rows. Each row's result is independent of the others in the batch.
  [[nodiscard]] Matrix transform(SampleView X, const Execution& execution = {}) const;
  /// Places new rows that each list their distances to some of the training rows.
  [[nodiscard]] Matrix transform_graph(const Graph& X, const Execution& execution = {}) const;
  /// Scores how typical each new row is beside its nearest nodes: about -1, or lower if stranger.
  [[nodiscard]] Vector score_samples(SampleView X, const Execution& execution = {}) const;
  /// Scores new rows that each list their distances to some of the training rows.
  [[nodiscard]] Vector score_graph(const Graph& X, const Execution& execution = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// NeighborProjector::transform, for a single call.
Matrix neighbor_transform(const NeighborModel& model, SampleView X,
                          const Execution& execution = {});

}  // namespace uncrease

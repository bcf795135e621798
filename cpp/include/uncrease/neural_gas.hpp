// Neural Gas (Martinetz et al., 1993; batch: Cottrell et al., 2006) and Growing Neural Gas
// (Fritzke, 1995), in any space.
#pragma once

#include <optional>

#include "uncrease/prototypes.hpp"

namespace uncrease {

/// The settings of neural_gas_fit. The learning rate and lambda decay geometrically.
struct GasOptions {
  Index n_prototypes = 8;
  std::optional<double> lr_init;      ///< default: 0.5 online, 1 in batch
  std::optional<double> lr_final;     ///< default: 0.01 online, lr_init in batch
  std::optional<double> lambda_init;  ///< default: n_prototypes / 2
  double lambda_final = 0.01;
  Algorithm algorithm = Algorithm::online;
  Space space;
  Matrix init;  ///< starting prototypes; if empty, randomly sampled rows
  Training training;
  /// If lambda ends at 0.2 or less, move the least useful prototypes to regions of high error.
  bool relocate = true;
};

/// What both gases have. An edge links the two nearest prototypes of some row.
struct LinkedPrototypes : PrototypeModel {
  IndexMatrix edges;  ///< (lower, higher), ascending

  /// Each row's nearest prototype.
  [[nodiscard]] Indices predict(SampleView X, const Execution& execution = {}) const {
    return nearest(X, 1, execution).indices.values;
  }
};

/// A trained gas.
struct GasModel : LinkedPrototypes {
  Vector masses;    ///< per prototype, the weight of the rows seen so far
  Matrix observed;  ///< `masses` per column, if any rows had missing values
};

/// Fits prototypes to the rows of X. A sample attracts each one with weight exp(-rank / lambda).
GasModel neural_gas_fit(SampleView X, const GasOptions& options = {},
                        const Execution& execution = {});

/// Continues training with one pass over new rows, at the final values of the schedules. It keeps
/// the space of the model.
GasModel neural_gas_resume(const GasModel& model, SampleView X, const GasOptions& options,
                           const Execution& execution = {});

struct GrowingOptions {
  Index max_nodes = 100;      ///< growth also stops at one node per five rows seen
  double lr_winner = 0.1;     ///< the fraction of the way to a sample that its nearest node moves
  double lr_neighbor = 0.01;  ///< the same for that node's neighbours in the graph
  Index max_age = 50;  ///< an edge expires after its ends were nearest this often without renewal
  Index insert_interval = 100;  ///< samples between two insertions
  double error_decay = 0.995;   ///< multiplies all errors after each sample
  Matrix init;                  ///< starting nodes, linked in a chain; if empty, two random rows
  Training training;
  Space space;
};

/// A grown graph of prototypes.
struct GrowingModel : LinkedPrototypes {
  Indices node_clusters;  ///< as cluster_prototypes gives them

  // The state that growing_gas_resume continues from.
  Indices ages;        ///< per edge
  Vector errors;       ///< per node, a sum of squared distances, or of distances, at `scale`
  Indices idle_steps;  ///< per node, the steps since it was last one of the two nearest
  Index steps = 0;
  Index rows_seen = 0;  ///< the rows of nonzero weight, summed over all calls
  double scale = 1;
};

/// Grows a graph over the rows of X, inserting nodes where the error is highest.
GrowingModel growing_gas_fit(SampleView X, const GrowingOptions& options = {},
                             const Execution& execution = {});

/// Continues training with one pass over new rows, in the space of the model.
GrowingModel growing_gas_resume(const GrowingModel& model, SampleView X,
                                const GrowingOptions& options, const Execution& execution = {});

}  // namespace uncrease

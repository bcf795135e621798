// Neural Gas (Martinetz et al., 1993; batch: Cottrell et al., 2006) and Growing Neural Gas
// (Fritzke, 1995), in any space.
#pragma once

#include <optional>

#include "uncrease/prototypes.hpp"

namespace uncrease {

/// The settings of neural_gas_fit. The rate and lambda fall geometrically from first to last.
struct GasOptions {
  Index n_prototypes = 8;
  std::optional<double> lr_init;      ///< default: 0.5 online, 1 in batch
  std::optional<double> lr_final;     ///< default: 0.01 online, lr_init in batch
  std::optional<double> lambda_init;  ///< default: n_prototypes / 2
  double lambda_final = 0.01;
  Algorithm algorithm = Algorithm::online;
  Space space;
  Matrix init;  ///< starting prototypes; if empty, seeded sample rows
  Training training;
  /// Once lambda is at most 0.2, move prototypes from where they do little to where the error is
  /// high.
  bool relocate = true;
};

/// A trained gas. Pass its prototypes to the functions of prototypes.hpp.
struct GasModel {
  Matrix prototypes;
  Indices labels;     ///< of the rows last trained on
  IndexMatrix edges;  ///< (lower, higher) for each sample's two nearest prototypes, ascending
  Vector loss_history;
  Vector masses;    ///< per prototype, the weight of the rows seen so far
  Matrix observed;  ///< the same by column, if any of them had gaps
};

/// Covers the rows of X with prototypes, each of which a sample attracts by exp(-rank / lambda).
GasModel neural_gas_fit(SampleView X, const GasOptions& options = {},
                        const Execution& execution = {});

/// One pass over new rows at the schedule's final values.
GasModel neural_gas_resume(const GasModel& model, SampleView X, const GasOptions& options,
                           const Execution& execution = {});

/// The settings of growing_gas_fit.
struct GrowingOptions {
  Index max_nodes = 100;      ///< growth also stops at one node per five rows seen
  double lr_winner = 0.1;     ///< the share of the way to a sample that its nearest node moves
  double lr_neighbor = 0.01;  ///< the same for that node's neighbours in the graph
  Index max_age = 50;         ///< wins of an edge's ends after which it goes, unless it is renewed
  Index insert_interval = 100;  ///< samples between two insertions
  double error_decay = 0.995;   ///< multiplies all errors after each sample
  Matrix init;  ///< starting nodes, linked in a chain; if empty, two seeded sample rows
  Training training;
  Space space;
};

/// A grown graph of prototypes.
struct GrowingModel {
  Matrix prototypes;
  Indices labels;
  IndexMatrix edges;      ///< (lower, higher), ascending
  Indices node_clusters;  ///< as cluster_prototypes gives them
  Vector loss_history;

  // What growing_gas_resume needs.
  Indices ages;        ///< per edge
  Vector errors;       ///< per node, a sum of squared distances, or of distances, at `scale`
  Indices idle_steps;  ///< per node, since it was last one of the two nearest
  Index steps = 0;
  Index rows_seen = 0;  ///< by all calls, each row with weight once per call
  double scale = 1;
};

/// Grows a graph over the rows of X, inserting nodes where the error is highest.
GrowingModel growing_gas_fit(SampleView X, const GrowingOptions& options = {},
                             const Execution& execution = {});

/// One more pass, over new rows.
GrowingModel growing_gas_resume(const GrowingModel& model, SampleView X,
                                const GrowingOptions& options, const Execution& execution = {});

}  // namespace uncrease

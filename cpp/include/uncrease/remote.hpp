// Batch fits of rows that are not in memory, but in files or on other machines.
//
// The fit draws samples, on which it starts and runs the early part of a default schedule. It then
// requests one pass of statistics for each step on all rows. If those are merged as epoch.hpp
// describes, the model has the same bits as a fit in memory.
#pragma once

#include <functional>

#include "uncrease/epoch.hpp"
#include "uncrease/neural_gas.hpp"
#include "uncrease/som.hpp"

namespace uncrease {

/// A summary of all the rows. To combine chunks, add up `counted`, take the minimum of `lightest`,
/// and the maximum of the other fields.
struct Census {
  Index counted = 0;   ///< rows whose weight is not zero
  double largest = 0;  ///< the largest magnitude of a cell, after dividing by the space's divisors
  bool has_gaps = false;
  double lightest = 1;  ///< the least weight above zero
  double heaviest = 1;
};

/// Selected rows, not encoded or scaled, and their weights.
struct Drawn {
  Matrix rows;
  Vector weights;
};

/// Validates and summarises one chunk of the rows.
Census census(SampleView X, const Space& space = {}, const Execution& execution = {});

/// Returns the rows at these positions, counting only rows of nonzero weight.
Drawn draw_rows(SampleView X, const Indices& places);

/// The callbacks through which a fit reads the rows. Both are called on the thread of the fit.
struct RemoteRows {
  Census census;
  std::function<Drawn(const Indices&)> draw;                ///< draw_rows over all chunks
  std::function<Statistics(const EpochState&)> accumulate;  ///< over all chunks, merged
};

/// Like a batch map_fit, but returns no labels. Call map_winners on each chunk to get them.
MapModel map_fit_remote(const RemoteRows& X, const MapOptions& options = {},
                        const Execution& execution = {});

/// Like a batch neural_gas_fit, but returns no labels. Call nearest_prototypes to get them.
GasModel neural_gas_fit_remote(const RemoteRows& X, const GasOptions& options,
                               const Execution& execution = {});

}  // namespace uncrease

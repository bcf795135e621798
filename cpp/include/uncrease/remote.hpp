// Batch fits of rows that lie elsewhere: in files, or on other machines.
//
// The fit asks for a sample to start from, and then for one pass of statistics per epoch. If those
// are merged as epoch.hpp describes, the model has the bits of a fit in memory.
#pragma once

#include <functional>

#include "uncrease/epoch.hpp"
#include "uncrease/neural_gas.hpp"
#include "uncrease/som.hpp"

namespace uncrease {

/// What a fit must know of all rows. Of several pieces, add up the counts, and take the greatest of
/// the other two.
struct Census {
  Index counted = 0;   ///< rows whose weight is not zero
  double largest = 0;  ///< magnitude of a cell, after the space's division
  bool has_gaps = false;
};

/// Some rows as they were given, each with its weight.
struct Drawn {
  Matrix rows;
  Vector weights;
};

/// Checks a piece of the rows, and counts it.
Census census(SampleView X, const Space& space = {}, const Execution& execution = {});

/// The rows at these places among those whose weight is not zero.
Drawn draw_rows(SampleView X, const Indices& places);

/// The caller's way to the rows. Both functions are called on the thread of the fit.
struct RemoteRows {
  Census census;
  std::function<Drawn(const Indices&)> draw;                ///< draw_rows over all pieces
  std::function<Statistics(const EpochState&)> accumulate;  ///< over all pieces, merged
};

/// As map_fit in batch, but without labels: map_winners gives those of a piece.
MapModel map_fit_remote(const RemoteRows& X, const MapOptions& options = {},
                        const Execution& execution = {});

/// As neural_gas_fit in batch, but without labels: nearest_prototypes gives those of a piece.
GasModel neural_gas_fit_remote(const RemoteRows& X, const GasOptions& options,
                               const Execution& execution = {});

}  // namespace uncrease

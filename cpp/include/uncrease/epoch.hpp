// One batch epoch of a neural gas or a map, as pure functions. Every batch fit runs this loop:
//
//   state = apply(state, accumulate(state, X));
//
// Statistics of disjoint rows can be merged, so rows may be spread over threads or machines. To get
// the same bits as one call on all rows, split them into chunks of 4,096 * 2^j rows, merge chunks 0
// and 1, 2 and 3, and so on, and repeat on the results. An unpaired one waits for a later round.
#pragma once

#include <cstdint>
#include <memory>

#include "uncrease/lattice.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease {

/// How a sample's best-matching unit is chosen, and how strongly each prototype learns from it.
struct Coupling {
  enum class Rule : std::uint8_t {
    rank,     ///< the prototype of distance rank r has the weight exp(-r / width)
    kohonen,  ///< a unit at grid distance g from the nearest has exp(-g^2 / (2 width^2))
    heskes,   ///< the same, normalised to sum to 1; the best-matching unit has the least cost
    nearest,  ///< only the nearest prototype learns, as in k-means
  };

  Rule rule = Rule::rank;
  double width = 1;
  Grid grid;  ///< for Rule::kohonen and Rule::heskes
};

/// Defines the outliers. An outlier's weight is multiplied by limit / (its reduced distance from
/// the centre), unless it belongs to a cluster of outliers.
struct OutlierRule {
  Matrix centre;     ///< one encoded point, or empty if there are no outliers
  double limit = 0;  ///< the reduced distance from the centre beyond which a row is an outlier
  Matrix others;     ///< the outliers in a sample of the rows, encoded
};

/// Asks for best-matching units by the distances between rows that are rounded to seven bits, which
/// is several times as fast. The losses are then approximate too; the sums stay exact. It applies
/// to Rule::kohonen and Rule::nearest, on complete Euclidean or cosine rows of up to 4,096 columns.
struct Rounding {
  Vector origin;     ///< an encoded point amid the rows, or empty for exact distances
  double scale = 1;  ///< a power of two that brings the rows' distances from it near 1
};

/// Everything that an epoch needs besides the rows. Set the coupling and the rate before each one.
struct EpochState {
  Coupling coupling;
  Vector masses;         ///< per prototype, the weight of earlier rows, treated as located at it
  double rate = 1;       ///< the fraction of the way to the weighted mean that a step moves
  bool learning = true;  ///< if false, accumulate only evaluates the model, which is faster

  // The prototypes as scaled, encoded points. epoch_result decodes them.
  Space space;
  double scale = 1;
  Index cols = 0;
  Matrix encoded;

  Matrix observed;           ///< `masses` per column, if earlier rows had missing values
  OutlierRule outlier_rule;  ///< the outliers that accumulate down-weights, as a Heskes fit does
  Rounding rounding;
  bool scoring = false;  ///< under Rule::nearest, whether to score the prototypes while learning
};

/// Weighted sums over rows, with one entry or row per prototype. A map in flat space sums the rows
/// assigned to each unit. Other models sum the neighbourhood-weighted steps to the rows.
struct Statistics {
  double weight = 0;
  double loss = 0;
  Vector hits;    ///< the total weight of the rows assigned to the prototype
  Vector masses;  ///< the total weight of the terms in `sums`
  Matrix sums;
  Matrix observed;    ///< `masses` per column; has no columns unless missing values are allowed
  IndexMatrix links;  ///< the pairs that are some row's two nearest, when a gas is evaluated

  // These are filled only under Rule::nearest, with `learning` off or `scoring` on.
  Vector errors;           ///< the loss of the rows assigned to the prototype
  Vector utilities;        ///< by how much the loss would rise without the prototype
  Vector worst_distances;  ///< the largest reduced distance among its rows
  Matrix worst_rows;       ///< the first row at that distance, encoded
};

struct EpochResult {
  Matrix prototypes;
  double loss = 0;  ///< the weighted mean, in the data's units
  Vector masses;    ///< per prototype, the neighbourhood-weighted sum of the row weights
  Matrix observed;  ///< `masses` per column; has no columns unless missing values are allowed
};

/// Creates a state from these prototypes, with a rate of 1 and no earlier rows.
EpochState epoch_state(MatrixView prototypes, const Coupling& coupling, const Space& space = {},
                       const Execution& execution = {});

/// Computes the statistics of one pass over the rows, with the prototypes held fixed.
Statistics accumulate(const EpochState& state, SampleView X, const Execution& execution = {});

/// Accumulates one chunk of rows in every epoch. It caches their validation and search structures,
/// in up to 3 bytes per cell, so it must be given the same data every time. Only one thread may use
/// it at a time.
class Accumulator {
 public:
  /// Returns the same bits as uncrease::accumulate.
  Statistics accumulate(const EpochState& state, SampleView X, const Execution& execution = {});

 private:
  struct Memory;
  std::shared_ptr<Memory> memory_;
};

/// Combines the statistics of two sets of rows. The rows of `a` precede those of `b`.
Statistics merge(Statistics a, const Statistics& b);

/// Moves the prototypes by one batch step, using statistics accumulated for this state.
EpochState apply(EpochState state, const Statistics& statistics, const Execution& execution = {});

/// Returns the decoded prototypes, the mean loss in the data's units, and the masses.
EpochResult epoch_result(const EpochState& state, const Statistics& statistics,
                         const Execution& execution = {});

}  // namespace uncrease

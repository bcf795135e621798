// One batch epoch of a gas or a map, as pure functions: the loop behind every batch fit.
//
//   state = apply(state, accumulate(state, X));
//
// Statistics of separate rows merge, so the rows may lie on other threads or machines. For the bits
// of one call on all rows, cut them into runs of 4,096 * 2^j, and merge runs 0 and 1, 2 and 3, and
// so on, and then those results likewise; an odd one waits for a later round.
#pragma once

#include <cstdint>
#include <memory>

#include "uncrease/lattice.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease {

/// Who wins a sample, and who else learns from it.
struct Coupling {
  enum class Rule : std::uint8_t {
    rank,     ///< the prototype of rank r gets the share exp(-r / width)
    kohonen,  ///< a unit at grid distance g from the nearest gets exp(-g^2 / 2 width^2)
    heskes,   ///< likewise, but neighbourhoods add up to 1, and the one of least cost wins
    nearest,  ///< the nearest learns alone, as in k-means
  };

  Rule rule = Rule::rank;
  double width = 1;
  Grid grid;  ///< for Rule::kohonen and Rule::heskes
};

/// Far rows, whose weights are lowered until they cost the limit, unless they lie in a cluster.
struct Fringe {
  Matrix centre;     ///< one frame, or none if no row is far
  double limit = 0;  ///< the key past which a row is far
  Matrix others;     ///< the far rows of a sample
};

/// All that an epoch needs besides the rows. Set the coupling and the rate before each.
struct EpochState {
  Coupling coupling;
  Vector masses;    ///< per prototype, the weight of earlier rows, which count as resting on it
  double rate = 1;  ///< the share of the way to the mean that a step goes
  bool learning = true;  ///< if not, accumulate only measures, and is faster

  // The prototypes in working form; epoch_result gives them back.
  Space space;
  double scale = 1;
  Index cols = 0;
  Matrix frames;

  Matrix observed;  ///< `masses` by column, if earlier rows had gaps
  Fringe fringe;    ///< the far rows that accumulate weighs down, as a Heskes fit does
};

/// Weighted sums over rows, with one entry or row per prototype. A map in flat space sums the rows
/// that each unit wins. Every other model sums each prototype's steps to the rows, times its share.
struct Statistics {
  double weight = 0;
  double loss = 0;
  Vector hits;    ///< the weight of the rows won
  Vector masses;  ///< the weight behind `sums`
  Matrix sums;
  Matrix observed;    ///< the weight behind each column; no columns without gaps
  IndexMatrix links;  ///< each row's two nearest prototypes, where a gas is measured

  // Where Rule::nearest is measured; else these are empty.
  Vector errors;     ///< the loss of the rows won
  Vector utilities;  ///< by how much the loss would rise without the prototype
  Vector worst_keys;
  Matrix worst_rows;  ///< the frame of the first row with that key
};

/// What epoch_result gives.
struct EpochResult {
  Matrix prototypes;
  double loss = 0;  ///< the weighted mean, in the data's units
  Vector masses;    ///< per prototype, its share in the weight of the rows
  Matrix observed;  ///< the same by column; no columns without gaps
};

/// Begins from these prototypes, at the full rate and with no earlier rows.
EpochState epoch_state(MatrixView prototypes, const Coupling& coupling, const Space& space = {},
                       const Execution& execution = {});

/// Passes over the rows with the prototypes at rest.
Statistics accumulate(const EpochState& state, SampleView X, const Execution& execution = {});

/// For one piece of the rows, epoch after epoch. It remembers their checks and what speeds up their
/// search, in about 2 bytes a cell, and so it must be given the same cells every time. One thread
/// may use it at a time.
class Accumulator {
 public:
  /// Gives the bits of uncrease::accumulate.
  Statistics accumulate(const EpochState& state, SampleView X, const Execution& execution = {});

 private:
  struct Memory;
  std::shared_ptr<Memory> memory_;
};

/// The statistics of both sets of rows, of which a's come first.
Statistics merge(Statistics a, const Statistics& b);

/// Takes the batch step that the statistics of this state call for.
EpochState apply(EpochState state, const Statistics& statistics, const Execution& execution = {});

/// A state and what was measured on it, in the data's terms.
EpochResult epoch_result(const EpochState& state, const Statistics& statistics,
                         const Execution& execution = {});

}  // namespace uncrease

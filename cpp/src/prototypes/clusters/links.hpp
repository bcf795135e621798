// Which prototypes are neighbours, and how many rows say so.
#pragma once

#include "prototypes/engine/sample.hpp"
#include "search/index.hpp"

namespace uncrease::detail {

/// A connected graph of prototypes.
struct Links {
  std::vector<std::pair<Node, Node>> pairs;  ///< (lower, higher), ascending
  Vector witnesses;  ///< per pair, the mass of the rows whose two nearest prototypes it is
  Vector hits;       ///< per prototype, the mass of the rows that it wins
  Indices rows_won;  ///< per prototype, copies counted once
};

/// There are at least two frames, and `among` is their index.
Links link_prototypes(MatrixView encoded, const SearchIndex& among, const Distinct& sample);

}  // namespace uncrease::detail

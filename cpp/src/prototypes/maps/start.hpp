// The grid's shape and the prototypes that a map starts from.
#pragma once

#include "prototypes/maps/seed_sample.hpp"
#include "uncrease/epoch.hpp"
#include "uncrease/som.hpp"

namespace uncrease::detail {

inline Coupling::Rule rule_of(const MapOptions& options) {
  return options.heskes ? Coupling::Rule::heskes : Coupling::Rule::kohonen;
}

/// Checks X and any given prototypes, and that the metric suits the map.
Rows map_rows(SampleView X, const MapOptions& options, Workers& workers);

/// The start, with frames for prototypes.
MapStart start_map(const Rows& rows, const SeedSample& taken, const MapOptions& options);

}  // namespace uncrease::detail

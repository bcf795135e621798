// The grid's shape and the prototypes that a map starts from.
#pragma once

#include "prototypes/hooks.hpp"
#include "prototypes/maps/seed_sample.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

inline Coupling::Rule rule_of(const MapOptions& options) {
  return options.heskes ? Coupling::Rule::heskes : Coupling::Rule::kohonen;
}

inline MatrixView given_start(const MapOptions& options) {
  return options.init == MapInit::given ? options.given : MatrixView();
}

/// The start, with frames for prototypes.
MapStart start_map(const Population& population, const SeedSample& taken,
                   const MapOptions& options);

}  // namespace uncrease::detail

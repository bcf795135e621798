// Chooses a map's grid shape and initial prototypes.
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

/// Returns the initial map, with its prototypes still encoded.
MapStart start_map(const Population& population, const SeedSample& taken, const MapOptions& asked);

}  // namespace uncrease::detail

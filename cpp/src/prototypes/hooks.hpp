// Inner steps of training. The bindings export them, so that the tests can check each by itself.
#pragma once

#include "uncrease/classifiers.hpp"
#include "uncrease/som.hpp"

namespace uncrease {

/// The geometric schedule from `first` at step 0 to `last` at `last_step`.
double schedule_value(double first, double last, Index step, Index last_step);

struct MapStart {
  Matrix prototypes;
  Grid grid;
  MapInit init = MapInit::random;  ///< the method that was used
  double sigma = 0;                ///< the default of MapOptions::sigma_init
  double rate = 0;                 ///< the default of MapOptions::lr_init, online
};

/// Returns the initial map, before any training.
MapStart map_start(SampleView X, const MapOptions& options = {}, const Execution& execution = {});

struct Gradient {
  double loss = 0;    ///< the mean over the classes of the mean over their rows
  Matrix prototypes;  ///< in tangent coordinates; exact for srng, else as if the space were flat
  Matrix omegas;      ///< exact; for stng, among matrices with orthonormal rows
};

Gradient classifier_gradient(const Classifier& model, SampleView X, const Indices& labels,
                             double beta, double gamma, const Execution& execution = {});

}  // namespace uncrease

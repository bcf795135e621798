// Neural Gas for the library's own callers.
#pragma once

#include "prototypes/engine/coupled.hpp"
#include "uncrease/neural_gas.hpp"

namespace uncrease::detail {

/// Borrows the rows and the options.
std::unique_ptr<CoupledLearner> gas_learner(const Population& population,
                                            const GasOptions& options);

}  // namespace uncrease::detail

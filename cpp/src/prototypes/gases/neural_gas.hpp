// Neural Gas training for internal callers.
#pragma once

#include "prototypes/engine/coupled.hpp"
#include "uncrease/neural_gas.hpp"

namespace uncrease::detail {

/// Creates the learner of a Neural Gas. It borrows the rows and the options.
std::unique_ptr<CoupledLearner> gas_learner(const Population& population,
                                            const GasOptions& options);

}  // namespace uncrease::detail

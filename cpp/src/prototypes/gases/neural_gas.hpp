// Neural Gas for the library's own callers.
#pragma once

#include "prototypes/engine/coupled.hpp"
#include "uncrease/neural_gas.hpp"

namespace uncrease::detail {

/// Starts from seeded rows. Prototypes that the caller placed follow the plain rule.
std::unique_ptr<CoupledLearner> gas_learner(const Rows& rows, const GasOptions& options);

}  // namespace uncrease::detail

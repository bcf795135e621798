// Neural Gas for the library's own callers.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/neural_gas.hpp"

namespace uncrease::detail {

/// Resumes from `previous` if there is one.
GasModel train_gas(const GasModel* previous, SampleView X, const GasOptions& options,
                   Workers& workers);

}  // namespace uncrease::detail

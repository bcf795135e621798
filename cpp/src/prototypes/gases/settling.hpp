// Ends the default fit of a gas on wide rows, where every pass over them counts.
//
// It runs k-means steps with momentum until they gain little. Relocation rides along in the same
// steps: some prototypes are split, and two steps later as many of the least useful are removed.
// That serves the small clusters that the sample or the leading axes missed. If such a round
// promises a gain and then fails, as when the rows lie along one direction, it had too few steps,
// and the longer rounds of `relocation` take over.
#pragma once

#include "prototypes/engine/stages.hpp"

namespace uncrease::detail {

Matrix settle(Matrix prototypes, const Stage& stage);

}  // namespace uncrease::detail

// The record types of an epoch, which remote fits also pass to Python.
#pragma once

#include "records.hpp"
#include "uncrease/remote.hpp"

namespace uncrease::bindings {

template <>
struct Choices<Coupling::Rule> {
  static constexpr auto kChoices = names("rank", "kohonen", "heskes", "nearest");
};

UNCREASE_RECORD(Coupling, FIELD(rule), FIELD(width), FIELD(grid));
UNCREASE_RECORD(OutlierRule, FIELD(centre), FIELD(limit), FIELD(others));
UNCREASE_RECORD(Rounding, FIELD(origin), FIELD(scale));
UNCREASE_RECORD(EpochState, FIELD(coupling), FIELD(masses), FIELD(rate), FIELD(learning),
                FIELD(space), FIELD(scale), FIELD(cols), FIELD(encoded), FIELD(observed),
                FIELD(outlier_rule), FIELD(rounding), FIELD(scoring));
UNCREASE_RECORD(Statistics, FIELD(weight), FIELD(loss), FIELD(hits), FIELD(masses), FIELD(sums),
                FIELD(observed), FIELD(links), FIELD(errors), FIELD(utilities),
                FIELD(worst_distances), FIELD(worst_rows));
UNCREASE_RECORD(EpochResult, FIELD(prototypes), FIELD(loss), FIELD(masses), FIELD(observed));

UNCREASE_RECORD(Census, FIELD(counted), FIELD(largest), FIELD(has_gaps), FIELD(lightest),
                FIELD(heaviest));
UNCREASE_RECORD(Drawn, FIELD(rows), FIELD(weights));
UNCREASE_RECORD(RemoteRows, FIELD(census), FIELD(draw), FIELD(accumulate));

}  // namespace uncrease::bindings

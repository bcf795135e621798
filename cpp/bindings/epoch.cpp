#include "uncrease/epoch.hpp"

#include "records.hpp"

namespace uncrease::bindings {

template <>
struct Choices<Coupling::Rule> {
  static constexpr auto kChoices = names("rank", "kohonen", "heskes", "nearest");
};

UNCREASE_RECORD(Coupling, FIELD(rule), FIELD(width), FIELD(grid));
UNCREASE_RECORD(EpochState, FIELD(coupling), FIELD(masses), FIELD(rate), FIELD(learning),
                FIELD(space), FIELD(scale), FIELD(cols), FIELD(frames), FIELD(observed));
UNCREASE_RECORD(Statistics, FIELD(weight), FIELD(loss), FIELD(hits), FIELD(masses), FIELD(sums),
                FIELD(observed), FIELD(links), FIELD(errors), FIELD(utilities), FIELD(worst_keys),
                FIELD(worst_rows));
UNCREASE_RECORD(EpochResult, FIELD(prototypes), FIELD(loss), FIELD(masses), FIELD(observed));

void register_epoch(py::module_& module) {
  using py::arg;
  define(module, "epoch_state", epoch_state, arg("prototypes"), arg("coupling"), space_argument(),
         execution_argument());
  define(module, "accumulate", accumulate, arg("state"), arg("X"), execution_argument());
  define(module, "merge", merge, arg("a"), arg("b"));
  define(module, "apply", apply, arg("state"), arg("statistics"), execution_argument());
  define(module, "epoch_result", epoch_result, arg("state"), arg("statistics"),
         execution_argument());
}

}  // namespace uncrease::bindings

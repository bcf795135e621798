#include "epoch.hpp"

namespace uncrease::bindings {

void register_epoch(py::module_& module) {
  using py::arg;
  define(module, "epoch_state", epoch_state, arg("prototypes"), arg("coupling"), space_argument(),
         execution_argument());
  define(module, "accumulate", accumulate, arg("state"), arg("X"), execution_argument());
  py::class_<Accumulator>(module, "Accumulator")
      .def(py::init<>())
      .def("accumulate", &Accumulator::accumulate, arg("state"), arg("X"), execution_argument(),
           py::call_guard<WithoutGil>());
  define(module, "census", census, arg("X"), space_argument(), execution_argument());
  define(module, "draw_rows", draw_rows, arg("X"), arg("places"));
  define(module, "merge", merge, arg("a"), arg("b"));
  define(module, "apply", apply, arg("state"), arg("statistics"), execution_argument());
  define(module, "epoch_result", epoch_result, arg("state"), arg("statistics"),
         execution_argument());
}

}  // namespace uncrease::bindings

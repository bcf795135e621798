#include "epoch.hpp"

namespace uncrease::bindings {

namespace {

// Resets its cache unless X is the same array object as in the last call, held by a weak reference.
class ArrayAccumulator {
 public:
  Statistics accumulate(const EpochState& state, const py::object& X, const Execution& execution) {
    const py::object cells = py::getattr(X, "rows", X);
    if (!last_cells_ || !last_cells_().is(cells)) accumulator_ = {};
    last_cells_ = py::isinstance<py::array>(cells) ? py::weakref(cells) : py::weakref();
    const SampleView rows = borrow_samples(X);
    Accumulator own = std::exchange(accumulator_, {});  // so that no other thread shares it
    Statistics statistics;
    {
      const WithoutGil unlocked;
      statistics = own.accumulate(state, rows, execution);
    }
    if (last_cells_ && last_cells_().is(cells)) accumulator_ = std::move(own);
    return statistics;
  }

 private:
  Accumulator accumulator_;
  py::weakref last_cells_;
};

}  // namespace

void register_epoch(py::module_& module) {
  using py::arg;
  define(module, "epoch_state", epoch_state, arg("prototypes"), arg("coupling"), space_argument(),
         execution_argument());
  define(module, "accumulate", accumulate, arg("state"), arg("X"), execution_argument());
  py::class_<ArrayAccumulator>(module, "Accumulator")
      .def(py::init<>())
      .def("accumulate", &ArrayAccumulator::accumulate, arg("state"), arg("X"),
           execution_argument());
  define(module, "census", census, arg("X"), space_argument(), execution_argument());
  define(module, "draw_rows", draw_rows, arg("X"), arg("places"));
  define(module, "merge", merge, arg("a"), arg("b"));
  define(module, "apply", apply, arg("state"), arg("statistics"), execution_argument());
  define(module, "epoch_result", epoch_result, arg("state"), arg("statistics"),
         execution_argument());
}

}  // namespace uncrease::bindings

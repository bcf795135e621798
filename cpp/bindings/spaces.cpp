#include "uncrease/spaces.hpp"

#include "records.hpp"

namespace uncrease::bindings {

template <>
struct Record<Nearest> {
  static constexpr const char* kName = "Nearest";
  static constexpr std::tuple kFields{&Nearest::indices, &Nearest::distances};
};

void register_spaces(py::module_& module) {
  using py::arg;
  define(module, "nearest_points", nearest_points, arg("points"), arg("queries"), arg("k"),
         space_argument(), execution_argument());
}

}  // namespace uncrease::bindings

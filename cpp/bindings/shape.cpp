#include "uncrease/shape.hpp"

#include "records.hpp"
#include "shape/persistence.hpp"

namespace uncrease::bindings {

template <>
struct Choices<Shape::Name> {
  static constexpr auto kChoices = names("none", "clusters", "curve", "tree", "ring", "loops",
                                         "sheet", "tube", "sphere", "torus", "solid");
};

UNCREASE_RECORD(ShapeOptions, FIELD(root), FIELD(space), FIELD(neighbors), FIELD(tree));

UNCREASE_RECORD(ShapeEvidence, FIELD(ball_sizes), FIELD(variances), FIELD(gaps), FIELD(bars),
                FIELD(loop_threshold), FIELD(n_clusters), FIELD(view), FIELD(centres),
                FIELD(links));

UNCREASE_RECORD(Shape, FIELD(name), FIELD(dimension), FIELD(local_dimension), FIELD(angles),
                FIELD(position), FIELD(branches), FIELD(evidence));

void register_shape(py::module_& module) {
  define_fit<ShapeOptions>(module, "find_shape",
                           [](const auto&... all) { return find_shape(all...); });
  define(module, "persistent_loops", persistent_loops, py::arg("distances"), execution_argument());
}

}  // namespace uncrease::bindings

#include "uncrease/spaces.hpp"

#include "records.hpp"
#include "uncrease/manifolds.hpp"

namespace uncrease::bindings {

void register_spaces(py::module_& module) {
  using py::arg;
  define(module, "nearest_points", nearest_points, arg("points"), arg("queries"), arg("k"),
         space_argument(), execution_argument());
  define(module, "column_scales", column_scales, arg("X"), arg("ignore_missing") = false,
         execution_argument());
  define(module, "manifold_mean", manifold_mean, arg("space"), arg("X"),
         arg("weights") = py::none(), execution_argument());
  define(module, "manifold_distance", manifold_distance, arg("space"), arg("p"), arg("q"),
         execution_argument());
  define(module, "manifold_log", manifold_log, arg("space"), arg("p"), arg("q"),
         execution_argument());
  define(module, "manifold_exp", manifold_exp, arg("space"), arg("p"), arg("v"),
         execution_argument());
  define(module, "manifold_norm", manifold_norm, arg("space"), arg("p"), arg("v"),
         execution_argument());
  define(module, "manifold_project", manifold_project, arg("space"), arg("X"),
         execution_argument());
  define(module, "manifold_belongs", manifold_belongs, arg("space"), arg("X"),
         execution_argument());
  define(module, "manifold_random_points", manifold_random_points, arg("space"), arg("count"),
         arg("seed"), execution_argument());
}

}  // namespace uncrease::bindings

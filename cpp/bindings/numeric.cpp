#include "numeric/hooks.hpp"
#include "numeric/random.hpp"

#include "records.hpp"

namespace uncrease::bindings {

UNCREASE_RECORD(Eigenpairs, FIELD(values), FIELD(vectors));

void register_numeric(py::module_& module) {
  using py::arg;
  define(module, "simd_levels", simd_levels);
  define(module, "portable_exp", portable_exp, arg("x"));
  define(module, "portable_log", portable_log, arg("x"));
  define(module, "portable_log1p", portable_log1p, arg("x"));
  define(module, "portable_sin", portable_sin, arg("x"));
  define(module, "portable_cos", portable_cos, arg("x"));
  define(module, "portable_atan2", portable_atan2, arg("y"), arg("x"));
  define(module, "random_uniform", random_uniform, arg("seed"), arg("stream"), arg("count"));
  define(module, "random_normal", random_normal, arg("seed"), arg("stream"), arg("count"));
  define(module, "random_sample", random_sample, arg("seed"), arg("stream"), arg("population"),
         arg("count"));
  define(module, "top_eigenpairs", top_eigenpairs, arg("matrix"), arg("count"),
         execution_argument());
}

}  // namespace uncrease::bindings

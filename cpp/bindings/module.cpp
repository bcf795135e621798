#include "records.hpp"

// threadpoolctl uses this symbol to tell the module from others with the same name.
extern "C" PYBIND11_EXPORT void uncrease_core() {}

// The module has no state of its own, and its calls release the GIL anyway.
PYBIND11_MODULE(_native, module, pybind11::mod_gil_not_used()) {
  using namespace uncrease::bindings;
  module.doc() = "The C++ core of uncrease. uncrease_ref documents each function.";
  register_numeric(module);
  register_spaces(module);
  register_graph(module);
  register_embedding(module);
  register_clusters(module);
  register_shape(module);
  register_epoch(module);
  register_prototypes(module);
}

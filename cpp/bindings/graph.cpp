#include "uncrease/graph.hpp"

#include "records.hpp"

namespace uncrease::bindings {

void register_graph(py::module_& module) {
  using py::arg;
  define(module, "knn_graph", knn_graph, arg("X"), arg("k"), space_argument(),
         execution_argument());
  define(module, "undirected_graph", undirected_graph, arg("lists"));
  define(module, "farthest_point_landmarks", farthest_point_landmarks, arg("X"), arg("count"),
         space_argument(), execution_argument());
  define(module, "landmark_geodesics", landmark_geodesics, arg("graph"), arg("landmarks"),
         execution_argument());
}

}  // namespace uncrease::bindings

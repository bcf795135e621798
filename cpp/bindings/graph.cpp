#include "uncrease/graph.hpp"

#include "records.hpp"

namespace uncrease::bindings {

void register_graph(py::module_& module) {
  using py::arg;
  define(module, "knn_graph", knn_graph, arg("X"), arg("k"), space_argument(),
         execution_argument());
  define(module, "neighbor_graph", neighbor_graph, arg("X"), arg("k") = kUsualNeighbors,
         space_argument(), arg("neighbors") = NeighborSearch::automatic, execution_argument());
  define(module, "supplied_graph", supplied_graph, arg("lists"));
  define(module, "neighbor_lists", neighbor_lists, arg("graph"), arg("k"), execution_argument());
  define(module, "undirected_graph", undirected_graph, arg("lists"));
  define(module, "farthest_point_landmarks", farthest_point_landmarks, arg("X"), arg("count"),
         space_argument(), execution_argument());
  define(module, "landmark_geodesics", landmark_geodesics, arg("graph"), arg("landmarks"),
         execution_argument());
}

}  // namespace uncrease::bindings

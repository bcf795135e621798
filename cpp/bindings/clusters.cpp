#include "uncrease/clusters.hpp"

#include "records.hpp"

namespace uncrease::bindings {

template <>
struct Choices<Linkage> {
  static constexpr auto kChoices = names("graph", "ward", "average");
};

UNCREASE_RECORD(ClusteringOptions, FIELD(n_clusters), FIELD(resolution), FIELD(min_cluster_size),
                FIELD(weights), FIELD(space), FIELD(neighbors));

UNCREASE_RECORD(ClusteringModel, FIELD(labels), FIELD(tree), FIELD(membership), FIELD(typicality),
                FIELD(points), FIELD(space), FIELD(originals), FIELD(radii), FIELD(n_neighbors),
                FIELD(neighbor_recall));

UNCREASE_RECORD(Assignment, FIELD(labels), FIELD(scores));

void register_clusters(py::module_& module) {
  using py::arg;
  define_fit<ClusteringOptions>(module, "clustering_fit",
                                [](const auto&... all) { return clustering_fit(all...); });
  define(module, "clustering_predict", clustering_predict, arg("model"), arg("X"),
         execution_argument());
  define(module, "clustering_predict_graph", clustering_predict_graph, arg("model"), arg("X"));
  define(module, "cut_tree", cut_tree, arg("tree"), arg("n_clusters") = py::none(),
         arg("resolution") = py::none(), arg("within") = py::none());
  define(module, "cluster_tree", cluster_tree, arg("prototypes"), arg("X"),
         arg("linkage") = Linkage::graph, space_argument(), execution_argument());
  define(module, "cluster_prototypes", cluster_prototypes, arg("prototypes"), arg("X"),
         arg("n_clusters") = py::none(), space_argument(), execution_argument());
}

}  // namespace uncrease::bindings

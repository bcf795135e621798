#include "records.hpp"
#include "uncrease/classifiers.hpp"
#include "uncrease/neural_gas.hpp"
#include "uncrease/som.hpp"

namespace uncrease::bindings {

template <>
struct Choices<Algorithm> {
  static constexpr auto kChoices = names("online", "batch");
};

template <>
struct Choices<Grid::Lattice> {
  static constexpr auto kChoices = names("rectangular", "hexagonal");
};

template <>
struct Choices<Grid::Topology> {
  static constexpr auto kChoices = names("plane", "cylinder", "torus");
};

template <>
struct Choices<MapInit> {
  static constexpr auto kChoices = names("auto", "pca", "intrinsic", "random", "given");
};

template <>
struct Choices<Variant> {
  static constexpr auto kChoices = names("srng", "smng", "slng", "stng");
};

template <>
struct Record<Training> {
  using T = Training;
  static constexpr const char* kName = "Training";
  static constexpr std::tuple kFields{&T::max_iter, &T::random_seed, &T::callback};
};

template <>
struct Record<GasOptions> {
  using T = GasOptions;
  static constexpr const char* kName = "GasOptions";
  static constexpr std::tuple kFields{&T::n_prototypes, &T::lr_init,      &T::lr_final,
                                      &T::lambda_init,  &T::lambda_final, &T::algorithm,
                                      &T::space,        &T::init,         &T::training};
};

template <>
struct Record<GasModel> {
  using T = GasModel;
  static constexpr const char* kName = "GasModel";
  static constexpr std::tuple kFields{&T::prototypes, &T::labels, &T::edges, &T::loss_history,
                                      &T::masses};
};

template <>
struct Record<GrowingOptions> {
  using T = GrowingOptions;
  static constexpr const char* kName = "GrowingOptions";
  static constexpr std::tuple kFields{&T::max_nodes, &T::lr_winner,       &T::lr_neighbor,
                                      &T::max_age,   &T::insert_interval, &T::error_decay,
                                      &T::init,      &T::training};
};

template <>
struct Record<GrowingModel> {
  using T = GrowingModel;
  static constexpr const char* kName = "GrowingModel";
  static constexpr std::tuple kFields{
      &T::prototypes, &T::labels,     &T::edges, &T::node_clusters, &T::loss_history, &T::ages,
      &T::errors,     &T::idle_steps, &T::steps, &T::rows_seen,     &T::scale};
};

template <>
struct Record<Grid> {
  using T = Grid;
  static constexpr const char* kName = "Grid";
  static constexpr std::tuple kFields{&T::height, &T::width, &T::lattice, &T::topology};
};

template <>
struct Record<MapOptions> {
  using T = MapOptions;
  static constexpr const char* kName = "MapOptions";
  static constexpr std::tuple kFields{&T::heskes,   &T::grid_height, &T::grid_width,  &T::lattice,
                                      &T::topology, &T::sigma_init,  &T::sigma_final, &T::lr_init,
                                      &T::lr_final, &T::algorithm,   &T::init,        &T::given,
                                      &T::training};
};

template <>
struct Record<MapStart> {
  using T = MapStart;
  static constexpr const char* kName = "MapStart";
  static constexpr std::tuple kFields{&T::prototypes, &T::grid, &T::init, &T::sigma};
};

template <>
struct Record<MapModel> {
  using T = MapModel;
  static constexpr const char* kName = "MapModel";
  static constexpr std::tuple kFields{&T::prototypes, &T::grid,         &T::init,  &T::winner_sigma,
                                      &T::labels,     &T::loss_history, &T::masses};
};

template <>
struct Record<ClassifierOptions> {
  using T = ClassifierOptions;
  static constexpr const char* kName = "ClassifierOptions";
  static constexpr std::tuple kFields{&T::space,      &T::variant,     &T::n_prototypes_per_class,
                                      &T::rank,       &T::lr,          &T::beta,
                                      &T::gamma_init, &T::gamma_final, &T::training};
};

template <>
struct Record<Classifier> {
  using T = Classifier;
  static constexpr const char* kName = "Classifier";
  static constexpr std::tuple kFields{&T::space,      &T::variant, &T::n_classes,
                                      &T::prototypes, &T::omegas,  &T::loss_history};
};

template <>
struct Record<Gradient> {
  using T = Gradient;
  static constexpr const char* kName = "Gradient";
  static constexpr std::tuple kFields{&T::loss, &T::prototypes, &T::omegas};
};

void register_prototypes(py::module_& module) {
  using py::arg;
  define(module, "schedule_value", schedule_value, arg("first"), arg("last"), arg("step"),
         arg("last_step"));
  define(module, "nearest_prototypes", nearest_prototypes, arg("prototypes"), arg("X"), arg("k"),
         space_argument(), execution_argument());
  define(module, "prototype_distances", prototype_distances, arg("prototypes"), arg("X"),
         space_argument(), execution_argument());
  define(module, "quantization_error", quantization_error, arg("prototypes"), arg("X"),
         space_argument(), execution_argument());
  define(module, "neural_gas_fit", neural_gas_fit, arg("X"), arg("options"), execution_argument());
  define(module, "neural_gas_resume", neural_gas_resume, arg("model"), arg("X"), arg("options"),
         execution_argument());
  define(module, "growing_gas_fit", growing_gas_fit, arg("X"), arg("options"),
         execution_argument());
  define(module, "growing_gas_resume", growing_gas_resume, arg("model"), arg("X"), arg("options"),
         execution_argument());
  define(module, "map_start", map_start, arg("X"), arg("options"), execution_argument());
  define(module, "map_fit", map_fit, arg("X"), arg("options"), execution_argument());
  define(module, "map_resume", map_resume, arg("model"), arg("X"), arg("options"),
         execution_argument());
  define(module, "map_winners", map_winners, arg("prototypes"), arg("grid"), arg("winner_sigma"),
         arg("X"), execution_argument());
  define(module, "topographic_error", topographic_error, arg("prototypes"), arg("grid"), arg("X"),
         execution_argument());
  define(module, "u_matrix", u_matrix, arg("prototypes"), arg("grid"), execution_argument());
  define(module, "grid_positions", grid_positions, arg("grid"), execution_argument());
  define(module, "grid_edges", grid_edges, arg("grid"), execution_argument());
  define(module, "classifier_fit", classifier_fit, arg("X"), arg("labels"), arg("options"),
         execution_argument());
  define(module, "classifier_scores", classifier_scores, arg("model"), arg("X"),
         execution_argument());
  define(module, "classifier_relevances", classifier_relevances, arg("model"),
         execution_argument());
  define(module, "classifier_gradient", classifier_gradient, arg("model"), arg("X"), arg("labels"),
         arg("beta"), arg("gamma"), execution_argument());
}

}  // namespace uncrease::bindings

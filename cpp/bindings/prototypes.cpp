#include "epoch.hpp"
#include "prototypes/hooks.hpp"
#include "uncrease/classifiers.hpp"
#include "uncrease/neural_gas.hpp"
#include "uncrease/som.hpp"

namespace uncrease::bindings {

template <>
struct Choices<Algorithm> {
  static constexpr auto kChoices = names("online", "batch");
};

template <>
struct Choices<MapInit> {
  static constexpr auto kChoices = names("auto", "pca", "intrinsic", "random", "given");
};

template <>
struct Choices<Variant> {
  static constexpr auto kChoices = names("srng", "smng", "slng", "stng");
};

UNCREASE_RECORD(Training, FIELD(max_iter), FIELD(random_seed), FIELD(callback));

UNCREASE_RECORD(GasOptions, FIELD(n_prototypes), FIELD(lr_init), FIELD(lr_final),
                FIELD(lambda_init), FIELD(lambda_final), FIELD(algorithm), FIELD(space),
                FIELD(init), FIELD(training), FIELD(relocate));

UNCREASE_RECORD(GasModel, FIELD(prototypes), FIELD(labels), FIELD(edges), FIELD(loss_history),
                FIELD(masses), FIELD(observed));

UNCREASE_RECORD(GrowingOptions, FIELD(max_nodes), FIELD(lr_winner), FIELD(lr_neighbor),
                FIELD(max_age), FIELD(insert_interval), FIELD(error_decay), FIELD(init),
                FIELD(training), FIELD(space));

UNCREASE_RECORD(GrowingModel, FIELD(prototypes), FIELD(labels), FIELD(edges), FIELD(node_clusters),
                FIELD(loss_history), FIELD(ages), FIELD(errors), FIELD(idle_steps), FIELD(steps),
                FIELD(rows_seen), FIELD(scale));

UNCREASE_RECORD(MapOptions, FIELD(heskes), FIELD(grid_height), FIELD(grid_width), FIELD(lattice),
                FIELD(topology), FIELD(sigma_init), FIELD(sigma_final), FIELD(lr_init),
                FIELD(lr_final), FIELD(algorithm), FIELD(init), FIELD(given), FIELD(training),
                FIELD(space));

UNCREASE_RECORD(MapStart, FIELD(prototypes), FIELD(grid), FIELD(init), FIELD(sigma), FIELD(rate));

UNCREASE_RECORD(MapModel, FIELD(prototypes), FIELD(grid), FIELD(init), FIELD(winner_sigma),
                FIELD(labels), FIELD(loss_history), FIELD(masses), FIELD(observed));

UNCREASE_RECORD(ClassifierOptions, FIELD(space), FIELD(variant), FIELD(n_prototypes_per_class),
                FIELD(rank), FIELD(lr), FIELD(beta), FIELD(gamma_init), FIELD(gamma_final),
                FIELD(training), FIELD(counts_by_class));

UNCREASE_RECORD(Classifier, FIELD(space), FIELD(variant), FIELD(n_classes), FIELD(prototypes),
                FIELD(omegas), FIELD(loss_history), FIELD(prototype_labels), FIELD(sharpness));

UNCREASE_RECORD(Gradient, FIELD(loss), FIELD(prototypes), FIELD(omegas));

// In Python the estimator holds the space, and passes it with the options.
template <class Model, class Options>
auto in_given_space(Model (*resume)(const Model&, SampleView, const Options&, const Execution&)) {
  return [resume](Model model, SampleView X, const Options& options, const Execution& execution) {
    model.space = options.space;
    return resume(model, X, options, execution);
  };
}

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
  define(module, "imputed_cells", imputed_cells, arg("prototypes"), arg("X"), space_argument(),
         execution_argument());
  define(module, "label_prototypes", label_prototypes, arg("prototypes"), arg("winners"),
         arg("labels"), space_argument(), execution_argument());
  define(module, "neural_gas_fit", neural_gas_fit, arg("X"), arg("options"), execution_argument());
  define(module, "neural_gas_resume", in_given_space(neural_gas_resume), arg("model"), arg("X"),
         arg("options"), execution_argument());
  define(module, "growing_gas_fit", growing_gas_fit, arg("X"), arg("options"),
         execution_argument());
  define(module, "growing_gas_resume", in_given_space(growing_gas_resume), arg("model"), arg("X"),
         arg("options"), execution_argument());
  define(module, "map_start", map_start, arg("X"), arg("options"), execution_argument());
  define(module, "neural_gas_fit_remote", neural_gas_fit_remote, arg("X"), arg("options"),
         execution_argument());
  define(module, "map_fit_remote", map_fit_remote, arg("X"), arg("options"), execution_argument());
  define(module, "map_fit", map_fit, arg("X"), arg("options"), execution_argument());
  define(module, "map_resume", in_given_space(map_resume), arg("model"), arg("X"), arg("options"),
         execution_argument());
  define(module, "map_winners", map_winners, arg("prototypes"), arg("grid"), arg("winner_sigma"),
         arg("X"), space_argument(), execution_argument());
  define(module, "topographic_error", topographic_error, arg("prototypes"), arg("grid"), arg("X"),
         space_argument(), execution_argument());
  define(module, "u_matrix", u_matrix, arg("prototypes"), arg("grid"), space_argument(),
         execution_argument());
  define(module, "grid_positions", grid_positions, arg("grid"), execution_argument());
  define(module, "grid_edges", grid_edges, arg("grid"), execution_argument());
  define(module, "classifier_fit", classifier_fit, arg("X"), arg("labels"), arg("options"),
         execution_argument());
  define(module, "classifier_scores", classifier_scores, arg("model"), arg("X"),
         execution_argument());
  define(module, "classifier_probabilities", classifier_probabilities, arg("model"), arg("X"),
         execution_argument());
  define(module, "classifier_relevances", classifier_relevances, arg("model"),
         execution_argument());
  define(module, "classifier_gradient", classifier_gradient, arg("model"), arg("X"), arg("labels"),
         arg("beta"), arg("gamma"), execution_argument());
}

}  // namespace uncrease::bindings

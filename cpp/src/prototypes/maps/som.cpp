#include "uncrease/som.hpp"

#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/coupled.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/maps/start.hpp"

namespace uncrease {
namespace detail {
namespace {

Plan map_plan(const MapOptions& options, const Grid& grid, double default_sigma) {
  if (options.heskes &&
      (options.algorithm == Algorithm::online || options.lr_init || options.lr_final)) {
    refuse("a Heskes map trains in batch, without learning rates");
  }
  const Schedule rates = learning_rates(options.lr_init, options.lr_final, options.algorithm);
  const Schedule sigmas =
      widths("sigma_init", options.sigma_init, default_sigma, "sigma_final", options.sigma_final);
  return {{rule_of(options), 1, grid}, sigmas, rates, options.algorithm};
}

MapModel train_map(CoupledLearner& learner, MapInit init) {
  const Coupling& coupling = learner.plan.coupling;
  MapModel model;
  model.loss_history = learner.epochs.run(learner);
  model.prototypes = std::move(learner.outcome.prototypes);
  model.grid = coupling.grid;
  model.init = init;
  model.winner_sigma = coupling.rule == Coupling::Rule::heskes ? learner.plan.widths.last : 0;
  model.labels = std::move(learner.outcome.labels);
  model.masses = std::move(learner.outcome.masses);
  return model;
}

}  // namespace
}  // namespace detail

using namespace detail;

MapModel map_fit(SampleView X, const MapOptions& options, const Execution& execution) {
  map_plan(options, {}, 0);  // refuses bad values before the start is made
  Workers workers(execution);
  const Rows rows = map_rows(X, options, workers);
  const Epochs epochs(options.training, nullptr, workers);
  MapStart start = start_map(rows, options);
  CoupledLearner learner(rows, std::move(start.prototypes),
                         map_plan(options, start.grid, start.sigma), epochs);
  return train_map(learner, start.init);
}

MapModel map_resume(const MapModel& model, SampleView X, const MapOptions& options,
                    const Execution& execution) {
  const Grid& grid = model.grid;
  const Plan plan = map_plan(options, grid, 0).ended();
  check_grid(grid, model.prototypes);
  if (options.grid_height.value_or(grid.height) != grid.height ||
      options.grid_width.value_or(grid.width) != grid.width || options.lattice != grid.lattice ||
      options.topology != grid.topology) {
    refuse("the grid's sides, lattice and topology cannot change once a map is fitted");
  }
  Workers workers(execution);
  const Rows rows = training_rows(X, model.prototypes, options.space, workers, true);
  check_rule(rule_of(options), rows.traits());
  CoupledLearner learner(rows, frames_for(model.prototypes, rows), plan,
                         {options.training, &model.loss_history, workers});
  learner.count_earlier(model.masses);
  return train_map(learner, model.init);
}

}  // namespace uncrease

#include "uncrease/som.hpp"

#include "numeric/checks.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/coupled.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/engine/outlier_weights.hpp"
#include "prototypes/maps/initial_sigma.hpp"
#include "prototypes/maps/inliers.hpp"
#include "prototypes/maps/start.hpp"

namespace uncrease {
namespace detail {
namespace {

// The epochs of Heskes's rule that follow Kohonen's shortened schedule. They bring the quantization
// error within 1% of that after 100 epochs.
constexpr Index kHeskesEpochs = 10;

// On wide rows, so many of the early epochs run on the leading axes. With more, the quantization
// error of sentence embeddings rises.
constexpr Index kProjectedEpochs = 19;

Plan map_plan(const MapOptions& options, const Grid& grid, const InitialSchedule& initial,
              Index rows = 0) {
  if (options.heskes &&
      (options.algorithm == Algorithm::online || options.lr_init || options.lr_final)) {
    refuse("a Heskes map trains in batch, without learning rates");
  }
  const Schedule rates =
      learning_rates(options.lr_init, options.lr_final, options.algorithm, initial.rate);
  const Schedule sigmas =
      widths("sigma_init", options.sigma_init, initial.sigma, "sigma_final", options.sigma_final);
  // At a large sigma Heskes's rule favours border units, and inner units that lose their rows never
  // recover. So Kohonen's rule orders the map first. Heskes's own epochs use all rows, so that
  // their loss never rises.
  const bool orders = options.heskes && options.sigma_init != options.sigma_final;
  EpochCounts usual = kUsualEpochs;
  if (options.heskes) usual.full += kHeskesEpochs;
  if (options.heskes && !orders) usual = {0, 0, usual.total()};
  const EpochCounts counts = count_epochs(options.training, rows, usual);
  const Index ordering = !orders ? 0 : counts.early() > 0 ? kUsualEpochs.total() : counts.full / 2;
  return {{rule_of(options), 1, grid},
          orders && ordering == 0 ? sigmas.ended() : sigmas,
          rates,
          options.algorithm,
          counts,
          ordering};
}

MapModel train_map(CoupledLearner& learner, MapInit init, const Space& space) {
  const Coupling& coupling = learner.plan.coupling;
  MapModel model;
  model.loss_history = learner.epochs.run(learner);
  model.prototypes = std::move(learner.outcome.prototypes);
  model.space = space;
  model.grid = coupling.grid;
  model.init = init;
  model.winner_sigma = coupling.rule == Coupling::Rule::heskes ? learner.plan.widths.last : 0;
  model.labels = std::move(learner.outcome.labels);
  model.masses = std::move(learner.outcome.masses);
  model.observed = std::move(learner.outcome.observed);
  return model;
}

// `own` is the rows if they are in memory. Their outliers are down-weighted once, here; for remote
// rows, accumulate does that in every epoch.
MapModel fit_map(const Population& population, Rows* own, const MapOptions& options) {
  const SeedSample sample = seed_sample(population);
  MapStart start = start_map(population, sample, options);
  OutlierRule outlier_rule;
  if (options.heskes)
    outlier_rule = outliers_of(find_inliers(sample.rows, start.prototypes), sample.rows);
  Plan plan = map_plan(options, start.grid, {start.sigma, start.rate}, population.counted());
  // Only whole batch steps make up for the directions that the axes leave out.
  if (options.algorithm == Algorithm::batch && plan.rates.last == 1 && plan.counts.early() > 0 &&
      options.init != MapInit::given && can_project(population, options.training))
    plan.counts.projected = kProjectedEpochs;
  CoupledLearner learner(population, std::move(start.prototypes), plan, options.training, {},
                         outlier_rule);
  if (own != nullptr) downweight_outliers(*own, outlier_rule);
  return train_map(learner, start.init, options.space);
}

}  // namespace
}  // namespace detail

using namespace detail;

MapModel map_fit(SampleView X, const MapOptions& options, const Execution& execution) {
  map_plan(options, {}, {});  // validates the options before the costly start
  Workers workers(execution);
  Rows rows = training_rows(X, given_start(options), options.space, workers);
  return fit_map(rows, &rows, options);
}

MapModel map_fit_remote(const RemoteRows& X, const MapOptions& options,
                        const Execution& execution) {
  map_plan(options, {}, {});
  Workers workers(execution);
  return fit_map({X, given_start(options), options.space, options.algorithm, workers}, nullptr,
                 options);
}

MapModel map_resume(const MapModel& model, SampleView X, const MapOptions& given,
                    const Execution& execution) {
  MapOptions options = given;
  options.heskes = given.heskes || model.winner_sigma > 0;
  check_same_space(model, options.space);
  const Grid& grid = model.grid;
  const Plan plan = map_plan(options, grid, {}).ended();
  check_grid(grid, model.prototypes);
  if (options.grid_height.value_or(grid.height) != grid.height ||
      options.grid_width.value_or(grid.width) != grid.width || options.lattice != grid.lattice ||
      options.topology.value_or(grid.topology) != grid.topology) {
    refuse("the grid's sides, lattice and topology cannot change once a map is fitted");
  }
  Workers workers(execution);
  Rows rows = training_rows(X, model.prototypes, model.space, workers, true);
  check_rule(rule_of(options), rows.traits());
  Matrix encoded = encode_prototypes(model.prototypes, rows);
  if (options.heskes) {  // a chunk may be too small to define the inliers, so use the map
    Rows units = prototype_rows("prototypes", model.prototypes, model.space, workers);
    units.rescale(rows.boundary.scale);
    downweight_outliers(rows, outliers_of(find_inliers(units, encoded), seed_sample(rows).rows));
  }
  CoupledLearner learner(rows, std::move(encoded), plan, options.training, model.loss_history);
  learner.add_earlier_masses(model.masses, model.observed);
  return train_map(learner, model.init, model.space);
}

Indices MapModel::predict(SampleView X, const Execution& execution) const {
  return map_winners(prototypes, grid, winner_sigma, X, space, execution);
}

double MapModel::topographic_error(SampleView X, const Execution& execution) const {
  return uncrease::topographic_error(prototypes, grid, X, space, execution);
}

Matrix MapModel::u_matrix(const Execution& execution) const {
  return uncrease::u_matrix(prototypes, grid, space, execution);
}

}  // namespace uncrease

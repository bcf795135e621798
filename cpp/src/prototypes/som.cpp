#include "uncrease/som.hpp"

#include "numeric/checks.hpp"
#include "prototypes/assignment.hpp"
#include "prototypes/grid.hpp"
#include "prototypes/map_start.hpp"
#include "prototypes/neighborhood.hpp"
#include "prototypes/schedule.hpp"
#include "prototypes/training.hpp"
#include "prototypes/winners.hpp"
#include "spaces/movable_points.hpp"

namespace uncrease {
namespace detail {
namespace {

// Which unit wins each row, and what the units' neighbourhoods are divided by.
struct Contest {
  Neighbors winners;
  Vector totals;
};

Contest hold_contest(MatrixView prototypes, const Neighborhood& neighborhood, bool heskes,
                     const WinnerSearch& search, Workers& workers) {
  if (!heskes) return {search.winners(prototypes, {}), Vector(prototypes.rows, 1)};
  Surroundings around = neighborhood.surroundings(prototypes, workers);
  return {search.winners(around.means, around.variances), std::move(around.totals)};
}

// Per unit, the sum of h and then of h x over the rows.
Matrix weighted_sums(const Contest& contest, const Neighborhood& neighborhood,
                     const ScaledRows& rows, Workers& workers) {
  Matrix sums = sum_by_unit(rows, contest.winners.indices.data(), size_of(contest.totals), workers);
  for (Index unit = 0; unit < sums.rows; ++unit) {
    for (Index c = 0; c < sums.cols; ++c) sums(unit, c) /= contest.totals[unit];
  }
  return neighborhood.smooth(sums, workers);
}

class OnlineMap {
 public:
  OnlineMap(const MapModel& model, Schedule sigmas, Schedule rates, Index steps, Workers& workers)
      : points(model.prototypes, workers),
        grid_(model.grid),
        sigmas_(sigmas),
        rates_(rates),
        strides_(steps),
        neighborhood_(grid_, sigmas.first),
        least_(workers.kernels<StepKernels>().least),
        keys_(padded(grid_.units())),
        pulls_(padded(grid_.units())) {}

  double step(Index step, const double* sample) {
    if (strides_.begins(step)) {
      neighborhood_ = Neighborhood(grid_, strides_.value(sigmas_, step));
      rate_ = strides_.value(rates_, step);
    }
    points.squared_distances(sample, keys_.data());
    const Index winner = least_(keys_.data(), grid_.units());
    neighborhood_.fill(winner, rate_, pulls_.data());
    points.pull_all(sample, pulls_.data());
    return keys_[winner];
  }

  FlatPrototypes points;

 private:
  Grid grid_;
  Schedule sigmas_;
  Schedule rates_;
  Strides strides_;
  Neighborhood neighborhood_;
  double rate_ = 0;
  decltype(StepKernels::least) least_;
  Vector keys_;
  Vector pulls_;
};

Schedule map_sigmas(const MapOptions& options, double fallback) {
  return widths("sigma_init", options.sigma_init, fallback, "sigma_final", options.sigma_final);
}

Schedule map_rates(const MapOptions& options) {
  if (options.heskes &&
      (options.algorithm == Algorithm::online || options.lr_init || options.lr_final)) {
    refuse("a Heskes map trains in batch, without learning rates");
  }
  return learning_rates(options.lr_init, options.lr_final, options.algorithm);
}

// The model's prototypes come in scaled, and leave unscaled.
void train_map(MapModel& model, const ScaledRows& rows, const MapOptions& options, Schedule sigmas,
               Schedule rates, Epochs& epochs, Workers& workers) {
  const WinnerSearch search(rows, model.grid.units(), workers);
  std::optional<OnlineMap> online;
  if (options.algorithm == Algorithm::online) {
    online.emplace(model, sigmas, rates, epochs.count() * rows.rows(), workers);
  }
  const auto train = [&](Index epoch) {
    if (online) {
      return epochs.online(
          epoch, rows, [&](Index step, MatrixView row) { return online->step(step, row.data); });
    }
    const Neighborhood neighborhood(model.grid, sigmas.at(epoch, epochs.count() - 1));
    const Contest contest =
        hold_contest(model.prototypes, neighborhood, options.heskes, search, workers);
    move_to_means(model.prototypes, weighted_sums(contest, neighborhood, rows, workers),
                  model.masses, rates.at(epoch, epochs.count() - 1));
    return mean_key(contest.winners);
  };
  const auto finish = [&] {
    if (online) model.prototypes = online->points.points();
    const Neighborhood neighborhood(model.grid, sigmas.last);
    const Contest contest =
        hold_contest(model.prototypes, neighborhood, options.heskes, search, workers);
    const ScaledRows counts_only{MatrixView{nullptr, rows.rows(), 0}};
    add_to(model.masses, weighted_sums(contest, neighborhood, counts_only, workers).values);
    model.labels = labels_of(contest.winners);
    model.winner_sigma = options.heskes ? sigmas.last : 0;
    unscale(model.prototypes.values, rows.scale);
    return mean_key(contest.winners);
  };
  model.loss_history = epochs.run(train, finish);
}

}  // namespace
}  // namespace detail

MapModel map_fit(SampleView X, const MapOptions& options, const Execution& execution) {
  using namespace detail;
  const Schedule rates = map_rates(options);
  map_sigmas(options, 0);  // refuses bad values before the start is made
  Workers workers(execution);
  const ScaledRows rows = map_rows(X, options, workers);
  Epochs epochs(options.training, nullptr, rows.scale, workers);
  auto [prototypes, grid, init, sigma] = start_map(rows, options, workers);

  MapModel model{std::move(prototypes), grid, init, 0, {}, {}, Vector(grid.units())};
  train_map(model, rows, options, map_sigmas(options, sigma), rates, epochs, workers);
  return model;
}

MapModel map_resume(const MapModel& model, SampleView X, const MapOptions& options,
                    const Execution& execution) {
  using namespace detail;
  const Schedule rates = map_rates(options).ended();
  const Schedule sigmas = map_sigmas(options, 0).ended();
  check_grid(model.grid, model.prototypes);
  const Grid& grid = model.grid;
  if (options.grid_height.value_or(grid.height) != grid.height ||
      options.grid_width.value_or(grid.width) != grid.width || options.lattice != grid.lattice ||
      options.topology != grid.topology) {
    refuse("the grid's sides, lattice and topology cannot change once a map is fitted");
  }
  check_range("len(masses)", size_of(model.masses), model.grid.units(), model.grid.units());
  Workers workers(execution);
  const ScaledRows rows = training_rows(X, "prototypes", model.prototypes, {}, workers);
  Epochs epochs(options.training, &model.loss_history, rows.scale, workers);
  MapModel next = model;
  next.prototypes = scaled_copy(model.prototypes, rows.scale);
  train_map(next, rows, options, sigmas, rates, epochs, workers);
  return next;
}

Indices map_winners(MatrixView prototypes, const Grid& grid, double winner_sigma, SampleView X,
                    const Execution& execution) {
  using namespace detail;
  check_grid(grid, prototypes);
  const bool heskes = winner_sigma != 0;
  if (heskes) check_positive("winner_sigma", winner_sigma);
  Workers workers(execution);
  const Query query(prototypes, X, {}, workers);
  const WinnerSearch search(query.rows, grid.units(), workers);
  const Neighborhood neighborhood(grid, heskes ? winner_sigma : 1);
  return labels_of(hold_contest(query.prototypes, neighborhood, heskes, search, workers).winners);
}

}  // namespace uncrease

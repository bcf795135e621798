#include "prototypes/engine/coupled.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "prototypes/engine/assignment.hpp"

namespace uncrease::detail {

Coupling Plan::at(Index epoch, Index epochs) const {
  if (epoch < ordering) return {Coupling::Rule::kohonen, widths.at(epoch, ordering), coupling.grid};
  return {coupling.rule, ordering > 0 ? widths.last : widths.at(epoch, epochs - 1), coupling.grid};
}

CoupledLearner::CoupledLearner(Population samples, Matrix prototypes, const Plan& schedule,
                               Epochs own_epochs)
    : population(std::move(samples)),
      rows(population.rows()),
      plan(schedule),
      epochs(std::move(own_epochs)),
      state(state_of(std::move(prototypes), plan.coupling, rows)),
      search(rows, state.frames.rows,
             plan.algorithm == Algorithm::batch && epochs.count() > 2 ? WinnerSearch::new_memory()
                                                                      : nullptr),
      strides_(epochs.count() * population.counted()) {}

void CoupledLearner::add_earlier_masses(const Vector& masses, const Matrix& observed) {
  check_range("len(masses)", size_of(masses), state.frames.rows, state.frames.rows);
  if (!fits_by_column(observed, state.frames))
    refuse("the masses by column do not fit the prototypes");
  if (!observed.values.empty()) state.observed = observed;
  state.masses = masses;
}

void CoupledLearner::tune(double width, double rate) {
  state.coupling = {plan.coupling.rule, width, plan.coupling.grid};
  state.rate = rate;
}

double CoupledLearner::train(Index epoch) {
  if (plan.algorithm == Algorithm::online) return train_online(epoch);
  state.coupling = plan.at(epoch, epochs.count());
  state.rate = plan.rates.at(epoch, epochs.count() - 1);
  const Statistics statistics = population.gather_statistics(state, search, nullptr);
  advance(state, statistics, rows.workers);
  return rows.boundary.loss(statistics.loss / statistics.weight);
}

double CoupledLearner::train_online(Index epoch) {
  const Metric& metric = rows.metric();
  const PackedPoints prototypes = metric.arrange(state.frames);
  Ranking ranking(prototypes.size(), rows.workers);
  Vector rdists(padded(prototypes.size()));
  Vector shares(padded(prototypes.size()));
  const double loss = epochs.online(epoch, rows, [&](Index step, const double* sample) {
    if (strides_.begins(step)) {
      tune(strides_.value(plan.widths, step), strides_.value(plan.rates, step));
      rule_ = make_rule(state.coupling, prototypes.size(), false, rows.workers);
    }
    metric.rdists(sample, prototypes, rdists.data());
    const Response response = rule_->respond(rdists.data(), state.rate, shares.data(), ranking);
    metric.pull(prototypes, sample, shares.data());
    return response.loss;
  });
  state.frames = prototypes.matrix();
  return loss;
}

double CoupledLearner::finish() {
  // Decode and re-encode the prototypes, so that the distances equal those of a later prediction.
  outcome.prototypes = rows.boundary.decode(state.frames);
  tune(plan.widths.last, 1);
  state.frames = encode_prototypes(outcome.prototypes, rows);
  state.learning = false;
  const Statistics statistics = population.gather_statistics(state, search, &outcome.labels);
  const Masses earlier{state.masses, state.observed};
  const Masses own = masses_of(state, statistics, rows.workers);
  outcome.masses = earlier.whole;
  add_to(outcome.masses, own.whole);
  outcome.observed = Matrix(state.frames.rows, std::max(earlier.observed.cols, own.observed.cols));
  for (Index k = 0; k < outcome.observed.rows; ++k) {
    for (Index f = 0; f < outcome.observed.cols; ++f)
      outcome.observed(k, f) = earlier.at(k, f) + own.at(k, f);
  }
  outcome.links = statistics.links;
  outcome.mean_rdist = statistics.loss / statistics.weight;
  return rows.boundary.loss(outcome.mean_rdist);
}

}  // namespace uncrease::detail

#include "prototypes/engine/coupled.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "prototypes/engine/assignment.hpp"

namespace uncrease::detail {

namespace {

// An online map searches for best-matching units only once. An online gas does so to relocate.
bool searches_often(const Plan& plan) {
  return (plan.counts.total() > 2 || plan.counts.early() > 0) &&
         (plan.algorithm == Algorithm::batch || plan.coupling.rule == Coupling::Rule::rank);
}

}  // namespace

Coupling Plan::at(Index epoch) const {
  if (epoch < ordering) return {Coupling::Rule::kohonen, widths.at(epoch, ordering), coupling.grid};
  const double width = ordering > 0 ? widths.last : widths.at(epoch, counts.total() - 1);
  return {coupling.rule, width, coupling.grid};
}

CoupledLearner::CoupledLearner(const Population& population, Matrix prototypes,
                               const Plan& schedule, const Training& training,
                               const Vector& history, const OutlierRule& outlier_rule)
    : rows(population.rows()),
      plan(schedule),
      epochs(training, plan.counts.total(), rows.workers, history),
      state(state_of(std::move(prototypes), plan.coupling, rows)),
      stages(population, state.encoded.rows, plan.counts, searches_often(plan), outlier_rule),
      strides_(stages.steps_before(epochs.count())) {
  state.outlier_rule = outlier_rule;
  if (!stages.projected) return;
  state = stages.of(0).state_of(stages.projected->axes.coordinates(state.encoded, rows.workers),
                                plan.coupling);
  state.outlier_rule = outlier_rule;
  is_projected_ = true;
}

void CoupledLearner::lift() {
  if (!std::exchange(is_projected_, false)) return;
  const OutlierRule outlier_rule = std::move(state.outlier_rule);
  state = stages.full.state_of(stages.projected->axes.lifted(state.encoded, rows), state.coupling);
  state.outlier_rule = outlier_rule;
  momentum_ = {};
}

void CoupledLearner::add_earlier_masses(const Vector& masses, const Matrix& observed) {
  check_range("len(masses)", size_of(masses), state.encoded.rows, state.encoded.rows);
  if (!fits_by_column(observed, state.encoded))
    refuse("the masses by column do not fit the prototypes");
  if (!observed.values.empty()) state.observed = observed;
  state.masses = masses;
}

void CoupledLearner::tune(double width, double rate) {
  state.coupling = {plan.coupling.rule, width, plan.coupling.grid};
  state.rate = rate;
}

double CoupledLearner::train(Index epoch) {
  if (epoch == plan.counts.projected) lift();
  const double loss =
      plan.algorithm == Algorithm::online ? train_online(epoch) : train_batch(epoch);
  // On the axes, the loss is a mean reduced distance that lacks the other directions.
  return is_projected_ ? rows.boundary.loss(loss + stages.projected->axes.residual) : loss;
}

double CoupledLearner::train_batch(Index epoch) {
  state.coupling = plan.at(epoch);
  state.rate = plan.rates.at(epoch, epochs.count() - 1);
  // Only the shortened schedule looks ahead, and not in its last epoch, so that the map settles.
  // The share grows as in Nesterov's method. A large one from the start would throw a coarse map
  // across the layers of a fold.
  const bool hurries = plan.counts.early() > 0 && epoch <= plan.counts.early();
  const double share =
      hurries ? static_cast<double>(epoch - 1) / static_cast<double>(epoch + 2) : 0;
  const Statistics statistics = momentum_.step(state, stages.of(epoch), share);
  return stages.of(epoch).rows().boundary.loss(statistics.loss / statistics.weight);
}

double CoupledLearner::train_online(Index epoch) {
  const Rows& visited = stages.of(epoch).rows();
  const Metric& metric = visited.metric();
  const PackedPoints prototypes = metric.arrange(state.encoded);
  Ranking ranking(prototypes.size(), rows.workers);
  Vector rdists(padded(prototypes.size()));
  Vector shares(padded(prototypes.size()));
  const Index earlier = stages.steps_before(epoch);
  const double loss = epochs.online(epoch, visited, [&](Index position, const double* sample) {
    const Index step = earlier + position;
    if (strides_.begins(step)) {
      tune(strides_.value(plan.widths, step), strides_.value(plan.rates, step));
      rule_ = make_rule(state.coupling, prototypes.size(), false, rows.workers);
    }
    metric.rdists(sample, prototypes, rdists.data());
    const Response response = rule_->respond(rdists.data(), state.rate, shares.data(), ranking);
    metric.pull(prototypes, sample, shares.data());
    return response.loss;
  });
  state.encoded = prototypes.matrix();
  return loss;
}

double CoupledLearner::finish() {
  lift();
  // If all epochs searched rounded rows, this is the only exact search.
  const bool is_only = !std::exchange(state.rounding, {}).origin.empty() &&
                       plan.coupling.rule != Coupling::Rule::heskes;
  const Stage full = is_only ? stages.full.uncached(state.encoded.rows) : stages.full;
  // Decode and re-encode the prototypes, so that the distances equal those of a later prediction.
  outcome.prototypes = rows.boundary.decode(state.encoded);
  tune(plan.widths.last, 1);
  state.encoded = encode_prototypes(outcome.prototypes, rows);
  state.learning = false;
  const Statistics statistics = full.gather_statistics(state, &outcome.labels);
  const Masses earlier{state.masses, state.observed};
  const Masses own = masses_of(state, statistics, rows.workers);
  outcome.masses = earlier.whole;
  add_to(outcome.masses, own.whole);
  outcome.observed = Matrix(state.encoded.rows, std::max(earlier.observed.cols, own.observed.cols));
  for (Index k = 0; k < outcome.observed.rows; ++k) {
    for (Index f = 0; f < outcome.observed.cols; ++f)
      outcome.observed(k, f) = earlier.at(k, f) + own.at(k, f);
  }
  outcome.links = statistics.links;
  outcome.mean_rdist = statistics.loss / statistics.weight;
  return rows.boundary.loss(outcome.mean_rdist);
}

}  // namespace uncrease::detail

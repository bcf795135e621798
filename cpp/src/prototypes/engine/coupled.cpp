#include "prototypes/engine/coupled.hpp"

#include "prototypes/engine/assignment.hpp"

namespace uncrease::detail {

CoupledLearner::CoupledLearner(const Rows& samples, Matrix frames, const Plan& schedule,
                               Epochs own_epochs)
    : rows(samples),
      plan(schedule),
      epochs(std::move(own_epochs)),
      state(state_of(std::move(frames), plan.coupling, rows)),
      hits(state.frames.rows),
      search_(rows, state.frames.rows),
      strides_(epochs.count() * size_of(rows.counted())) {}

void CoupledLearner::count_earlier(const Vector& masses) {
  check_range("len(masses)", size_of(masses), size_of(hits), size_of(hits));
  state.masses = masses;
}

void CoupledLearner::tune(double width, double rate) {
  state.coupling.width = width;
  state.rate = rate;
}

double CoupledLearner::train(Index epoch) {
  if (plan.algorithm == Algorithm::online) return train_online(epoch);
  const Index last = epochs.count() - 1;
  tune(plan.widths.at(epoch, last), plan.rates.at(epoch, last));
  const Statistics statistics = survey(state, search_, nullptr);
  advance(state, statistics, rows.workers);
  hits = statistics.hits;
  return rows.boundary.loss(statistics.loss / statistics.weight);
}

double CoupledLearner::train_online(Index epoch) {
  const Metric& metric = rows.metric();
  const Frames frames = metric.arrange(state.frames);
  Ranking ranking(frames.size(), rows.workers);
  Vector keys(padded(frames.size()));
  Vector shares(padded(frames.size()));
  hits.assign(frames.size(), 0);
  const double loss = epochs.online(epoch, rows, [&](Index step, const double* sample) {
    if (strides_.begins(step)) {
      tune(strides_.value(plan.widths, step), strides_.value(plan.rates, step));
      rule_ = make_rule(state.coupling, frames.size(), false, rows.workers);
    }
    metric.keys(sample, frames, keys.data());
    const Response response = rule_->respond(keys.data(), state.rate, shares.data(), ranking);
    metric.pull(frames, sample, shares.data());
    ++hits[response.winner];
    return response.loss;
  });
  state.frames = frames.matrix();
  return loss;
}

double CoupledLearner::finish() {
  // Starting again from the prototypes gives the very distances that a prediction will see.
  outcome.prototypes = rows.boundary.points_of(state.frames);
  tune(plan.widths.last, 1);
  state.frames = frames_for(outcome.prototypes, rows);
  state.learning = false;
  const Statistics statistics = survey(state, search_, &outcome.labels);
  outcome.masses = state.masses;
  add_to(outcome.masses, masses_of(state, statistics, rows.workers));
  outcome.links = statistics.links;
  outcome.mean_key = statistics.loss / statistics.weight;
  return rows.boundary.loss(outcome.mean_key);
}

}  // namespace uncrease::detail

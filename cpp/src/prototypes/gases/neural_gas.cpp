#include "prototypes/gases/neural_gas.hpp"

#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/edges.hpp"
#include "prototypes/gases/relocation.hpp"
#include "prototypes/gases/settling.hpp"
#include "prototypes/gases/stream_relocation.hpp"

namespace uncrease {
namespace detail {
namespace {

// Relocates prototypes after the last epoch, if lambda is small enough by then.
class RelocatingLearner final : public CoupledLearner {
 public:
  using CoupledLearner::CoupledLearner;

  double finish() override {
    if (state.coupling.width > kMaxRelocationLambda) return CoupledLearner::finish();
    if (stages.projected) {
      state.encoded = relocate_on_sample(std::move(state.encoded), stages.projected->fine);
      lift();
      state.encoded = settle(std::move(state.encoded), stages.full);
    } else {
      state.encoded = relocate(*this, given);
    }
    return CoupledLearner::finish();
  }

  Matrix given;  // the user's initial prototypes; they compete with the trained ones
};

// Relocation ends with k-means steps on all rows, so the gas itself needs only a rough result.
constexpr EpochCounts kEpochsBeforeRelocation{8, 0, 0};

// On many wide rows, more epochs than these do not lower the final error.
constexpr Index kWideEpochs = 2;

bool relocates(const GasOptions& options) {
  return options.relocate && options.lambda_final <= kMaxRelocationLambda;
}

Plan gas_plan(const GasOptions& options, Index rows = 0) {
  check_range("n_prototypes", options.n_prototypes, 1);
  const Schedule rates = learning_rates(options.lr_init, options.lr_final, options.algorithm);
  const Schedule lambdas =
      widths("lambda_init", options.lambda_init, static_cast<double>(options.n_prototypes) / 2,
             "lambda_final", options.lambda_final);
  const EpochCounts usual = relocates(options) ? kEpochsBeforeRelocation : kUsualEpochs;
  return {{}, lambdas, rates, options.algorithm, count_epochs(options.training, rows, usual)};
}

void check_count(const char* name, const Matrix& prototypes, const GasOptions& options) {
  if (prototypes.rows != options.n_prototypes) {
    refuse(name, " has ", prototypes.rows, " rows, but n_prototypes=", options.n_prototypes);
  }
}

GasModel train_gas(CoupledLearner& learner, EdgeSet edges, const Space& space) {
  GasModel model;
  model.space = space;
  model.loss_history = learner.epochs.run(learner);
  edges.merge(edge_set(learner.outcome.links, learner.state.encoded.rows));
  model.prototypes = std::move(learner.outcome.prototypes);
  model.labels = std::move(learner.outcome.labels);
  model.edges = edge_table(edges);
  model.masses = std::move(learner.outcome.masses);
  model.observed = std::move(learner.outcome.observed);
  return model;
}

}  // namespace

std::unique_ptr<CoupledLearner> gas_learner(const Population& population,
                                            const GasOptions& options) {
  const Rows& rows = population.rows();
  Plan plan = gas_plan(options, population.counted());
  const bool given = options.init.rows > 0;
  if (!given && relocates(options) && can_project(population, options.training)) {
    const Index epochs = plan.counts.early() > 0 ? kWideEpochs : plan.counts.full;
    plan.counts = {epochs, 0, 0, epochs};
  }
  if (given) check_count("init", options.init, options);
  Matrix encoded =
      given ? encode_prototypes(options.init, rows)
            : random_start(population, options.n_prototypes, options.training.random_seed);
  if (!options.relocate) {
    return std::make_unique<CoupledLearner>(population, std::move(encoded), plan, options.training);
  }
  auto learner =
      std::make_unique<RelocatingLearner>(population, std::move(encoded), plan, options.training);
  if (given) learner->given = learner->state.encoded;
  return learner;
}

}  // namespace detail

using namespace detail;

GasModel neural_gas_fit(SampleView X, const GasOptions& options, const Execution& execution) {
  gas_plan(options);  // validates the options before the rows are read
  Workers workers(execution);
  const Rows rows = training_rows(X, options.init, options.space, workers);
  return train_gas(*gas_learner(rows, options), {}, options.space);
}

GasModel neural_gas_fit_remote(const RemoteRows& X, const GasOptions& options,
                               const Execution& execution) {
  gas_plan(options);
  Workers workers(execution);
  const Population population(X, options.init, options.space, options.algorithm, workers);
  return train_gas(*gas_learner(population, options), {}, options.space);
}

GasModel neural_gas_resume(const GasModel& model, SampleView X, const GasOptions& options,
                           const Execution& execution) {
  check_same_space(model, options.space);
  const Plan plan = gas_plan(options).ended();
  Workers workers(execution);
  const Rows rows = training_rows(X, model.prototypes, model.space, workers, true);
  check_count("prototypes", model.prototypes, options);
  CoupledLearner learner(rows, encode_prototypes(model.prototypes, rows), plan, options.training,
                         model.loss_history);
  learner.add_earlier_masses(model.masses, model.observed);
  EdgeSet edges = edge_set(model.edges, options.n_prototypes);
  if (relocates(options)) {
    std::vector<bool> moved(options.n_prototypes);
    for (const Index k : relocate_in_stream(learner.state, rows)) moved[k] = true;
    for (auto edge = edges.begin(); edge != edges.end();) {
      edge = moved[edge->first] || moved[edge->second] ? edges.erase(edge) : std::next(edge);
    }
  }
  return train_gas(learner, std::move(edges), model.space);
}

}  // namespace uncrease

#include "prototypes/gases/neural_gas.hpp"

#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/edges.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr double kSettledLambda = 0.5;  // from here on, a prototype that never wins is stranded

// Between distant clusters, prototypes are left stranded as lambda shrinks. Each that wins no row
// moves onto one of the rows that are served worst.
class RevivingLearner final : public CoupledLearner {
 public:
  using CoupledLearner::CoupledLearner;

  double train(Index epoch) override {
    const double loss = CoupledLearner::train(epoch);
    if (state.coupling.width > kSettledLambda || std::count(hits.begin(), hits.end(), 0) == 0) {
      return loss;
    }
    const Rows counted = rows.subset(rows.counted());
    const Neighbors found = nearest_of(state.frames, counted, 1);
    Indices worst = first_indices(found.rows);
    std::stable_sort(worst.begin(), worst.end(),
                     [&](Index a, Index b) { return found.keys[a] > found.keys[b]; });
    Indices wins(state.frames.rows);
    for (Index r = 0; r < found.rows; ++r) ++wins[found.indices[r]];
    const Frames frames = rows.metric().arrange(state.frames);
    auto next = worst.begin();
    for (Index k = 0; k < frames.size() && next != worst.end() && found.keys[*next] > 0; ++k) {
      if (wins[k] > 0) continue;
      Vector rates(padded(frames.size()));
      rates[k] = 1;
      rows.metric().pull(frames, counted.take({*next++}).row(0), rates.data());
    }
    state.frames = frames.matrix();
    return loss;
  }
};

Plan gas_plan(const GasOptions& options) {
  check_range("n_prototypes", options.n_prototypes, 1);
  const Schedule rates = learning_rates(options.lr_init, options.lr_final, options.algorithm);
  const Schedule lambdas =
      widths("lambda_init", options.lambda_init, static_cast<double>(options.n_prototypes) / 2,
             "lambda_final", options.lambda_final);
  return {{}, lambdas, rates, options.algorithm};
}

void check_count(const char* name, const Matrix& prototypes, const GasOptions& options) {
  if (prototypes.rows != options.n_prototypes) {
    refuse(name, " has ", prototypes.rows, " rows, but n_prototypes=", options.n_prototypes);
  }
}

GasModel train_gas(CoupledLearner& learner, const IndexMatrix& earlier_edges) {
  EdgeSet edges = edge_set(earlier_edges, size_of(learner.hits));
  GasModel model;
  model.loss_history = learner.epochs.run(learner);
  edges.merge(edge_set(learner.outcome.links, size_of(learner.hits)));
  model.prototypes = std::move(learner.outcome.prototypes);
  model.labels = std::move(learner.outcome.labels);
  model.edges = edge_table(edges);
  model.masses = std::move(learner.outcome.masses);
  return model;
}

}  // namespace

std::unique_ptr<CoupledLearner> gas_learner(const Rows& rows, const GasOptions& options) {
  const Epochs epochs(options.training, nullptr, rows.workers);
  if (options.init.rows > 0) {
    check_count("init", options.init, options);
    return std::make_unique<CoupledLearner>(rows, frames_for(options.init, rows), gas_plan(options),
                                            epochs);
  }
  Matrix frames = starting_frames(rows, options.n_prototypes, options.training.random_seed);
  return std::make_unique<RevivingLearner>(rows, std::move(frames), gas_plan(options), epochs);
}

}  // namespace detail

using namespace detail;

GasModel neural_gas_fit(SampleView X, const GasOptions& options, const Execution& execution) {
  gas_plan(options);  // refuses bad values before the rows are read
  Workers workers(execution);
  const Rows rows = training_rows(X, options.init, options.space, workers);
  return train_gas(*gas_learner(rows, options), IndexMatrix(0, 2));
}

GasModel neural_gas_resume(const GasModel& model, SampleView X, const GasOptions& options,
                           const Execution& execution) {
  const Plan plan = gas_plan(options).ended();
  Workers workers(execution);
  const Rows rows = training_rows(X, model.prototypes, options.space, workers, true);
  check_count("prototypes", model.prototypes, options);
  CoupledLearner learner(rows, frames_for(model.prototypes, rows), plan,
                         {options.training, &model.loss_history, workers});
  learner.count_earlier(model.masses);
  return train_gas(learner, model.edges);
}

}  // namespace uncrease

#include "prototypes/neural_gas.hpp"

#include <cmath>
#include <numeric>

#include "numeric/checks.hpp"
#include "prototypes/edges.hpp"
#include "prototypes/ranking.hpp"
#include "prototypes/schedule.hpp"
#include "prototypes/training.hpp"
#include "spaces/movable_points.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kChunk = 256;  // rows whose weights are held at once; divides kRowBlock

constexpr double kSettledLambda = 0.5;  // from here on, a prototype that never wins is stranded
constexpr double kWinnerOnly = 0.01;    // a lambda that cuts off every rank but the first

// The sum of weight times squared distance, in order of rank.
double sample_loss(const Vector& weights, const Node* order, const double* squares) {
  double loss = 0;
  for (Index rank = 0; rank < size_of(weights); ++rank)
    loss += weights[rank] * squares[order[rank]];
  return loss;
}

// Where the curvature is negative, far samples make a full step to the tangent mean overshoot, by
// up to x coth x for x = distance * sqrt(bending). Steps stay stable while they are cut to within
// twice that, and near samples are not cut at all.
double stiffness(double bending, double square) {
  return std::max(1.0, 0.6 * std::sqrt(1 + bending * square));
}

// One pass over the rows with the prototypes at rest.
struct Survey {
  Survey(const MovablePoints& points, const ScaledRows& rows, double lambda, bool with_logs,
         Workers& workers)
      : sums(points.size(), 1 + (with_logs ? points.tangent_size() : 0)),
        losses(rows.rows()),
        nearest(rows.rows(), 2),
        points_(points),
        weights_(rank_weights(lambda, points.size())),
        workers_(workers) {
    for (Index first = 0; first < rows.rows(); first += kRowBlock) {
      Matrix block(sums.rows, sums.cols);
      for (Index at = first; at < std::min(first + kRowBlock, rows.rows()); at += kChunk) {
        Vector values;
        Matrix frames;
        const Index last = std::min(at + kChunk, rows.rows());
        const MatrixView samples = points.prepare(rows.read(at, last, values), frames);
        weigh(samples, at);
        add_up(samples, block);
      }
      add_to(sums.values, block.values);
    }
  }

  Matrix sums;  // per prototype: its mass, then the weighted sum of logs
  Vector losses;
  IndexMatrix nearest;

 private:
  void weigh(MatrixView samples, Index offset) {
    const Index count = points_.size();
    shares_ = Matrix(samples.rows, count);
    squares_ = Matrix(samples.rows, count);
    const Index grain = grain_for(count * (points_.cost() + 32));
    workers_.for_ranges(samples.rows, grain, [&](Index first, Index last, Index) {
      Ranking ranking(count, workers_);
      for (Index r = first; r < last; ++r) {
        points_.squared_distances(samples.row(r), ranking.keys());
        const Node* order = ranking.sort(std::max(size_of(weights_), std::min<Index>(2, count)));
        losses[offset + r] = sample_loss(weights_, order, ranking.keys());
        nearest(offset + r, 0) = order[0];
        nearest(offset + r, 1) = order[count > 1 ? 1 : 0];
        for (Index rank = 0; rank < size_of(weights_); ++rank) {
          shares_(r, order[rank]) = weights_[rank];
          squares_(r, order[rank]) = ranking.keys()[order[rank]];
        }
      }
    });
  }

  void add_up(MatrixView samples, Matrix& block) {
    const double bending = points_.bending();
    const Index per_point = samples.rows * (1 + size_of(weights_) * points_.cost() / block.rows);
    workers_.for_ranges(block.rows, grain_for(per_point), [&](Index first, Index last, Index) {
      Indices rows;
      Vector weights;
      for (Index k = first; k < last; ++k) {
        rows.clear();
        weights.clear();
        for (Index r = 0; r < samples.rows; ++r) {
          if (shares_(r, k) == 0) continue;
          rows.push_back(r);
          weights.push_back(shares_(r, k));
          block(k, 0) += shares_(r, k) * (bending > 0 ? stiffness(bending, squares_(r, k)) : 1);
        }
        if (block.cols > 1) points_.add_logs(k, samples, rows, weights, block.row(k) + 1);
      }
    });
  }

  const MovablePoints& points_;
  Vector weights_;
  Workers& workers_;
  Matrix shares_;
  Matrix squares_;
};

// Each prototype moves by `rate` towards the weighted mean of its rows, counting the `masses` of
// earlier chunks as resting on it.
void batch_step(MovablePoints& points, const Matrix& sums, const Vector& masses, double rate) {
  Indices moving;
  for (Index k = 0; k < sums.rows; ++k) {
    if (sums(k, 0) > 0) moving.push_back(k);
  }
  Matrix steps(size_of(moving), sums.cols - 1);
  for (Index i = 0; i < steps.rows; ++i) {
    const double* sum = sums.row(moving[i]);
    for (Index c = 0; c < steps.cols; ++c) {
      steps(i, c) = rate * (sum[1 + c] / (masses[moving[i]] + sum[0]));
    }
  }
  points.move(moving, steps);
}

// Between distant clusters, prototypes are left stranded as lambda shrinks. Each that wins no row
// moves onto one of the rows that are served worst.
void revive(MovablePoints& points, const ScaledRows& rows, Workers& workers) {
  const Survey survey(points, rows, kWinnerOnly, false, workers);
  Indices worst(rows.rows());
  std::iota(worst.begin(), worst.end(), 0);
  std::stable_sort(worst.begin(), worst.end(),
                   [&](Index a, Index b) { return survey.losses[a] > survey.losses[b]; });
  auto next = worst.begin();
  for (Node k = 0; k < points.size() && next != worst.end() && survey.losses[*next] > 0; ++k) {
    if (survey.sums(k, 0) > 0) continue;
    const Matrix row = rows.take({*next++});
    Matrix frame;
    points.pull(points.prepare(row, frame).data, &k, {1});
  }
}

void finish_gas(GasModel& model, const Survey& survey) {
  const Index n = survey.nearest.rows;
  EdgeSet edges = edge_set(model.edges, size_of(model.masses));
  model.labels.resize(n);
  for (Index r = 0; r < n; ++r) {
    const Index first = model.labels[r] = survey.nearest(r, 0);
    const Index second = survey.nearest(r, 1);
    if (first != second) edges.emplace(std::min(first, second), std::max(first, second));
  }
  model.edges = edge_table(edges);
  for (Index k = 0; k < survey.sums.rows; ++k) model.masses[k] += survey.sums(k, 0);
}

}  // namespace

GasModel train_gas(const GasModel* previous, SampleView X, const GasOptions& options,
                   Workers& workers) {
  const Index count = options.n_prototypes;
  check_range("n_prototypes", count, 1);
  Schedule rates = learning_rates(options.lr_init, options.lr_final, options.algorithm);
  Schedule lambdas = widths("lambda_init", options.lambda_init, static_cast<double>(count) / 2,
                            "lambda_final", options.lambda_final);
  const bool resumed = previous != nullptr;
  const char* name = resumed ? "prototypes" : "init";
  const Matrix& start = resumed ? previous->prototypes : options.init;
  const ScaledRows rows = training_rows(X, name, start, options.space, workers);
  if ((resumed || start.rows > 0) && start.rows != count) {
    refuse(name, " has ", start.rows, " rows, but n_prototypes=", count);
  }
  GasModel model = resumed ? *previous : GasModel{{}, {}, IndexMatrix(0, 2), {}, Vector(count)};
  if (resumed) {
    check_range("len(masses)", size_of(model.masses), count, count);
    rates = rates.ended();
    lambdas = lambdas.ended();
  }
  Epochs epochs(options.training, resumed ? &previous->loss_history : nullptr, rows.scale, workers);
  const auto points =
      make_movable(start.rows > 0 ? scaled_copy(start, rows.scale)
                                  : starting_rows(rows, count, options.training.random_seed),
                   options.space, workers);

  const Strides strides(epochs.count() * X.rows);
  Ranking ranking(count, workers);
  Vector weights;
  Vector pulls;
  Matrix frame;
  std::vector<unsigned char> has_won;
  double lambda = 0;
  const auto online_step = [&](Index step, MatrixView row) {
    if (strides.begins(step)) {
      lambda = strides.value(lambdas, step);
      pulls = weights = rank_weights(lambda, count);
      const double rate = strides.value(rates, step);
      for (double& pull : pulls) pull *= rate;
    }
    const double* sample = points->prepare(row, frame).data;
    points->squared_distances(sample, ranking.keys());
    const Node* order = ranking.sort(size_of(weights));
    points->pull(sample, order, pulls);
    has_won[order[0]] = 1;
    return sample_loss(weights, order, ranking.keys());
  };
  const auto batch_epoch = [&](Index epoch) {
    lambda = lambdas.at(epoch, epochs.count() - 1);
    const Survey survey(*points, rows, lambda, true, workers);
    batch_step(*points, survey.sums, model.masses, rates.at(epoch, epochs.count() - 1));
    for (Index r = 0; r < X.rows; ++r) has_won[survey.nearest(r, 0)] = 1;
    return blocked_mean(survey.losses);
  };
  const auto train = [&](Index epoch) {
    has_won.assign(count, 0);
    const double loss = options.algorithm == Algorithm::online
                            ? epochs.online(epoch, rows, online_step)
                            : batch_epoch(epoch);
    // Prototypes that the caller placed follow the plain rule.
    const bool all_won = std::find(has_won.begin(), has_won.end(), 0) == has_won.end();
    if (start.rows == 0 && lambda <= kSettledLambda && !all_won) revive(*points, rows, workers);
    return loss;
  };
  const auto finish = [&] {
    // Starting again from the points gives the very distances that a prediction will see.
    model.prototypes = points->points();
    const auto final_points = make_movable(model.prototypes, options.space, workers);
    const Survey survey(*final_points, rows, lambdas.last, false, workers);
    finish_gas(model, survey);
    unscale(model.prototypes.values, rows.scale);
    return blocked_mean(survey.losses);
  };
  model.loss_history = epochs.run(train, finish);
  return model;
}

}  // namespace detail

GasModel neural_gas_fit(SampleView X, const GasOptions& options, const Execution& execution) {
  detail::Workers workers(execution);
  return detail::train_gas(nullptr, X, options, workers);
}

GasModel neural_gas_resume(const GasModel& model, SampleView X, const GasOptions& options,
                           const Execution& execution) {
  detail::Workers workers(execution);
  return detail::train_gas(&model, X, options, workers);
}

}  // namespace uncrease

// Places new rows in a fitted neighbour embedding, against its fixed training rows.
#include "embedding/projector.hpp"
#include "graph/copies.hpp"
#include "numeric/checks.hpp"
#include "uncrease/neighbor_embedding.hpp"

namespace uncrease {
namespace detail {
namespace {

// Steps of the mean shift, which then moves a row by far less than its neighbours are apart.
constexpr Index kSteps = 10;

// Writes the attraction of each neighbour on a position, per unit of distance. Returns their sum.
double weigh(const double* position, const Matrix& around, Vector& weights) {
  double total = 0;
  for (Index rank = 0; rank < around.rows; ++rank) {
    double denominator = 1;
    for (Index c = 0; c < around.cols; ++c)
      denominator += (position[c] - around(rank, c)) * (position[c] - around(rank, c));
    total += weights[rank] = 1 / static_cast<double>(rank + 1) / denominator;
  }
  return total;
}

// Moves each row to where the attraction of its k nearest nodes balances. It starts at the
// neighbour with the most others around it, so a row between two groups joins one of them. A row
// that is much nearer to one node than to the next stays close to that node.
Matrix place_rows(const NeighborModel& model, const Neighbors& nearest, Workers& workers) {
  const Index k = std::min(model.n_neighbors, nearest.k);
  const Index dims = model.positions.cols;
  Matrix result(nearest.rows, dims);
  const Index grain = grain_for(8 * k * (k + kSteps) * dims);
  workers.for_ranges(nearest.rows, grain, [&](Index first, Index last, Index) {
    Matrix around(k, dims);
    Vector weights(k);
    Vector support(k);
    for (Index r = first; r < last; ++r) {
      for (Index rank = 0; rank < k; ++rank)
        std::copy_n(model.positions.row(nearest.at(r, rank).index), dims, around.row(rank));
      for (Index rank = 0; rank < k; ++rank)
        support[rank] = weigh(around.row(rank), around, weights);
      double* own = result.row(r);
      std::copy_n(around.row(std::max_element(support.begin(), support.end()) - support.begin()),
                  dims, own);
      for (Index step = 0; step < kSteps; ++step) {
        const double total = weigh(own, around, weights);
        for (Index c = 0; c < dims; ++c) {
          double sum = 0;
          for (Index rank = 0; rank < k; ++rank) sum += weights[rank] * around(rank, c);
          own[c] = sum / total;
        }
      }
      const double next = nearest.at(r, std::min<Index>(1, k - 1)).rdist;
      const double share = next > 0 ? std::min(2 * nearest.at(r, 0).rdist / next, 1.0) : 0;
      for (Index c = 0; c < dims; ++c) own[c] = around(0, c) + share * (own[c] - around(0, c));
    }
  });
  return result;
}

void check_positions(const NeighborModel& model) {
  if (model.positions.rows != size_of(distinct_rows(model.start.originals)) ||
      model.positions.cols != model.start.embedding.cols || model.n_neighbors < 1 ||
      check_finite("positions", model.positions) > 0x1p400) {
    refuse("the parts of the neighbour embedding do not fit together");
  }
}

}  // namespace
}  // namespace detail

struct NeighborProjector::State {
  explicit State(NeighborModel fitted) : model(std::move(fitted)), projection(model.start) {
    detail::check_positions(model);
  }

  NeighborModel model;
  detail::Projection projection;
};

NeighborProjector::NeighborProjector(NeighborModel model)
    : state_(std::make_shared<State>(std::move(model))) {}

Matrix NeighborProjector::transform(SampleView X, const Execution& execution) const {
  detail::Workers workers(execution);
  return detail::place_rows(state_->model, state_->projection.nearest(X, workers), workers);
}

Matrix NeighborProjector::transform_graph(const Graph& X, const Execution& execution) const {
  detail::Workers workers(execution);
  return detail::place_rows(state_->model, state_->projection.nearest_listed(X), workers);
}

Vector NeighborProjector::score_samples(SampleView X, const Execution& execution) const {
  detail::Workers workers(execution);
  return state_->projection.score(state_->projection.nearest(X, workers), workers);
}

Vector NeighborProjector::score_graph(const Graph& X, const Execution& execution) const {
  detail::Workers workers(execution);
  return state_->projection.score(state_->projection.nearest_listed(X), workers);
}

Matrix neighbor_transform(const NeighborModel& model, SampleView X, const Execution& execution) {
  detail::Workers workers(execution);
  const detail::Projection projection(model.start);
  detail::check_positions(model);
  return detail::place_rows(model, projection.nearest(X, workers), workers);
}

}  // namespace uncrease

// The weighted mean on a manifold: the point of least weighted squared distance (Karcher, 1977).
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"
#include "spaces/neighbor.hpp"
#include "uncrease/manifolds.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kStarts = 16;      // starting rows tried, as a compact manifold has local minima
constexpr Index kMaxSteps = 1000;  // a safety limit; the descent stops when it no longer improves

Matrix weighted_sum(const Matrix& rows, const Vector& weights, Workers& workers) {
  return cross_product({weights.data(), rows.rows, 1}, rows, workers);
}

struct Descent {
  double cost;  // the weighted sum of squared distances from the base
  Matrix step;  // towards the mean
};

Descent descent_step(const Geometry& geometry, MatrixView base, const Matrix& encoded,
                     const Vector& weights) {
  const Matrix logs = geometry.logs_from(base, encoded);
  Vector costs(encoded.rows);
  Vector masses(encoded.rows);
  for (Index r = 0; r < encoded.rows; ++r) {
    const double square = squared_norm(logs.row(r), logs.cols);
    costs[r] = weights[r] * square;
    masses[r] = weights[r] * step_damping(geometry.shape.bending, square);
  }
  Descent descent{blocked_sum(costs), weighted_sum(logs, weights, geometry.workers)};
  const double mass = blocked_sum(masses);
  for (double& entry : descent.step.values) entry /= mass;
  return descent;
}

Matrix descend(const Geometry& geometry, const Matrix& encoded, const Vector& weights) {
  const Index count = std::min(kStarts, encoded.rows);
  Neighbor start;
  for (Index i = 0; i < count; ++i) {
    const auto row = static_cast<Node>(i * encoded.rows / count);
    const double cost =
        descent_step(geometry, row_range(encoded, row, row + 1), encoded, weights).cost;
    start = std::min(start, Neighbor{cost, row});
  }
  Matrix mean = take_rows(encoded, {start.index});
  double least_cost = kInf;
  double shortest = kInf;
  for (Index i = 0; i < kMaxSteps; ++i) {
    geometry.workers.report("mean", 0);
    const auto [cost, step] = descent_step(geometry, mean, encoded, weights);
    const double length = squared_norm(step.row(0), step.cols);
    if (cost >= least_cost && length >= shortest) break;  // converged up to rounding
    least_cost = std::min(least_cost, cost);
    shortest = std::min(shortest, length);
    mean = geometry.exps({mean, step});
  }
  return mean;
}

}  // namespace
}  // namespace detail

Matrix manifold_mean(const Space& space, MatrixView X, const std::optional<Vector>& weights,
                     const Execution& execution) {
  using namespace detail;
  Workers workers(execution);
  const auto geometry = make_geometry(space, workers);
  check_not_empty("X", X);
  geometry->check_points("X", X);
  Vector shares =
      weights ? check_weights(weights->data(), size_of(*weights), X.rows) : Vector(X.rows, 1);
  check_some_weight(shares);
  Indices counted;
  for (Index r = 0; r < X.rows; ++r) {
    if (shares[r] > 0) counted.push_back(r);
  }
  shares = take(shares, counted);
  const Matrix encoded = geometry->encode(take_rows(X, counted));
  Matrix mean;
  if (space.kind == Space::Kind::euclidean) {  // closed form, with no squares to overflow
    const MatrixView first = row_range(encoded, 0, 1);
    unscale(shares, blocked_sum(shares));
    mean = geometry->exps({first, weighted_sum(geometry->logs({first, encoded}), shares, workers)});
  } else {
    mean = geometry->decode(descend(*geometry, encoded, shares));
  }
  unscale(mean.values, 1);
  return mean;
}

}  // namespace uncrease

#include "embedding/isomap.hpp"

#include <cmath>

#include "embedding/extension.hpp"
#include "embedding/mds.hpp"
#include "graph/geodesics.hpp"
#include "graph/landmarks.hpp"
#include "graph/neighbor_graph.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "spaces/precomputed_points.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kSparseRows = 2048;  // up to here the default neighbours may span a fold's gap

// The cap keeps the cost linear in n.
Index default_landmarks(Index n, Index d) {
  const auto root = static_cast<Index>(std::ceil(4 * std::sqrt(static_cast<double>(n))));
  return std::min(std::max(std::min<Index>(root, 512), 2 * (d + 1)), n);
}

// Rows and columns from summation order back to the order of choice.
Matrix in_order_of_choice(const Matrix& block, const Indices& order) {
  Matrix result(block.rows, block.cols);
  for (Index a = 0; a < block.rows; ++a) {
    for (Index b = 0; b < block.cols; ++b) result(order[a], order[b]) = block(a, b);
  }
  return result;
}

Extension make_extension(const Axes& axes, const Indices& landmarks, const Indices& order) {
  Extension extension{take(landmarks, order), take(axes.row_means, order),
                      transposed(take_rows(transposed(axes.vectors), order)), axes.spreads};
  for (double& divisor : extension.divisors) divisor *= -2;
  return extension;
}

SharedMatrix shared_copy(MatrixView X) {
  const Buffer<double> copy(X.rows * X.cols);
  std::copy_n(X.data, X.rows * X.cols, copy.data());
  return {copy.share(), X.rows, X.cols};
}

// A model may come from a file or from the caller's own code.
void check_model(const IsomapModel& model, bool needs_graph) {
  const Index n = model.embedding.rows;
  const Extension& extension = model.extension;
  const Index count = size_of(extension.sources);
  const bool kept = model.geodesics.rows > 0;
  if (n < 1 || count < 1 || size_of(model.graph.indptr) != n + 1 || model.n_neighbors < 0 ||
      model.n_neighbors >= n || (n > 1 && model.n_neighbors == 0) || !(model.scale > 0) ||
      (model.space.kind != Space::Kind::precomputed && model.points.rows != n) ||
      (kept && (model.geodesics.rows != n || model.geodesics.cols != count)) ||
      size_of(extension.row_means) != count || extension.axes.cols != count ||
      extension.axes.rows > model.embedding.cols ||
      size_of(extension.divisors) != extension.axes.rows) {
    refuse("the parts of the Isomap model do not fit together");
  }
  check_indices("sources", extension.sources, n);
  if (needs_graph) check_graph(model.graph);
}

Neighbors hops_to_training_rows(const IsomapModel& model, MatrixView X, Workers& workers) {
  workers.stage("neighbours");
  const Index k = std::max<Index>(model.n_neighbors, 1);
  if (model.space.kind == Space::Kind::precomputed) {
    return nearest_by_distances("X", X, model.embedding.rows, first_indices(model.embedding.rows),
                                model.scale, k, workers);
  }
  const auto points = make_point_set("points", model.points, model.space, workers);
  Neighbors hops = points->nearest_to("X", X, k, workers);
  for (Index i = 0; i < hops.rows * k; ++i) hops.keys[i] = points->length(hops.keys[i]);
  return hops;
}

// Geodesics, MDS and extension.
IsomapModel embed(Graph links, Index k, const Indices& landmarks, double scale,
                  const IsomapOptions& options, Workers& workers) {
  IsomapModel model;
  model.space = options.space;
  model.scale = scale;
  model.n_neighbors = k;
  model.graph = std::move(links);
  model.landmarks = landmarks;

  workers.report("geodesics", 0);
  const CompactGraph graph(model.graph, workers);
  const Indices order = group_landmarks(graph, landmarks, workers);
  const Indices sources = take(landmarks, order);
  model.geodesics = keep_geodesics(graph, sources, options.memory_budget, workers);
  const GeodesicSource geodesics{model.geodesics, &graph, sources, workers};

  const Matrix block = in_order_of_choice(geodesics.landmark_block(), order);
  const Axes axes = principal_axes(block, options.n_components, workers);
  model.extension = make_extension(axes, landmarks, order);
  model.embedding =
      geodesics.extend_training_rows(model.extension, graph.size, options.n_components);
  model.eigenvalues = axes.eigenvalues;
  model.residual_variance = residual_variance(block, axes.coordinates, workers);
  unscale(model.embedding.values, scale);
  unscale_squares(model.eigenvalues, scale);
  return model;
}

}  // namespace

Index default_neighbors(Index n, Index d) {
  Index log2_n = 0;
  while (Index{1} << log2_n < n) ++log2_n;
  return std::min(std::max<Index>({2 * d + 1, log2_n, 2}), n - 1);
}

IsomapModel landmark_isomap(MatrixView X, const IsomapOptions& options, Workers& workers) {
  const Index n = X.rows;
  const Index d = options.n_components;
  check_range("n_components", d, 1);
  check_range("memory_budget", options.memory_budget, 0, std::numeric_limits<Index>::max());
  auto points = make_point_set("X", X, options.space, workers);
  if (options.n_neighbors) check_neighbor_count("n_neighbors", *options.n_neighbors, n);
  const Index count = options.n_landmarks.value_or(default_landmarks(n, d));
  check_range("n_landmarks", count, std::min<Index>(2, n), n);

  const Index k = options.n_neighbors.value_or(default_neighbors(n, d));
  const Indices landmarks = choose_landmarks(*points, count, workers);
  Graph graph = neighbor_graph(*points, k, workers);
  const double scale = points->scale();
  const Index fewer = std::max(2 * d + 1, (3 * k + 4) / 5);
  const bool may_retry = !options.n_neighbors && n <= kSparseRows && fewer < k;
  if (!may_retry) points.reset();
  IsomapModel model = embed(std::move(graph), k, landmarks, scale, options, workers);

  // On a thinly sampled fold, one edge to the next layer ruins the result. It then fits nearly
  // but not quite, and with fewer neighbours all but exactly.
  const double residual = model.residual_variance.back();
  if (may_retry && residual > 0.01 && residual < 0.25) {
    IsomapModel second =
        embed(neighbor_graph(*points, fewer, workers), fewer, landmarks, scale, options, workers);
    if (second.residual_variance.back() < std::min(residual / 4, 0.01) &&
        second.graph.n_bridges <= model.graph.n_bridges) {
      return second;
    }
  }
  return model;
}

}  // namespace detail

IsomapModel isomap_fit(MatrixView X, const IsomapOptions& options, const Execution& execution) {
  detail::Workers workers(execution);
  IsomapModel model = detail::landmark_isomap(X, options, workers);
  if (options.space.kind != Space::Kind::precomputed) model.points = detail::shared_copy(X);
  return model;
}

Matrix isomap_transform(const IsomapModel& model, MatrixView X, const Execution& execution) {
  const bool recompute = model.geodesics.rows == 0;
  detail::check_model(model, recompute);
  detail::Workers workers(execution);
  const detail::Neighbors hops = detail::hops_to_training_rows(model, X, workers);
  std::optional<detail::CompactGraph> graph;
  if (recompute) graph.emplace(model.graph, workers);
  const detail::GeodesicSource geodesics{model.geodesics, graph ? &*graph : nullptr,
                                         model.extension.sources, workers};
  Matrix embedding = geodesics.extend_new_rows(model.extension, hops, model.embedding.cols);
  detail::unscale(embedding.values, model.scale);
  return embedding;
}

SharedMatrix isomap_geodesics(const IsomapModel& model, Index memory_budget,
                              const Execution& execution) {
  detail::check_model(model, true);
  detail::Workers workers(execution);
  return detail::keep_geodesics({model.graph, workers}, model.extension.sources, memory_budget,
                                workers);
}

Matrix intrinsic_geodesic_embedding(MatrixView X, Index d, const Execution& execution) {
  detail::check_range("d", d, 0);
  detail::check_finite("X", X);
  if (X.rows == 0 || X.cols == 0 || d == 0) return {X.rows, d};
  detail::Workers workers(execution);
  IsomapOptions options;
  options.n_components = d;
  return detail::landmark_isomap(X, options, workers).embedding;
}

}  // namespace uncrease

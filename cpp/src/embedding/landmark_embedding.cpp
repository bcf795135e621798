#include "embedding/landmark_embedding.hpp"

#include <cmath>

#include "embedding/distortion.hpp"
#include "embedding/extension.hpp"
#include "embedding/isomap_model.hpp"
#include "embedding/mds.hpp"
#include "graph/copies.hpp"
#include "graph/landmarks.hpp"
#include "graph/paths/geodesics.hpp"
#include "numeric/scaling.hpp"

namespace uncrease::detail {
namespace {

// Returns 4 sqrt(n), with a cap that keeps the cost linear in n.
Index default_landmarks(Index n, Index d) {
  const auto root = static_cast<Index>(std::ceil(4 * std::sqrt(static_cast<double>(n))));
  // Landmarks beyond 128 hardly improve a large embedding, so they are used only if their geodesics
  // fit the default budget. Geodesics are computed for 32 landmarks at a time.
  const Index held = IsomapOptions().memory_budget / (8 * std::max<Index>(n, 1)) / 32 * 32;
  return std::min(std::max(std::min(root, std::clamp<Index>(held, 128, 512)), 2 * (d + 1)), n);
}

// Permutes rows and columns from summation order to the order in which landmarks were chosen.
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

}  // namespace

IsomapModel embed(const Nodes& nodes, Graph graph, const CompactGraph& compact,
                  const Indices& candidates, const IsomapOptions& options, Index dims,
                  Workers& workers) {
  const Index n = compact.size;
  const Index d = options.n_components;
  const Index count = options.n_landmarks.value_or(default_landmarks(n, d));
  const Indices landmarks =
      choose_landmarks(nodes.points.get(), compact, candidates, count, "landmarks", workers);

  IsomapModel model;
  workers.report("geodesics", 0);
  const Indices order = group_landmarks(compact, landmarks, workers);
  const Indices sources = take(landmarks, order);
  model.geodesics = keep_geodesics(compact, sources, options.memory_budget, workers);
  const GeodesicSource geodesics{model.geodesics, &compact, sources, workers};

  const Matrix block = in_order_of_choice(geodesics.landmark_block(), order);
  const Axes axes = principal_axes(block, d, workers);
  model.extension = make_extension(axes, landmarks, order);
  model.embedding = take_rows(geodesics.extend_training_rows(model.extension, n, d),
                              nodes_of_rows(nodes.originals));
  unscale(model.embedding.values, nodes.scale);
  model.landmarks = take(distinct_rows(nodes.originals), landmarks);
  model.eigenvalues = axes.eigenvalues;
  unscale_squares(model.eigenvalues, nodes.scale);
  model.residual_variance = residual_variance(block, axes.coordinates, workers);
  model.distortion = distortion(nodes, model.embedding, dims, workers);
  model.n_neighbors = nodes.k;
  model.space = options.space;
  model.scale = nodes.scale;
  model.graph = std::move(graph);
  model.originals = nodes.originals;
  model.neighbor_recall = nodes.recall;
  model.left_out = nodes.left_out;
  return model;
}

}  // namespace uncrease::detail

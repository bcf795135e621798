#include "embedding/isomap.hpp"

#include <cmath>

#include "embedding/extension.hpp"
#include "embedding/gaps.hpp"
#include "embedding/isomap_model.hpp"
#include "embedding/mds.hpp"
#include "embedding/projector.hpp"
#include "embedding/repair.hpp"
#include "embedding/short_circuits.hpp"
#include "graph/approximate.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "graph/geodesics.hpp"
#include "graph/landmarks.hpp"
#include "graph/neighbor_graph.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

namespace uncrease {
namespace detail {
namespace {

// The rows that are no copies, and their connected graph.
struct Nodes {
  Indices originals;
  std::shared_ptr<const SearchIndex> points;  // none for a supplied graph
  Graph graph;
  Index k;
  double scale;
  std::optional<double> recall;
};

// Enough to span the tangent space, and to be connected with high probability.
Index default_neighbors(Index n, Index d) {
  Index log2_n = 0;
  while (Index{1} << log2_n < n) ++log2_n;
  return std::min(std::max<Index>({2 * d + 1, log2_n, 2}), n - 1);
}

// The cap keeps the cost linear in n.
Index default_landmarks(Index n, Index d) {
  const auto root = static_cast<Index>(std::ceil(4 * std::sqrt(static_cast<double>(n))));
  // More than 128 hardly improve a large embedding, and are not worth computing twice. They are
  // solved 32 at a time.
  const Index held = IsomapOptions().memory_budget / (8 * std::max<Index>(n, 1)) / 32 * 32;
  return std::min(std::max(std::min(root, std::clamp<Index>(held, 128, 512)), 2 * (d + 1)), n);
}

void check_options(const IsomapOptions& options, Index n) {
  check_range("n_components", options.n_components, 1);
  check_range("memory_budget", options.memory_budget, 0, std::numeric_limits<Index>::max());
  if (options.n_neighbors) check_neighbor_count("n_neighbors", *options.n_neighbors, n);
  if (options.n_landmarks)
    check_range("n_landmarks", *options.n_landmarks, std::min<Index>(2, n), n);
}

// `points` is the index of those rows of X that are their own originals.
Nodes link_nodes(SampleView X, const std::shared_ptr<const SearchIndex>& points, Indices originals,
                 const IsomapOptions& options, Index dims, Workers& workers) {
  const Index n = points->size();
  const Index k = std::min(options.n_neighbors.value_or(default_neighbors(n, dims)), n - 1);
  const bool asked = options.neighbors == NeighborSearch::approximate;
  const bool tried =
      asked || (options.neighbors == NeighborSearch::automatic && is_large_and_wide(n, X.cols));
  if (k > 0 && tried && options.space.kind != Space::Kind::precomputed) {
    const Rows all("X", X, options.space, workers);
    const Rows rows = n < X.rows ? all.subset(distinct_rows(originals)) : all;
    if (const auto found = approximate_neighbors(*points, rows, k, asked)) {
      Graph graph = connected(*points, found->lists, false, workers);
      return {std::move(originals), points, std::move(graph), k, points->scale(), found->recall};
    }
  }
  return {std::move(originals), points, neighbor_graph(*points, k, workers), k, points->scale()};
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

void hold_rows(IsomapModel& model, SampleView X, Workers& workers) {
  if (X.is_sparse) {
    model.sparse_points = {{X.indptr, X.indptr + X.rows + 1},
                           {X.indices, X.indices + X.stored},
                           {X.doubles, X.doubles + X.stored},
                           X.cols};
    return;
  }
  const Buffer<double> copy(X.rows * X.cols);
  workers.for_ranges(X.rows, 8 * grain_for(X.cols), [&](Index first, Index last, Index) {
    for (Index r = first; r < last; ++r) copy_row(X, r, &copy[r * X.cols]);
  });
  model.points = {copy.share(), X.rows, X.cols};
}

// The repair, the landmarks, the geodesics, MDS and the extension.
IsomapModel embed(Nodes nodes, const IsomapOptions& options, Index dims, Workers& workers) {
  const Index n = rows_of(nodes.graph);
  const Index d = options.n_components;
  Repair repair(std::move(nodes.graph), workers);
  if (options.repair) repair_graph(repair, nodes.points.get(), nodes.k, dims, workers);
  const CompactGraph& graph = repair.compact;
  const Index count = options.n_landmarks.value_or(default_landmarks(n, d));
  const Indices landmarks =
      choose_landmarks(nodes.points.get(), graph, repair.candidates, count, "landmarks", workers);
  nodes.points.reset();

  IsomapModel model;
  workers.report("geodesics", 0);
  const Indices order = group_landmarks(graph, landmarks, workers);
  const Indices sources = take(landmarks, order);
  model.geodesics = keep_geodesics(graph, sources, options.memory_budget, workers);
  const GeodesicSource geodesics{model.geodesics, &graph, sources, workers};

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
  model.n_neighbors = nodes.k;
  model.space = options.space;
  model.scale = nodes.scale;
  model.graph = std::move(repair.graph);
  model.originals = std::move(nodes.originals);
  model.n_cut = repair.n_cut;
  model.neighbor_recall = nodes.recall;
  return model;
}

}  // namespace

IsomapModel landmark_isomap(SampleView X, const IsomapOptions& options, Index dims,
                            Workers& workers) {
  std::shared_ptr<const SearchIndex> rows = make_index("X", X, options.space, workers);
  check_options(options, X.rows);
  Indices originals = options.repair ? exact_copies(X, workers) : first_indices(X.rows);
  Nodes nodes = link_nodes(X, subset_of(std::move(rows), distinct_rows(originals)), originals,
                           options, dims, workers);
  const auto groups =
      options.repair ? near_copies(*nodes.points, nodes.graph, dims, workers) : std::nullopt;
  if (!groups) return embed(std::move(nodes), options, dims, workers);

  originals = take(distinct_rows(originals), take(*groups, nodes_of_rows(originals)));
  nodes = link_nodes(X, subset_of(nodes.points, distinct_rows(*groups)), originals, options, dims,
                     workers);
  IsomapModel model = embed(std::move(nodes), options, dims, workers);
  // A near copy keeps a place of its own, which it gets as a new row would.
  model.embedding = Projection(model, X).transform(X, workers);
  return model;
}

}  // namespace detail

IsomapModel isomap_fit(SampleView X, const IsomapOptions& options, const Execution& execution) {
  detail::Workers workers(execution);
  IsomapModel model = detail::landmark_isomap(X, options, options.n_components, workers);
  if (options.space.kind == Space::Kind::precomputed) return model;
  const auto residual = [](const IsomapModel& fitted) {
    return *std::min_element(fitted.residual_variance.begin(), fitted.residual_variance.end());
  };
  if (options.repair && options.space.ignore_missing && residual(model) > detail::kSheet &&
      detail::Rows("X", X, options.space, workers).has_gaps()) {
    // As with a cut, the filled rows stand only if they are clearly the flatter.
    const Vector values = detail::filled(X, options.space, workers);
    SampleView whole = X;
    whole.floats = nullptr;
    whole.doubles = values.data();
    IsomapModel mended = detail::landmark_isomap(whole, options, options.n_components, workers);
    if (2 * residual(mended) < residual(model)) {
      detail::hold_rows(mended, whole, workers);
      mended.embedding = detail::Projection(mended, whole).transform(X, workers);
      return mended;
    }
  }
  detail::hold_rows(model, X, workers);
  return model;
}

IsomapModel isomap_fit_graph(const Graph& graph, const IsomapOptions& options,
                             const Execution& execution) {
  detail::Workers workers(execution);
  auto [links, usual] = detail::union_of_lists("graph", graph, options.n_neighbors);
  const Index n = detail::rows_of(links);
  detail::check_options(options, n);
  detail::check_connected("graph", links, workers);
  const double scale = detail::safe_scale(
      detail::largest_magnitude(links.weights.data(), detail::size_of(links.weights)));
  for (double& weight : links.weights) weight *= scale;
  const Index k = std::min(std::max<Index>(usual, 1), n - 1);
  IsomapOptions own = options;
  own.space = {Space::Kind::precomputed};
  return detail::embed({detail::first_indices(n), nullptr, std::move(links), k, scale}, own,
                       own.n_components, workers);
}

Matrix embed_graph(const Graph& graph, Index d, std::optional<Index> n_landmarks,
                   const Execution& execution) {
  detail::check_range("d", d, 1);
  IsomapOptions options{d, {}, n_landmarks};
  options.repair = false;
  return isomap_fit_graph(graph, options, execution).embedding;
}

Matrix intrinsic_geodesic_embedding(MatrixView X, Index d, const Execution& execution) {
  detail::check_range("d", d, 0);
  detail::check_finite("X", X);
  if (X.rows == 0 || X.cols == 0 || d == 0) return {X.rows, d};
  detail::Workers workers(execution);
  return detail::landmark_isomap(X, {d}, d, workers).embedding;
}

}  // namespace uncrease

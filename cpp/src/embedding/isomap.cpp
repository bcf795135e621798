#include "embedding/isomap.hpp"

#include "embedding/distortion.hpp"
#include "embedding/isomap_model.hpp"
#include "embedding/landmark_embedding.hpp"
#include "embedding/projector.hpp"
#include "embedding/repair/missing_values.hpp"
#include "embedding/repair/near_copies.hpp"
#include "embedding/repair/repair.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "graph/neighbor_graph.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "search/ivf.hpp"

namespace uncrease {
namespace detail {
namespace {

// Returns enough neighbours to span the tangent space and make a connected graph likely.
Index default_neighbors(Index n, Index d) {
  Index log2_n = 0;
  while (Index{1} << log2_n < n) ++log2_n;
  return std::min(std::max<Index>({2 * d + 1, log2_n, 2}), n - 1);
}

void check_options(const IsomapOptions& options, Index n) {
  check_range("n_components", options.n_components, 1);
  check_range("memory_budget", options.memory_budget, 0, std::numeric_limits<Index>::max());
  if (options.n_neighbors) check_neighbor_count("n_neighbors", *options.n_neighbors, n);
  if (options.n_landmarks)
    check_range("n_landmarks", *options.n_landmarks, std::min<Index>(2, n), n);
}

// Builds the neighbour graph. `points` indexes the rows of X that are their own originals.
Nodes link_nodes(SampleView X, const std::shared_ptr<const SearchIndex>& points, Indices originals,
                 const IsomapOptions& options, Index dims, Workers& workers) {
  const Index n = points->size();
  const Index k = std::min(options.n_neighbors.value_or(default_neighbors(n, dims)), n - 1);
  const auto nodes_with = [&](Graph graph, std::optional<double> recall) -> Nodes {
    return {std::move(originals), points, {graph, workers}, std::move(graph), k,
            points->scale(),      recall};
  };
  const bool asked = options.neighbors == NeighborSearch::approximate;
  const bool tried =
      asked || (options.neighbors == NeighborSearch::automatic && is_large_and_wide(n, X.cols));
  if (k > 0 && tried && options.space.kind != Space::Kind::precomputed) {
    const Rows all("X", X, options.space, workers);
    const Rows rows = n < X.rows ? all.subset(distinct_rows(originals)) : all;
    if (const auto found = approximate_neighbors(*points, rows, k, asked)) {
      return nodes_with(connected(*points, found->lists, false, workers), found->recall);
    }
  }
  return nodes_with(neighbor_graph(*points, k, workers), std::nullopt);
}

void store_rows(IsomapModel& model, SampleView X, Workers& workers) {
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

// Moves the nodes' graph into the returned model.
IsomapModel embed_nodes(Nodes& nodes, const IsomapOptions& options, Index dims, Workers& workers) {
  if (options.repair) return repair::embed_repaired(nodes, options, dims, workers);
  return embed(nodes, std::move(nodes.graph), nodes.compact, first_indices(nodes.compact.size),
               options, dims, workers);
}

Nodes nodes_of(SampleView X, const IsomapOptions& options, Index dims, Workers& workers) {
  std::shared_ptr<const SearchIndex> rows = make_index("X", X, options.space, workers);
  check_options(options, X.rows);
  const Indices originals = options.repair ? exact_copies(X, workers) : first_indices(X.rows);
  rows = subset_of(std::move(rows), distinct_rows(originals));
  return link_nodes(X, rows, originals, options, dims, workers);
}

// Embeds the nodes of X, or one node for each group of near duplicates.
IsomapModel embed_rows(SampleView X, Nodes& nodes, const IsomapOptions& options, Index dims,
                       Index least_groups, Workers& workers) {
  const auto groups = options.repair ? repair::near_copies(nodes, dims, workers) : std::nullopt;
  IsomapModel model = embed_nodes(nodes, options, dims, workers);
  if (!groups || size_of(distinct_rows(*groups)) < least_groups) return model;

  const Indices originals =
      take(distinct_rows(nodes.originals), take(*groups, nodes_of_rows(nodes.originals)));
  Nodes merged_nodes = link_nodes(X, subset_of(nodes.points, distinct_rows(*groups)), originals,
                                  options, dims, workers);
  IsomapModel merged = embed_nodes(merged_nodes, options, dims, workers);
  // Each near duplicate gets its own coordinates, by being embedded as a new row.
  merged.has_near_copies = true;
  merged.embedding = Projection(merged, X).transform(X, workers);
  merged.distortion = distortion(nodes, merged.embedding, dims, workers);
  if (repair::is_clearly_lower(model.distortion, merged.distortion)) return model;
  return merged;
}

}  // namespace

IsomapModel landmark_isomap(SampleView X, const IsomapOptions& options, Index dims,
                            Workers& workers) {
  Nodes nodes = nodes_of(X, options, dims, workers);
  return embed_rows(X, nodes, options, dims, 0, workers);
}

IsomapModel fit_with_rows(SampleView X, const IsomapOptions& options, Index least_groups,
                          Workers& workers) {
  const Index d = options.n_components;
  IsomapModel model = [&] {
    Nodes nodes = nodes_of(X, options, d, workers);
    return embed_rows(X, nodes, options, d, least_groups, workers);
  }();
  if (options.space.kind == Space::Kind::precomputed) return model;
  if (options.repair && options.space.ignore_missing && !repair::is_flat(model, d) &&
      Rows("X", X, options.space, workers).has_missing()) {
    const Vector values = filled(X, options.space, workers);
    SampleView imputed = X;
    imputed.floats = nullptr;
    imputed.doubles = values.data();
    Nodes nodes = nodes_of(imputed, options, d, workers);
    IsomapModel refitted = embed_rows(imputed, nodes, options, d, least_groups, workers);
    // Score both on the imputed rows, since an incomplete row is near several layers of a fold.
    const double before = distortion(nodes, model.embedding, d, workers);
    if (repair::is_clearly_better(nodes, refitted, model, before, d, workers)) {
      store_rows(refitted, imputed, workers);
      refitted.embedding = Projection(refitted, imputed).transform(X, workers);
      return refitted;
    }
  }
  store_rows(model, X, workers);
  return model;
}

}  // namespace detail

IsomapModel isomap_fit(SampleView X, const IsomapOptions& options, const Execution& execution) {
  detail::Workers workers(execution);
  return detail::fit_with_rows(X, options, 0, workers);
}

IsomapModel isomap_fit_graph(const Graph& graph, const IsomapOptions& options,
                             const Execution& execution) {
  detail::Workers workers(execution);
  auto [links, median_degree] = detail::union_of_lists("graph", graph, options.n_neighbors);
  const Index n = detail::rows_of(links);
  detail::check_options(options, n);
  detail::check_connected("graph", links, workers);
  const double scale = detail::safe_scale(
      detail::largest_magnitude(links.weights.data(), detail::size_of(links.weights)));
  for (double& weight : links.weights) weight *= scale;
  const Index k = std::min(std::max<Index>(median_degree, 1), n - 1);
  IsomapOptions own = options;
  own.space = {Space::Kind::precomputed};
  detail::Nodes nodes{detail::first_indices(n), nullptr, {links, workers},
                      std::move(links),         k,       scale};
  return detail::embed_nodes(nodes, own, own.n_components, workers);
}

Matrix embed_graph(const Graph& graph, Index d, std::optional<Index> n_landmarks,
                   const Execution& execution) {
  detail::check_range("d", d, 1);
  IsomapOptions options{d, {}, n_landmarks};
  options.repair = false;
  return isomap_fit_graph(graph, options, execution).embedding;
}

Matrix intrinsic_geodesic_embedding(MatrixView X, Index d, bool repair,
                                    const Execution& execution) {
  detail::check_range("d", d, 0);
  detail::check_finite("X", X);
  if (X.rows == 0 || X.cols == 0 || d == 0) return {X.rows, d};
  detail::Workers workers(execution);
  IsomapOptions options{d};
  options.repair = repair;
  return detail::landmark_isomap(X, options, d, workers).embedding;
}

}  // namespace uncrease

#include "embedding/isomap.hpp"

#include "embedding/distortion.hpp"
#include "embedding/landmark_embedding.hpp"
#include "embedding/projector.hpp"
#include "embedding/repair/missing_values.hpp"
#include "embedding/repair/near_copies.hpp"
#include "embedding/repair/repair.hpp"
#include "graph/connected.hpp"
#include "graph/copies.hpp"
#include "graph/neighbor_graph.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"

namespace uncrease {
namespace detail {
namespace {

void check_options(const IsomapOptions& options, Index n) {
  check_range("n_components", options.n_components, 1);
  check_range("memory_budget", options.memory_budget, 0, std::numeric_limits<Index>::max());
  if (options.n_neighbors) check_neighbor_count("n_neighbors", *options.n_neighbors, n);
  if (options.n_landmarks)
    check_range("n_landmarks", *options.n_landmarks, std::min<Index>(2, n), n);
}

// Moves the nodes' graph into the returned model.
IsomapModel embed_nodes(Nodes& nodes, const IsomapOptions& options, Index dims, Workers& workers) {
  if (options.repair) return repair::embed_repaired(nodes, options, dims, workers);
  return embed(nodes, std::move(nodes.graph), nodes.compact, first_indices(nodes.compact.size),
               options, dims, workers);
}

// Embeds the nodes, or one for each group of near duplicates, and places the other rows of X.
IsomapModel embed_rows(const SharedRows& X, Nodes& nodes, const IsomapOptions& options, Index dims,
                       Index least_groups, Workers& workers) {
  const auto groups =
      options.repair && nodes.points ? repair::near_copies(nodes, dims, workers) : std::nullopt;
  IsomapModel model = embed_nodes(nodes, options, dims, workers);
  model.points = X;
  if (const Indices& rows = nodes.left_out.rows; !rows.empty())
    put_rows(Projection(model).transform(take_cells(X, rows), workers), rows, model.embedding);
  if (!groups || size_of(distinct_rows(*groups)) < least_groups) return model;

  const Indices originals =
      take(distinct_rows(nodes.originals), take(*groups, nodes_of_rows(nodes.originals)));
  const auto points = subset_of(nodes.points, distinct_rows(*groups));
  const Index k = neighbor_count(options, points->size(), dims);
  Nodes merged_nodes = linked(
      search_lists(X, options.space, originals, points, k, search_mode(nodes.recall), workers), k,
      dims > 1, nodes.left_out, workers);
  IsomapModel merged = embed_nodes(merged_nodes, options, dims, workers);
  merged.points = X;
  // Each near duplicate gets its own coordinates, by being embedded as a new row.
  merged.has_near_copies = true;
  merged.embedding = Projection(merged).transform(X, workers);
  merged.distortion = distortion(nodes, merged.embedding, dims, workers);
  if (repair::is_clearly_lower(model.distortion, merged.distortion)) return model;
  return merged;
}

}  // namespace

void put_rows(MatrixView placed, const Indices& rows, Matrix& embedding) {
  for (Index i = 0; i < placed.rows; ++i)
    std::copy_n(placed.row(i), placed.cols, embedding.row(rows[i]));
}

IsomapModel landmark_isomap(const NeighborGraph& graph, IsomapOptions options, Index dims,
                            bool is_start, Workers& workers) {
  check_options(options, graph.size());
  const SharedRows& X = graph.points;
  options.space = path_space(options.space);
  // If near duplicates form fewer groups than each has rows, they are clusters worth drawing.
  const Index least_groups =
      is_start ? static_cast<Index>(std::sqrt(static_cast<double>(graph.size()))) : 0;
  IsomapModel model = [&] {
    Nodes nodes = nodes_of(graph, options, dims, is_start, workers);
    return embed_rows(X, nodes, options, dims, least_groups, workers);
  }();
  if (options.repair && options.space.ignore_missing && !repair::is_flat(model, dims) &&
      Rows("X", X, options.space, workers).has_missing()) {
    const Vector values = filled(X, options.space, workers);
    SampleView view = X;
    view.floats = nullptr;
    view.doubles = values.data();
    view.stride = view.cols;
    const NeighborGraph imputed = unsearched(view, options.space);
    Nodes nodes = nodes_of(imputed, options, dims, is_start, workers);
    IsomapModel refitted = embed_rows(imputed.points, nodes, options, dims, least_groups, workers);
    // Score both on the imputed rows, since an incomplete row is near several layers of a fold.
    const double before = distortion(nodes, model.embedding, dims, workers);
    if (repair::is_clearly_better(nodes, refitted, model, before, dims, workers)) {
      keep_rows(refitted);
      refitted.embedding = Projection(refitted).transform(X, workers);
      return refitted;
    }
  }
  return model;
}

void keep_rows(IsomapModel& model) {
  if (model.space.kind == Space::Kind::precomputed) {
    model.points = {};
  } else if (!model.points.owner) {
    model.points = copy_cells(model.points);
  }
}

}  // namespace detail

IsomapModel isomap_fit(SampleView X, const IsomapOptions& options, const Execution& execution) {
  IsomapOptions own = options;
  own.space = {};
  return isomap_fit(detail::unsearched(X, options.space), own, execution);
}

IsomapModel isomap_fit(const NeighborGraph& X, const IsomapOptions& options,
                       const Execution& execution) {
  detail::Workers workers(execution);
  IsomapOptions own = options;
  own.space = detail::space_for(X, options.space, options.neighbors);
  IsomapModel model = detail::landmark_isomap(X, own, own.n_components, false, workers);
  detail::keep_rows(model);
  return model;
}

Matrix embed_graph(const Graph& graph, Index d, std::optional<Index> n_landmarks,
                   const Execution& execution) {
  detail::check_range("d", d, 1);
  IsomapOptions options{d, {}, n_landmarks};
  options.repair = false;
  return isomap_fit(supplied_graph(graph), options, execution).embedding;
}

Matrix intrinsic_geodesic_embedding(MatrixView X, Index d, const Execution& execution,
                                    bool repair) {
  detail::check_range("d", d, 0);
  detail::check_finite("X", X);
  if (X.rows == 0 || X.cols == 0 || d == 0) return {X.rows, d};
  detail::Workers workers(execution);
  IsomapOptions options{d};
  options.repair = repair;
  return detail::landmark_isomap(detail::unsearched(X, {}), options, d, false, workers).embedding;
}

}  // namespace uncrease

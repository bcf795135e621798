#include "embedding/projector.hpp"

#include <tuple>

#include "embedding/extension.hpp"
#include "embedding/interpolation.hpp"
#include "embedding/isomap_model.hpp"
#include "embedding/repair/density.hpp"
#include "embedding/repair/missing_values.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "graph/scores.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "search/precomputed_index.hpp"

namespace uncrease {
namespace detail {
namespace {

// Each node's radius, or 0 if it has no neighbour.
Vector radii_of(const Graph& graph, Index k, Workers& workers) {
  check_graph(graph);
  Vector radii(rows_of(graph));
  if (std::adjacent_find(graph.indptr.begin(), graph.indptr.end()) != graph.indptr.end())
    return radii;
  const CompactGraph compact(graph, workers);
  const Vector by_node = repair::kth_lengths(compact, std::min(k, kScoreRank), workers);
  for (Index row = 0; row < compact.size; ++row) radii[row] = by_node[compact.node_of_row[row]];
  return radii;
}

// Drops the chosen rows' neighbours that are not adjacent to their nearest, as shortcuts.
template <class Chosen>
void drop_shortcuts(const Graph& graph, const Neighbors& hops, const Chosen& chosen,
                    Workers& workers) {
  workers.for_ranges(hops.rows, grain_for(32 * hops.k), [&](Index first, Index last, Index) {
    for (Index at = first * hops.k; at < last * hops.k; at += hops.k) {
      if (!chosen(at / hops.k)) continue;
      for (Index rank = 1; rank < hops.k; ++rank) {
        if (entry_of(graph, hops.indices[at], hops.indices[at + rank]) < 0)
          hops.rdists[at + rank] = kInf;
      }
    }
  });
}

// Whether a training row may have a neighbour that it is not linked to.
bool lacks_edges(const IsomapModel& model) { return model.n_cut > 0 || model.neighbor_recall; }

}  // namespace

Projection::Projection(const IsomapModel& model)
    : model_(model), k_(std::max<Index>(model.n_neighbors + (model.has_near_copies ? 1 : 0), 1)) {
  check_model(model, model.geodesics.rows == 0 || lacks_edges(model) || model.space.ignore_missing);
  rows_ = distinct_rows(model.originals);
  nodes_ = nodes_of_rows(model.originals);
}

Neighbors Projection::nearest(SampleView X, Workers& workers) const {
  refuse_weights("X", X);
  workers.stage("neighbours");
  if (model_.space.kind == Space::Kind::precomputed)
    return nearest_by_distances("X", X, size_of(nodes_), rows_, model_.scale, k_, workers);
  const SearchIndex& nodes = points(workers);
  Neighbors hops = nodes.nearest_to("X", X, k_, workers);
  for (Index i = 0; i < hops.rows * k_; ++i) hops.rdists[i] = nodes.length(hops.rdists[i]);
  return hops;
}

Neighbors Projection::nearest_listed(const Graph& X) const {
  return nearest_in_lists("X", X, nodes_, model_.scale, k_);
}

Matrix Projection::transform(SampleView X, Workers& workers) const {
  const Neighbors hops = nearest(X, workers);
  if (model_.space.ignore_missing && model_.space.kind != Space::Kind::precomputed) {
    const Rows rows("X", X, model_.space, workers);
    drop_shortcuts(model_.graph, hops, [&](Index row) { return rows.missing(row) > 0; }, workers);
  }
  return extend(hops, workers);
}

Matrix Projection::transform_graph(const Graph& X, Workers& workers) const {
  return extend(nearest_listed(X), workers);
}

Vector Projection::score(const Neighbors& hops, Workers& workers) const {
  return scores(hops, radii_.get([&] { return radii_of(model_.graph, k_, workers); }));
}

Matrix Projection::inverse_transform(MatrixView Y, Workers& workers) const {
  if (model_.space.kind == Space::Kind::precomputed) {
    refuse("a model of precomputed distances has no rows to interpolate");
  }
  workers.stage("neighbours");
  std::ignore = points(workers);  // building the index validates the rows
  const double scale = embedded(workers).scale();
  const Index d = model_.embedding.cols;
  const Index p = model_.points.view.cols;
  const Indices& rows = distinct(workers);
  const Index k = std::min(std::max(k_, 2 * d + 1), size_of(rows));
  const Neighbors found = embedded(workers).nearest_to("Y", Y, k, workers);
  const auto geometry = model_.space.is_manifold() ? make_geometry(model_.space, workers) : nullptr;
  const bool missing = model_.space.ignore_missing;
  if (missing) std::ignore = means(workers);  // compute once, before the threads need them
  Matrix result(Y.rows, p);
  const Index grain = geometry ? 1 + geometry->grain() / k : grain_for(8 * k * (p + d * d));
  workers.for_ranges(Y.rows, grain, [&](Index first, Index last, Index) {
    Indices closest(k);
    for (Index r = first; r < last; ++r) {
      for (Index j = 0; j < k; ++j) closest[j] = rows[found.at(r, j).index];
      Matrix offsets = take_rows(model_.embedding, closest);
      for (Index i = 0; i < k * d; ++i)
        offsets.values[i] = offsets.values[i] * scale - Y(r, i % d) * scale;
      Matrix nearby = dense_rows(model_.points, closest);
      if (missing) fill_missing(nearby, means(workers));
      const Matrix row =
          blend(std::move(nearby), blending_shares(std::move(offsets)), geometry.get());
      std::copy_n(row.row(0), p, result.row(r));
    }
  });
  unscale(result.values, 1);
  return result;
}

const SearchIndex& Projection::points(Workers& workers) const {
  return *points_.get(
      [&] { return subset_of(make_index("points", model_.points, model_.space, workers), rows_); });
}

const Vector& Projection::means(Workers& workers) const {
  return means_.get([&] { return observed_means(model_.points, workers); });
}

const Indices& Projection::distinct(Workers& workers) const {
  return distinct_.get([&] { return distinct_rows(exact_copies(model_.points, workers)); });
}

const SearchIndex& Projection::embedded(Workers& workers) const {
  return *embedded_.get([&] {
    return subset_of(make_index("embedding", model_.embedding, {}, workers), distinct(workers));
  });
}

Matrix Projection::extend(const Neighbors& hops, Workers& workers) const {
  if (lacks_edges(model_)) drop_shortcuts(model_.graph, hops, [](Index) { return true; }, workers);
  const CompactGraph* graph = nullptr;
  if (model_.geodesics.rows == 0)
    graph = &graph_.get([&] { return CompactGraph(model_.graph, workers); });
  const GeodesicSource source{model_.geodesics, graph, model_.extension.sources, workers};
  Matrix embedding = source.extend_new_rows(model_.extension, hops, model_.embedding.cols);
  if (model_.has_near_copies) {
    // On an axis that the landmarks barely span, the extension amplifies errors in the geodesics.
    // So keep each row within its data distance of its nearest node.
    for (Index r = 0; r < embedding.rows; ++r) {
      const auto [length, closest] = hops.at(r, 0);
      for (Index c = 0; c < embedding.cols; ++c) {
        const double centre = model_.embedding(rows_[closest], c) * model_.scale;
        embedding(r, c) = std::clamp(embedding(r, c), centre - length, centre + length);
      }
    }
  }
  unscale(embedding.values, model_.scale);
  return embedding;
}

}  // namespace detail

struct IsomapProjector::State {
  explicit State(IsomapModel fitted) : model(std::move(fitted)), projection(model) {}

  IsomapModel model;
  detail::Projection projection;
};

IsomapProjector::IsomapProjector(IsomapModel model)
    : state_(std::make_shared<State>(std::move(model))) {}

Matrix IsomapProjector::transform(SampleView X, const Execution& execution) const {
  detail::Workers workers(execution);
  return state_->projection.transform(X, workers);
}

Matrix IsomapProjector::transform_graph(const Graph& X, const Execution& execution) const {
  detail::Workers workers(execution);
  return state_->projection.transform_graph(X, workers);
}

Vector IsomapProjector::score_samples(SampleView X, const Execution& execution) const {
  detail::Workers workers(execution);
  return state_->projection.score(state_->projection.nearest(X, workers), workers);
}

Vector IsomapProjector::score_graph(const Graph& X, const Execution& execution) const {
  detail::Workers workers(execution);
  return state_->projection.score(state_->projection.nearest_listed(X), workers);
}

Matrix IsomapProjector::inverse_transform(MatrixView Y, const Execution& execution) const {
  detail::Workers workers(execution);
  return state_->projection.inverse_transform(Y, workers);
}

Matrix isomap_transform(const IsomapModel& model, SampleView X, const Execution& execution) {
  detail::Workers workers(execution);
  return detail::Projection(model).transform(X, workers);
}

Matrix isomap_transform_graph(const IsomapModel& model, const Graph& X,
                              const Execution& execution) {
  detail::Workers workers(execution);
  return detail::Projection(model).transform_graph(X, workers);
}

Matrix isomap_inverse_transform(const IsomapModel& model, MatrixView Y,
                                const Execution& execution) {
  detail::Workers workers(execution);
  return detail::Projection(model).inverse_transform(Y, workers);
}

}  // namespace uncrease

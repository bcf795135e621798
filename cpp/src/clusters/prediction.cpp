// Assigns new rows to the clusters of their nearest training rows.
#include "graph/connected.hpp"
#include "graph/copies.hpp"
#include "graph/scores.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "search/precomputed_index.hpp"
#include "uncrease/clusters.hpp"

namespace uncrease {
namespace detail {
namespace {

// Checks a model that may come from a file, and returns the rows that are its nodes.
Indices checked_nodes(const ClusteringModel& model) {
  const Index n = size_of(model.labels);
  Indices rows = distinct_rows(model.originals);
  if (size_of(model.originals) != n || !are_originals(model.originals) ||
      model.radii.size() != rows.size() || size_of(rows) < model.n_neighbors ||
      model.n_neighbors < 1 || !are_magnitudes(model.radii) ||
      (model.space.kind != Space::Kind::precomputed && model.points.view.rows != n))
    refuse("the parts of the clustering do not fit together");
  check_indices("labels", model.labels, n);
  return rows;
}

// The nearest node has k votes, the next k - 1, and so on. One at distance 0 decides alone.
Assignment assign(const ClusteringModel& model, const Indices& rows, const Neighbors& nearest) {
  const Indices labels = take(model.labels, rows);
  Assignment result{Indices(nearest.rows), scores(nearest, model.radii)};
  Indices votes(model.labels.size());
  for (Index row = 0; row < nearest.rows; ++row) {
    const Index k = nearest.at(row, 0).rdist > 0 ? nearest.k : 1;
    for (Index rank = 0; rank < k; ++rank) votes[labels[nearest.at(row, rank).index]] += k - rank;
    for (Index rank = 0, most = 0; rank < k; ++rank) {
      const Index label = labels[nearest.at(row, rank).index];
      if (votes[label] > most) result.labels[row] = label;
      most = std::max(most, std::exchange(votes[label], 0));
    }
  }
  return result;
}

}  // namespace
}  // namespace detail

using namespace detail;

Assignment clustering_predict(const ClusteringModel& model, SampleView X,
                              const Execution& execution) {
  const Indices rows = checked_nodes(model);
  refuse_weights("X", X);
  Workers workers(execution);
  workers.stage("neighbours");
  const Index k = model.n_neighbors;
  if (model.space.kind == Space::Kind::precomputed)
    return assign(model, rows,
                  nearest_by_distances("X", X, size_of(model.labels), rows, 1, k, workers));
  const auto points =
      subset_of(make_index("points", model.points, path_space(model.space), workers), rows);
  const Neighbors nearest = points->nearest_to("X", X, k, workers);
  Vector lengths(nearest.rows * k);
  for (Index i = 0; i < size_of(lengths); ++i) {
    check_related(nearest.rdists[i], i / k);
    lengths[i] = points->length(nearest.rdists[i]);
  }
  unscale(lengths, points->scale());
  std::copy(lengths.begin(), lengths.end(), nearest.rdists.data());
  return assign(model, rows, nearest);
}

Assignment clustering_predict_graph(const ClusteringModel& model, const Graph& X) {
  const Indices rows = checked_nodes(model);
  return assign(model, rows,
                nearest_in_lists("X", X, nodes_of_rows(model.originals), 1, model.n_neighbors));
}

}  // namespace uncrease

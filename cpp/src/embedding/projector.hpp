// Embeds new rows with a fitted Isomap, and maps coordinates back to rows.
#pragma once

#include "graph/compact_graph.hpp"
#include "numeric/lazy.hpp"
#include "search/index.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// IsomapProjector, for a borrowed model.
class Projection {
 public:
  explicit Projection(const IsomapModel& model);

  /// Each new row's nearest nodes, with distances in place of reduced distances.
  Neighbors nearest(SampleView X, Workers& workers) const;
  Neighbors nearest_listed(const Graph& X) const;

  Matrix transform(SampleView X, Workers& workers) const;
  Matrix transform_graph(const Graph& X, Workers& workers) const;
  Vector score(const Neighbors& hops, Workers& workers) const;
  Matrix inverse_transform(MatrixView Y, Workers& workers) const;

 private:
  const Vector& means(Workers& workers) const;
  const SearchIndex& points(Workers& workers) const;
  /// Lists the distinct rows to interpolate from. Near duplicates are included.
  const Indices& distinct(Workers& workers) const;
  const SearchIndex& embedded(Workers& workers) const;
  Matrix extend(const Neighbors& hops, Workers& workers) const;

  const IsomapModel& model_;
  Indices rows_;   // by node
  Indices nodes_;  // by row
  Index k_;
  Lazy<std::shared_ptr<const SearchIndex>> points_;
  Lazy<Vector> radii_;
  Lazy<Vector> means_;
  Lazy<Indices> distinct_;
  Lazy<std::shared_ptr<const SearchIndex>> embedded_;
  Lazy<CompactGraph> graph_;
};

}  // namespace uncrease::detail

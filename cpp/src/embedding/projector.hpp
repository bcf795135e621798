// New rows into a fitted embedding, and coordinates back out of it.
#pragma once

#include "graph/compact_graph.hpp"
#include "numeric/lazy.hpp"
#include "spaces/point_set.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// IsomapProjector, for a borrowed model and its borrowed training rows.
class Projection {
 public:
  Projection(const IsomapModel& model, MatrixView points);

  Matrix transform(MatrixView X, Workers& workers) const;
  Matrix transform_graph(const Graph& X, Workers& workers) const;
  Matrix inverse_transform(MatrixView Y, Workers& workers) const;

 private:
  const PointSet& points(Workers& workers) const;
  /// The rows to interpolate from. Near copies are among them, with their own places.
  const Indices& unequal(Workers& workers) const;
  const PointSet& embedded(Workers& workers) const;
  Matrix extend(const Neighbors& hops, Workers& workers) const;

  const IsomapModel& model_;
  MatrixView training_rows_;
  Indices rows_;   // by node
  Indices nodes_;  // by row
  Index k_;
  Lazy<std::shared_ptr<const PointSet>> points_;
  Lazy<Indices> unequal_;
  Lazy<std::shared_ptr<const PointSet>> embedded_;
  Lazy<CompactGraph> graph_;
};

}  // namespace uncrease::detail

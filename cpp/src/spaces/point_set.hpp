// The rows of a matrix as points of a space: all that the graph stages know about them.
#pragma once

#include <memory>

#include "numeric/workers.hpp"
#include "spaces/neighbors.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

class PointSet {
 public:
  PointSet() = default;
  virtual ~PointSet() = default;
  PointSet(const PointSet&) = delete;
  PointSet& operator=(const PointSet&) = delete;
  PointSet(PointSet&&) = delete;
  PointSet& operator=(PointSet&&) = delete;

  [[nodiscard]] virtual Index size() const = 0;
  /// The power of two by which length() exceeds the true distance.
  [[nodiscard]] virtual double scale() const { return 1; }
  [[nodiscard]] virtual double length(double key) const = 0;
  /// Keys from one row to the listed rows. Swapping two rows changes no bit of their key.
  virtual void keys(Index row, const Node* listed, Index count, double* out) const = 0;
  /// Whether two rows are known to have the same key to every row.
  [[nodiscard]] virtual bool identical(Index a, Index b) const = 0;

  virtual Neighbors nearest_others(Index k) = 0;
  /// Checks the new rows, which errors call `name`, and finds their nearest points.
  virtual Neighbors nearest_to(const char* name, MatrixView queries, Index k) = 0;
  /// The shortest link out of each island but the largest.
  virtual std::vector<Link> shortest_exits(const Islands& islands) = 0;
};

/// Checks X, which errors call `name`. The set borrows X and the workers.
std::unique_ptr<PointSet> make_point_set(const char* name, MatrixView X, const Space& space,
                                         Workers& workers);

std::unique_ptr<PointSet> make_flat_points(const char* name, MatrixView X, Space::Kind kind,
                                           Workers& workers);

std::unique_ptr<PointSet> make_manifold_points(const char* name, MatrixView X, const Space& space,
                                               Workers& workers);

}  // namespace uncrease::detail

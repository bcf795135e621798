// The rows of a matrix as points of a space: all that the graph stages know about them.
#pragma once

#include <functional>
#include <memory>

#include "numeric/workers.hpp"
#include "spaces/neighbors.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

/// A set never changes, and may serve several calls at once. What it keeps between them follows
/// from its points alone. Whatever depends on one call lives in the objects that it hands out,
/// which borrow the set and the workers.
class PointSet {
 public:
  /// Keys from one row to the listed rows. Swapping two rows changes no bit of their key.
  using Keys = std::function<void(Index row, const Node* listed, Index count, double* out)>;
  /// The shortest link out of each island but the largest.
  using ExitSearch = std::function<std::vector<Link>(const Islands& islands)>;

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
  /// Whether two rows are known to have the same key to every row.
  [[nodiscard]] virtual bool identical(Index a, Index b) const = 0;
  /// These rows, ascending, as a set of their own with the same scale. It borrows what this does.
  [[nodiscard]] virtual std::unique_ptr<PointSet> subset(const Indices& rows) const = 0;

  [[nodiscard]] virtual Keys keys(Workers& workers) const = 0;
  [[nodiscard]] virtual Neighbors nearest_others(Index k, Workers& workers) const = 0;
  /// Checks the new rows, which errors call `name`, and finds their nearest points.
  [[nodiscard]] virtual Neighbors nearest_to(const char* name, MatrixView queries, Index k,
                                             Workers& workers) const = 0;
  /// A search for `parts`, and for islands that are unions of them.
  [[nodiscard]] virtual ExitSearch exit_search(const Islands& parts, Workers& workers) const = 0;
};

/// Like PointSet::subset, but without a copy if the rows are all of them.
inline std::shared_ptr<const PointSet> subset_of(std::shared_ptr<const PointSet> points,
                                                 const Indices& rows) {
  if (static_cast<Index>(rows.size()) == points->size()) return points;
  return points->subset(rows);
}

/// Checks X, which errors call `name`. The set borrows X.
std::unique_ptr<PointSet> make_point_set(const char* name, MatrixView X, const Space& space,
                                         Workers& workers);

std::unique_ptr<PointSet> make_flat_points(const char* name, MatrixView X, Space::Kind kind);

std::unique_ptr<PointSet> make_manifold_points(const char* name, MatrixView X, const Space& space,
                                               Workers& workers);

}  // namespace uncrease::detail

#include "search/choose.hpp"

#include "numeric/sums.hpp"
#include "search/cache/leading_axes.hpp"
#include "search/filters/estimates.hpp"

namespace uncrease::detail {
namespace {

// Up to this many columns, a k-d tree is always faster than the filter.
constexpr Index kFewDimensions = 8;
// Up to this many queries, brute force ends before a tree or a filter would be set up.
constexpr Index kFewQueries = 16;
// An exact distance in a tree costs as much as this many float32 estimates.
constexpr double kEstimatesPerDistance = 8;
// If more than this share of the points passes the filter, as when nearly all distances between
// one-hot rows tie, it is faster to compute every distance.
constexpr double kMostPassing = 1.0 / 16;
// Up to this many terms per row, counting four for each point's comparison, exact distances cost
// less than preparing the row for the filter.
constexpr Index kFewTerms = 720;

// With fewer rows or points, building the cache costs more than it saves.
constexpr Index kLeastCachedRows = 8192;
constexpr Index kLeastRowsForManyEpochs = 2048;
constexpr Index kLeastCachedPoints = 128;
// Projecting wide rows costs as much as comparing them with this many points.
constexpr Index kProjectionCost = 1500;
// A projection has to halve the width to be worth its looser bound.
constexpr Index kWidestUnprojected = 2 * LeadingAxes::kWidth;

// BridgeBounds has a table entry for each pair of components, and compares each row with every
// component's centre. So the components must be few, and much fewer than the rows.
constexpr Index kMostBoundedComponents = 2048;
constexpr Index kLeastRowsPerComponent = 8;

bool is_automatic(const Workers& workers) {
  return workers.search_method() == SearchMethod::automatic;
}

}  // namespace

SearchMethod choose_for_dense_index(const DenseTask& task, const Workers& workers) {
  // Missing values break the triangle inequality, and a tree needs kernels to bound its boxes.
  if (task.has_missing || task.traits.norm == nullptr) return SearchMethod::brute_force;
  const bool can_filter =
      (task.traits.euclidean_rdists || task.traits.manhattan_rdists) && task.points.rows > 1;
  const SearchMethod asked = workers.search_method();
  if (asked == SearchMethod::brute_force || asked == SearchMethod::kd_tree) return asked;
  if (can_filter && (asked == SearchMethod::float32 || asked == SearchMethod::int16))
    return SearchMethod::float32;

  if (!task.has_tree && task.queries <= kFewQueries) return SearchMethod::brute_force;
  if (!can_filter || task.points.cols <= kFewDimensions) return SearchMethod::kd_tree;
  // In many dimensions a tree helps only on clustered or low-dimensional data, so it is tried.
  if ((task.has_tree || task.queries >= kManyQueries) &&
      kEstimatesPerDistance * task.tree_share() < 1) {
    return SearchMethod::kd_tree;
  }
  const bool ties = task.filter_share && task.filter_share() >= kMostPassing;
  return ties ? SearchMethod::brute_force : SearchMethod::float32;
}

bool should_pack(Index queries) { return queries > kFewQueries; }

SearchMethod choose_without_index(const Rows& rows, Index points) {
  const bool can_filter = (rows.traits().euclidean_rdists && rows.traits().straight) ||
                          (rows.traits().manhattan_rdists && !rows.has_missing());
  const bool few = is_automatic(rows.workers) && should_search_by_rows(rows) &&
                   points * (rows.dims() + 4) <= kFewTerms;
  return can_filter && !few && rows.workers.search_method() != SearchMethod::brute_force
             ? SearchMethod::float32
             : SearchMethod::brute_force;
}

bool should_search_by_rows(const Rows& rows) {
  return rows.traits().norm != nullptr && rows.traits().straight && !rows.has_missing() &&
         !rows.source.is_sparse && rows.size() > kFewQueries;
}

bool should_cache_rows(const Rows& rows, Index points, bool many_epochs) {
  if (!rows.traits().euclidean_rdists || rows.source.is_sparse ||
      rows.dims() > LeadingAxes::kWidestInput || rows.size() == 0) {
    return false;
  }
  if (!is_automatic(rows.workers)) return rows.workers.search_method() == SearchMethod::int16;
  if (rows.size() < (many_epochs ? kLeastRowsForManyEpochs : kLeastCachedRows) ||
      points < kLeastCachedPoints)
    return false;
  return !should_project(rows.dims()) || many_epochs || points > kProjectionCost;
}

bool should_project(Index dims) { return dims > kWidestUnprojected; }

bool should_bound_bridges(const MetricTraits& traits, MatrixView points, Index components,
                          const Workers& workers) {
  if (!traits.euclidean_rdists || components > kMostBoundedComponents) return false;
  if (!is_automatic(workers)) return workers.search_method() == SearchMethod::float32;
  return points.cols > kFewDimensions && kLeastRowsPerComponent * components <= points.rows;
}

// The margin of an int16 estimate is about 3c times the squared distance between two unrelated
// rows. It has to stay under a tenth of a list's squared radius. On a thin sheet it does not, and
// whole lists would pass the filter. Both sides are cautious quartiles of a small sample.
bool should_quantize(MatrixView points, const InvertedFile& lists, const Workers& workers) {
  if (!is_automatic(workers)) return workers.search_method() == SearchMethod::int16;
  constexpr Index kSample = 63;
  Vector radii;
  Vector spans;
  for (Index i = 0; i < kSample; ++i) {
    const Index row = i * points.rows / kSample;
    radii.push_back(lists.rdist_to_centre(row));
    const Index other = (row + (i + 1) * (i + 7) * points.rows / 101) % points.rows;
    spans.push_back(squared_distance(points.row(row), points.row(other), points.cols));
  }
  return 30 * Estimates::error_of(points.cols, true) * at_rank(spans, 3 * kSample / 4) <
         at_rank(radii, kSample / 4);
}

// With fewer rows the exact search takes a few seconds at most, and with fewer columns it has a
// tree. With more columns, the dense centres of sparse rows would be too large.
bool is_large_and_wide(Index rows, Index cols) { return rows >= 32768 && cols > 8 && cols <= 4096; }

// The exact search compares each pair once, not twice, and the lists that are probed most are the
// large ones. So it is as fast as probing a quarter of the lists.
bool probes_are_few(Index probes, Index lists) { return 4 * probes <= lists; }

}  // namespace uncrease::detail

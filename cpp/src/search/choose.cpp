#include "search/choose.hpp"

#include "numeric/sums.hpp"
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
// Wider rows take so long to round and to group that one search does not pay for it.
constexpr Index kWidestCachedOnce = 192;
// With more columns, rounding errors would overflow the cache's integers.
constexpr Index kWidestCached = 65536;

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
  if (!rows.traits().euclidean_rdists || rows.source.is_sparse || rows.dims() > kWidestCached ||
      rows.size() == 0) {
    return false;
  }
  if (!is_automatic(rows.workers)) return rows.workers.search_method() == SearchMethod::int16;
  if (rows.size() < (many_epochs ? kLeastRowsForManyEpochs : kLeastCachedRows) ||
      points < kLeastCachedPoints)
    return false;
  return many_epochs || rows.dims() <= kWidestCachedOnce;
}

bool should_bound_bridges(const MetricTraits& traits, MatrixView points, Index components,
                          const Workers& workers) {
  if (!traits.euclidean_rdists || components > kMostBoundedComponents) return false;
  if (!is_automatic(workers)) return workers.search_method() == SearchMethod::float32;
  return points.cols > kFewDimensions && kLeastRowsPerComponent * components <= points.rows;
}

// Rounding a query costs as much as estimating a few dozen points, and the trial as much as a few
// dozen queries. An exact distance costs as much as int16 saves on about 32 estimates.
bool should_quantize(MatrixView points, Index queries, Index k,
                     const std::function<double()>& passing_share, const Workers& workers) {
  if (!is_automatic(workers)) return workers.search_method() == SearchMethod::int16;
  if (points.cols < 32 || points.rows < std::max<Index>(128, 2 * k) || queries < 256) return false;
  return passing_share() < static_cast<double>(k) / static_cast<double>(points.rows) + 1.0 / 64;
}

// An index would take three times the points' memory, which a fit should not need for placing the
// few rows that it left out. Below a million cells that does not matter.
bool should_read_in_pieces(Index queries, Index points, Index cols) {
  return queries < kManyQueries && cols > kFewDimensions && points * cols > Index{1} << 20;
}

// With fewer rows the exact search takes a second or so, unless they have over 128 columns. With
// fewer columns it has a tree, and more cannot be rounded.
bool is_large_and_wide(Index rows, Index cols) {
  return cols > 8 && cols <= 4096 && (rows >= 32768 || rows * rows * cols >= Index{1} << 37);
}

}  // namespace uncrease::detail

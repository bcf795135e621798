// The choice among the search methods, with every threshold and its reason.
//
// The exact methods all give the same bits, so choosing among them affects only the speed. Each
// function honours Execution::search_method if that method suits the data.
#pragma once

#include <functional>

#include "spaces/rows.hpp"

namespace uncrease::detail {

/// From this many queries on, a k-d tree that is built and then not used adds under a tenth.
inline constexpr Index kManyQueries = 8000;

/// A search in an index of dense rows. The two trials run only if the choice depends on them.
struct DenseTask {
  MetricTraits traits;
  bool has_missing;  ///< in the points or in the queries
  MatrixView points;
  Index queries;  ///< including those of earlier calls, which share the cost of building a tree
  bool has_tree;
  /// The distances that a k-d tree computes per query, over those that the filter estimates.
  std::function<double()> tree_share;
  /// The share of the points that pass the filter. It may be empty.
  std::function<double()> filter_share;
};

/// Returns brute_force, kd_tree or float32.
SearchMethod choose_for_dense_index(const DenseTask& task, const Workers& workers);

/// Whether brute force should first copy the points into panels, which are faster to compare.
bool should_pack(Index queries);

/// For each row's nearest among a few points, such as prototypes. Returns brute_force or float32.
SearchMethod choose_without_index(const Rows& rows, Index points);

/// Whether brute force for one or two nearest points should put the rows in the SIMD lanes.
bool should_search_by_rows(const Rows& rows);

/// Whether best-matching units should be found through a cache of the rows in 16-bit integers.
bool should_cache_rows(const Rows& rows, Index points, bool many_epochs);

/// Whether the search for bridges should start with BridgeBounds.
bool should_bound_bridges(const MetricTraits& traits, MatrixView points, Index components,
                          const Workers& workers);

/// Whether a filter should estimate in int16, which is twice as fast as float32 but less precise.
/// passing_share() tries it, and gives the share of the points that pass.
bool should_quantize(MatrixView points, Index queries, Index k,
                     const std::function<double()>& passing_share, const Workers& workers);

/// Whether a first search for so many new rows should read float32 points in pieces.
bool should_read_in_pieces(Index queries, Index points, Index cols);

/// Whether neighbors="auto" should search rows of this shape approximately. This changes results,
/// so the reference has the same rule.
bool is_large_and_wide(Index rows, Index cols);

}  // namespace uncrease::detail

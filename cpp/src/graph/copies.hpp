// Rows that repeat another, exactly or but for jitter. Copies would fill each other's lists.
#pragma once

#include <optional>

#include "spaces/search_index.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// For each row, the first that equals it, gaps included.
Indices first_equals(Index rows, Index cols, const std::function<Cells(Index, Vector&)>& cells,
                     Workers& workers);
Indices exact_copies(SampleView X, Workers& workers);

Indices distinct_rows(const Indices& originals);

/// For each row the first of its group, if the rows come in tight groups.
///
/// The groups are the pieces that short edges form, where a longer reach first stops joining them;
/// if that happens at several scales, at the widest. There must be enough to span d axes, and three
/// at least, since a bridge joins two as well as any graph does.
std::optional<Indices> near_copies(const SearchIndex& points, const Graph& graph, Index d,
                                   Workers& workers);

}  // namespace uncrease::detail

// The search that compares each query with every point, and the search for exits that it allows.
#pragma once

#include "numeric/workers.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {

inline constexpr auto any_point = [](Index, Node) { return true; };
inline constexpr auto other_point = [](Index query, Node point) { return query != point; };

/// fill(query, keys, scratch) writes a query's keys to all points, at about `cost` operations each.
/// allows(query, point) tells whether a point may be chosen.
template <class Fill, class Allows>
Neighbors scan(Index queries, Index points, Index k, Index cost, Workers& workers, const Fill& fill,
               const Allows& allows) {
  Neighbors found(queries, k);
  workers.for_ranges(queries, grain_for(points * (cost + 8) / 4),
                     [&](Index first, Index last, Index) {
                       Vector keys(padded(points));
                       Vector scratch;
                       BestK best(k);
                       for (Index q = first; q < last; ++q) {
                         fill(q, keys.data(), scratch);
                         double limit = kFar;
                         for (Node point = 0; point < points; ++point) {
                           if (keys[point] > limit || !allows(q, point)) continue;
                           best.offer({keys[point], point});
                           limit = best.worst().key;
                         }
                         found.take(q, best);
                       }
                     });
  return found;
}

/// Each island's shortest exit, from search(rows, allows): the nearest allowed point of those rows.
template <class Search>
std::vector<Link> exits_by(const Islands& islands, const Search& search) {
  Indices rows;
  for (Index row = 0; row < static_cast<Index>(islands.labels.size()); ++row) {
    if (islands.seeks_exit(row)) rows.push_back(row);
  }
  const Neighbors found =
      search(rows, [&](Index query, Node point) { return islands.apart(rows[query], point); });
  std::vector<Link> exits(islands.count);
  for (Index q = 0; q < found.rows; ++q) {
    exits[islands.labels[rows[q]]].improve(found.keys[q], static_cast<Node>(rows[q]),
                                           found.indices[q]);
  }
  return exits;
}

}  // namespace uncrease::detail

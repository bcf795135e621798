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

/// Each island's shortest exit, round after round. A row's nearest stranger stays so until their
/// islands join, and after that its key bounds the next from below. So few rows search again.
class Exits {
 public:
  /// search(rows, allows) gives the nearest allowed point of those rows.
  template <class Search>
  std::vector<Link> find(const Islands& islands, const Search& search) {
    strangers_.resize(islands.labels.size(), {0, kNoNode});
    std::vector<Link> exits(islands.count);
    const auto offer = [&](Index row) {
      const auto [key, other] = strangers_[row];
      exits[islands.labels[row]].improve(key, static_cast<Node>(row), other);
    };
    Indices rows;
    for (Index row = 0; row < static_cast<Index>(strangers_.size()); ++row) {
      if (!islands.seeks_exit(row)) continue;
      const Node other = strangers_[row].index;
      if (other != kNoNode && islands.apart(row, other)) {
        offer(row);
      } else {
        rows.push_back(row);
      }
    }
    const auto beaten = [&](Index row) {
      return strangers_[row].key > exits[islands.labels[row]].key;
    };
    rows.erase(std::remove_if(rows.begin(), rows.end(), beaten), rows.end());
    const Neighbors found =
        search(rows, [&](Index query, Node point) { return islands.apart(rows[query], point); });
    for (Index q = 0; q < found.rows; ++q) {
      strangers_[rows[q]] = found.at(q, 0);
      offer(rows[q]);
    }
    return exits;
  }

 private:
  std::vector<Neighbor> strangers_;
};

}  // namespace uncrease::detail

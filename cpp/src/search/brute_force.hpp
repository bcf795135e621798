// The search that compares each query with every point, and the search for exits that it allows.
#pragma once

#include "numeric/workers.hpp"
#include "search/neighbors.hpp"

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
                       Vector rdists(padded(points));
                       Vector scratch;
                       BestK best(k);
                       for (Index q = first; q < last; ++q) {
                         fill(q, rdists.data(), scratch);
                         double limit = kInf;
                         for (Node point = 0; point < points; ++point) {
                           if (rdists[point] > limit || !allows(q, point)) continue;
                           best.offer({rdists[point], point});
                           limit = best.worst().rdist;
                         }
                         found.take(q, best);
                       }
                     });
  return found;
}

/// Each island's shortest exit, round after round. A row's nearest stranger stays so until their
/// islands join, and after that its key bounds the next from below. So few rows search again.
class BridgeCandidates {
 public:
  /// search(rows, allows) gives the nearest allowed point of those rows.
  template <class Search>
  std::vector<Link> find(const ComponentLabels& labelled, const Search& search) {
    strangers_.resize(labelled.labels.size(), {0, kNoNode});
    std::vector<Link> shortest(labelled.count);
    const auto offer = [&](Index row) {
      const auto [rdist, other] = strangers_[row];
      shortest[labelled.labels[row]].improve(rdist, static_cast<Node>(row), other);
    };
    Indices rows;
    for (Index row = 0; row < static_cast<Index>(strangers_.size()); ++row) {
      if (!labelled.needs_bridge(row)) continue;
      const Node other = strangers_[row].index;
      if (other != kNoNode && labelled.apart(row, other)) {
        offer(row);
      } else {
        rows.push_back(row);
      }
    }
    const auto beaten = [&](Index row) {
      return strangers_[row].rdist > shortest[labelled.labels[row]].rdist;
    };
    rows.erase(std::remove_if(rows.begin(), rows.end(), beaten), rows.end());
    const Neighbors found =
        search(rows, [&](Index query, Node point) { return labelled.apart(rows[query], point); });
    for (Index q = 0; q < found.rows; ++q) {
      strangers_[rows[q]] = found.at(q, 0);
      offer(rows[q]);
    }
    return shortest;
  }

 private:
  std::vector<Neighbor> strangers_;
};

}  // namespace uncrease::detail

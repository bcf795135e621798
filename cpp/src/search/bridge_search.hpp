// The search for the shortest edge out of each connected component, in Boruvka's rounds.
#pragma once

#include <functional>
#include <tuple>

#include "search/neighbors.hpp"

namespace uncrease::detail {

/// An edge between two rows, ordered by (reduced distance, lower row, higher row).
struct Link {
  double rdist = kInf;
  Node low = kNoNode;
  Node high = kNoNode;

  bool operator<(const Link& other) const {
    return std::tie(rdist, low, high) < std::tie(other.rdist, other.low, other.high);
  }
  void improve(double next_rdist, Node a, Node b) {
    *this = std::min(*this, Link{next_rdist, std::min(a, b), std::max(a, b)});
  }
};

/// The connected component of each row of a graph.
struct ComponentLabels {
  static constexpr Node kIgnored = -1;  ///< the label of a row that repeats an earlier one

  std::vector<Node> labels;
  Index count = 0;
  std::vector<unsigned char> searching;  ///< per row: whether its component's bridge may start here

  [[nodiscard]] bool needs_bridge(Index row) const { return searching[row] != 0; }
  [[nodiscard]] bool apart(Index row, Index other) const {
    return labels[other] != kIgnored && labels[other] != labels[row];
  }
};

/// Returns the shortest edge out of each component but the largest. It is called once per round,
/// and the components of a later round are unions of the earlier ones.
using BridgeSearch = std::function<std::vector<Link>(const ComponentLabels&)>;

/// Remembers each row's nearest point in another component. That stays valid until the two
/// components merge, and its distance is a lower bound afterwards. So few rows search twice.
class BridgeCandidates {
 public:
  /// search(rows, allows) gives the nearest allowed point of each of those rows.
  template <class Search>
  std::vector<Link> find(const ComponentLabels& components, const Search& search) {
    nearest_.resize(components.labels.size(), {0, kNoNode});
    std::vector<Link> shortest(components.count);
    const auto offer = [&](Index row) {
      const auto [rdist, other] = nearest_[row];
      shortest[components.labels[row]].improve(rdist, static_cast<Node>(row), other);
    };
    Indices rows;
    for (Index row = 0; row < size_of(nearest_); ++row) {
      if (!components.needs_bridge(row)) continue;
      const Node other = nearest_[row].index;
      if (other != kNoNode && components.apart(row, other)) {
        offer(row);
      } else {
        rows.push_back(row);
      }
    }
    const auto too_far = [&](Index row) {
      return nearest_[row].rdist > shortest[components.labels[row]].rdist;
    };
    rows.erase(std::remove_if(rows.begin(), rows.end(), too_far), rows.end());
    const Neighbors found =
        search(rows, [&](Index query, Node point) { return components.apart(rows[query], point); });
    for (Index q = 0; q < found.rows; ++q) {
      nearest_[rows[q]] = found.at(q, 0);
      offer(rows[q]);
    }
    return shortest;
  }

 private:
  std::vector<Neighbor> nearest_;
};

}  // namespace uncrease::detail

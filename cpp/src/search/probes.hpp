// Points parted into cells, and the cells that each point searches.
#pragma once

#include "search/neighbors.hpp"

namespace uncrease::detail {

class Probes {
 public:
  /// A point lies in the first of its `nearest` cells. One whose cells hold no k others searches
  /// all.
  Probes(Neighbors nearest, Index k) : nearest_(std::move(nearest)), k_(k) {
    const Node* cells = nearest_.indices.data();
    members.resize(*std::max_element(cells, cells + nearest_.rows * nearest_.k) + 1);
    for (Node row = 0; row < nearest_.rows; ++row) members[cells[row * nearest_.k]].push_back(row);
  }

  [[nodiscard]] Node home_of(Index row) const { return nearest_.indices[row * nearest_.k]; }

  [[nodiscard]] double rdist_to_home(Index row) const { return nearest_.rdists[row * nearest_.k]; }

  template <class Visit>
  void for_cells_of(Index row, const Visit& visit) const {
    const Node* cells = &nearest_.indices[row * nearest_.k];
    std::size_t held = 0;
    for (Index rank = 0; rank < nearest_.k; ++rank) held += members[cells[rank]].size();
    const bool enough = static_cast<Index>(held) > k_;
    const Index count = enough ? nearest_.k : static_cast<Index>(members.size());
    for (Index rank = 0; rank < count; ++rank) visit(enough ? cells[rank] : rank);
  }

  std::vector<std::vector<Node>> members;

 private:
  Neighbors nearest_;
  Index k_;
};

}  // namespace uncrease::detail

// An inverted file: points grouped in lists around centres, and the lists that each point probes.
#pragma once

#include "numeric/workers.hpp"
#include "search/neighbors.hpp"

namespace uncrease::detail {

class InvertedFile {
 public:
  /// Takes each point's nearest centres. The point belongs to the list of the first, and probes
  /// the lists of all of them. If those hold fewer than k other points, it probes every list.
  InvertedFile(Neighbors centres, Index k) : centres_(std::move(centres)), k_(k) {
    const Node* lists = centres_.indices.data();
    members.resize(*std::max_element(lists, lists + centres_.rows * centres_.k) + 1);
    for (Node row = 0; row < centres_.rows; ++row) members[list_of(row)].push_back(row);
  }

  [[nodiscard]] Node list_of(Index row) const { return centres_.at(row, 0).index; }
  [[nodiscard]] double rdist_to_centre(Index row) const { return centres_.at(row, 0).rdist; }

  template <class Visit>
  void for_probes(Index row, const Visit& visit) const {
    const Node* lists = &centres_.indices[row * centres_.k];
    Index held = 0;
    for (Index rank = 0; rank < centres_.k; ++rank) held += size_of(members[lists[rank]]);
    const Index count = held > k_ ? centres_.k : size_of(members);
    for (Index rank = 0; rank < count; ++rank) visit(held > k_ ? lists[rank] : rank);
  }

  /// Each point's k nearest other points in the lists that it probes, by Euclidean distance. A
  /// filter keeps every point that could be among them, so the bits are those of brute force.
  [[nodiscard]] Neighbors search(MatrixView points, Workers& workers) const;

  std::vector<std::vector<Node>> members;

 private:
  Neighbors centres_;
  Index k_;
};

}  // namespace uncrease::detail

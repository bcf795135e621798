// A join compares a group of rounded rows with each other, and offers every pair to both its rows.
#pragma once

#include "search/approximate/inverted_file.hpp"
#include "search/approximate/shortlists.hpp"
#include "search/rounded/rounding.hpp"

namespace uncrease::detail {

/// Borrows the rows and their inverted file.
class Joins {
 public:
  /// The rows of a join. The first `inner` are compared with all; the others not with each other.
  struct Group {
    std::vector<Node> rows;
    Index inner = 0;
    Node origin = 0;  ///< of the inverted file; all are rounded about it
    bool has_inner_pairs = true;
  };

  Joins(const Rows& rows, const InvertedFile& file, Index length);

  /// Runs the joins 0 to count - 1, in any order. fill(join, group) fills an empty group.
  void run(Index count, Index grain, const std::function<void(Index, Group&)>& fill);

  Shortlists lists;

 private:
  struct Scratch;

  const Word* rounded(Node row, Node origin, Word* room, Vector& point) const;
  void join(const Group& group, Scratch& scratch);
  void offer_tile(const Node* rows, Index count, const Node* lanes, Index skipped,
                  Scratch& scratch);

  const Rows& rows_;
  const InvertedFile& file_;
  const ByteKernels& kernels_;
  Index words_;
  Buffer<Word> own_;  // each row, rounded about the origin of its own list
};

}  // namespace uncrease::detail

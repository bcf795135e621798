// Nearest-neighbour descent (Dong, Moses and Li, 2011): two neighbours of a row are likely to be
// neighbours of each other, so each round joins the rows around every row.
#pragma once

#include "search/approximate/joins.hpp"

namespace uncrease::detail {

/// Borrows its arguments.
class Descent {
 public:
  Descent(Joins& joins, const InvertedFile& file, Workers& workers);

  /// A round reads only the lists that the last one left, so it does not depend on the threads.
  void run_round();

 private:
  void choose_circles();

  Joins& joins_;
  const InvertedFile& file_;
  Workers& workers_;
  std::vector<Node> order_;  // the rows list by list, so that a join finds some in the cache
  Index forward_;
  Table<Node> circles_;      // the rows around each, with those that are new to it first
  std::vector<Node> fresh_;  // how many are new
};

}  // namespace uncrease::detail

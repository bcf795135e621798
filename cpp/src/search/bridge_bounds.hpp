// Which rows could be the end of their island's shortest exit.
//
// Along the line between the centres of two parts, D apart, f(x) = |x - a|^2 - |x - b|^2 rises by
// 2 D per unit of length. So |x - y| >= (f(y) - f(x)) / 2D, and between distant clusters only the
// few rows that face each other are left. The parts are the islands of the first round, which stay
// compact while later islands are unions of them.
#pragma once

#include "numeric/workers.hpp"
#include "search/neighbors.hpp"

namespace uncrease::detail {

class BridgeBounds {
 public:
  /// The table has an entry for each pair of parts, and each row meets every centre.
  static bool pays(Index parts, Index rows) { return parts <= 2048 && 8 * parts <= rows; }

  BridgeBounds(MatrixView points, const ComponentLabels& parts, Workers& workers);

  /// Ends the search of the rows that are too far from every other island.
  void narrow(ComponentLabels& labelled) const;

 private:
  // The row of one part that reaches farthest towards another, and an upper bound on its f.
  struct Reach {
    double value = -kInf;
    Node row = 0;
  };

  [[nodiscard]] double rise(double to_own, double to_other) const;
  /// A lower bound on the key from a row of part a whose f is at most `value` to any row of b.
  [[nodiscard]] double least_rdist(Index a, Index b, double value) const;

  MatrixView points_;
  Workers& workers_;
  double error_;  // relative, of any key
  std::vector<std::vector<Node>> members_;
  Matrix centres_;
  Matrix spans_;  // 2D, rounded up
  std::vector<std::vector<Reach>> reaches_;
};

}  // namespace uncrease::detail

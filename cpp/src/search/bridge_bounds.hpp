// Rules out the rows that cannot be the end of their component's shortest bridge. The bounds allow
// for rounding, so the bridges keep their bits.
//
// Let a and b be the centres of two groups of rows, D apart. The position f(x) = |x - a|^2 -
// |x - b|^2 rises by 2 D per unit of length from a towards b, so |x - y| >= (f(y) - f(x)) / 2D.
// Between distant clusters, that leaves only the few rows that face each other. The groups, called
// parts, are the components of the first round, which stay compact while later ones are unions.
#pragma once

#include "numeric/workers.hpp"
#include "search/bridge_search.hpp"

namespace uncrease::detail {

class BridgeBounds {
 public:
  BridgeBounds(MatrixView points, const ComponentLabels& parts, Workers& workers);

  /// Stops the search from those rows that are too far from every other component.
  void narrow(ComponentLabels& components) const;

 private:
  // The row of one part that reaches farthest towards another, and an upper bound on its f.
  struct Extreme {
    double value = -kInf;
    Node row = 0;
  };

  [[nodiscard]] double position(double to_own, double to_other) const;
  /// A lower bound on the squared distance from a row of part a, with f <= value, to part b.
  [[nodiscard]] double least_rdist(Index a, Index b, double value) const;

  MatrixView points_;
  Workers& workers_;
  double error_;  // the relative error of any squared distance
  std::vector<std::vector<Node>> members_;
  Matrix centres_;
  Matrix spans_;  // 2D, rounded up
  std::vector<std::vector<Extreme>> extremes_;
};

}  // namespace uncrease::detail

// Gaussian REML evidence that X is a smooth function of a chart's coordinates, per value of X.
//
// With basis Z, penalty S of rank r and null dimension m, p columns and the penalised residual sum
// of squares D, it is -1/2 [(n-m) p log(D / ((n-m) p)) + p (log|Z'Z + l S| - r log l)] / (n p), at
// the best l of a fixed grid. It is 0 where X has no variance, or at most m rows.
#pragma once

#include "embedding/decoder.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

class Evidence {
 public:
  Evidence(MatrixView X, const Chart& chart, Index first_knots, Workers& workers);

  [[nodiscard]] double of(MatrixView coordinates) const;

 private:
  Decoder decoder_;
  Workers& workers_;
  double scale_;
  Matrix values_;  // X, scaled and centred
  double total_;   // their sum of squares
};

}  // namespace uncrease::detail

// Squared distances estimated as |q|^2 + |p|^2 - 2 q.p in float32, with a proven error bound.
//
// After centring, the roundings of the inputs, the norms and the product add up to at most
// c (|q|^2 + |p|^2), with c = (3 dims + 16) 2^-24. As |p|^2 <= 2 |q|^2 + 2 d^2, an estimate of the
// key d^2 is off by at most c (3 |q|^2 + 2 d^2): a far outlier harms no query but itself. The same
// holds when a point's non-negative offset is counted in both its key and its norm.
//
// A query's missing cell is set to the centre, and the points' squares in that column are taken off
// again. Those squares add their own share of c to the query's margin.
//
// Coarse estimates round each vector to 16-bit integers of its own unit, in which it is 32,000
// long. That moves it by e = sqrt(dims) / 64,000 of its length, adds 2e to c, and halves the work.
#pragma once

#include <vector>

#include "numeric/buffer.hpp"
#include "numeric/workers.hpp"
#include "search/filters/estimate_kernels.hpp"
#include "search/neighbors.hpp"

namespace uncrease::detail {

class Estimates {
 public:
  /// Rows ready to be queries, padded to whole tiles.
  struct Queries {
    std::vector<float> values;
    std::vector<float> norms;
    std::vector<float> units;    ///< for coarse estimates
    std::vector<float> margins;  ///< the part of the error bound that does not grow with the key
    std::vector<Node> missing;   ///< the missing columns of each query in turn
    Indices missing_starts;      ///< empty if the estimates take no gaps

    /// The columns over the observed ones, by which a query's keys grow.
    [[nodiscard]] double stretch(Index query, Index dims) const {
      if (missing_starts.empty()) return 1;
      const Index observed = dims - (missing_starts[query + 1] - missing_starts[query]);
      return static_cast<double>(dims) / static_cast<double>(observed);
    }
  };

  /// `offsets` is empty, or holds one value per point that is added to its keys. With `gaps`,
  /// queries may hold NaN, and their estimates are sums over the other cells.
  /// `slots`, if there are any, list the points in the order of the tiles, with kNoNode to pad.
  /// `coarse` estimates take neither offsets nor gaps, and fill() takes their queries from
  /// gather().
  Estimates(MatrixView points, const Vector& offsets, bool missing, Workers& workers,
            const std::vector<Node>& slots = {}, bool coarse = false);

  /// The c of the error bound, without gaps.
  static float error_of(Index dims, bool coarse);

  void prepare(MatrixView rows, Queries& queries) const;

  /// Copies some queries without gaps, as far as fill needs them.
  void gather(const Queries& queries, const Node* listed, Index count, Queries& part) const;

  /// Estimates from `rows` queries to `cols` points, with padded(cols) values per row. The first
  /// query is a multiple of ShortlistKernels::kRows, and the first point one of kPanel. Padding
  /// columns hold infinity.
  void fill(const Queries& queries, Index first_query, Index rows, Index first_point, Index cols,
            std::vector<float>& tile) const;

  /// If k points have estimates up to `estimate`, the k nearest all have estimates below this.
  [[nodiscard]] float limit(float estimate, float margin) const {
    return (estimate + margin) * growth_ + margin;
  }

  const EstimateKernels& kernels;

 private:
  // Lists a row's gaps, and returns the sum of their largest squares.
  float fill_missing(const double* row, Vector& closed, Queries& queries) const;

  // Rounds a narrowed row in place, and returns its unit.
  float coarsen(float* row, float norm) const;

  Index dims_;
  bool coarse_;
  Index words_;  // of a row: its floats, or its pairs of integers
  Vector centre_;
  double scale_ = 1;
  float error_;
  float growth_;
  Buffer<float> packed_;  // -2 p
  std::vector<float> norms_;
  std::vector<float> units_;
  Table<float> squares_;  // by column and point, for gaps
  std::vector<float> largest_squares_;
};

}  // namespace uncrease::detail

#include "shape/coordinates.hpp"

#include "embedding/mds.hpp"
#include "graph/edges.hpp"
#include "graph/paths/geodesics.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail::shape {
namespace {

// Twice as many as a spectrum shows, since the data may bend through the others.
constexpr Index kAxes = 24;
constexpr Index kPivots = 96;  // so many rarely miss one of a dozen clusters
constexpr Index kBlock = 128;  // nodes that stay in the cache while each pivot measures them

// Measures from the pivots, between the points if there are any and else along the graph.
class PivotLengths {
 public:
  PivotLengths(const Nodes& nodes, const Indices& pivots, Workers& workers)
      : points_(nodes.points.get()), pivots_(pivots) {
    if (points_ != nullptr) {
      rdists_ = points_->rdists(workers);
    } else {
      geodesics_ = all_geodesics(nodes.compact, pivots, workers);
    }
  }

  // A row for each pivot. Two rows that share no observed column get -1.
  [[nodiscard]] Matrix to(const std::vector<Node>& listed) const {
    Matrix lengths(size_of(pivots_), size_of(listed));
    for (Index p = 0; p < lengths.rows; ++p) {
      double* own = lengths.row(p);
      if (points_ != nullptr) rdists_(pivots_[p], listed.data(), lengths.cols, own);
      for (Index i = 0; i < lengths.cols; ++i) {
        if (points_ == nullptr) {
          own[i] = MatrixView(geodesics_)(listed[i], p);
        } else {
          own[i] = own[i] < kNoSharedColumns ? points_->length(own[i]) : -1;
        }
      }
    }
    return lengths;
  }

 private:
  const SearchIndex* points_;
  const Indices& pivots_;
  SearchIndex::Rdists rdists_;
  SharedMatrix geodesics_;
};

}  // namespace

Matrix flat_coordinates(const Nodes& nodes, const Surroundings& around, Workers& workers) {
  workers.report("axes", 0);
  const Index n = rows_of(nodes.graph);
  // The sparsest tenth may be outliers, each of which would take an axis.
  const Indices pivots = take(around.densest_first, spread(n - n / 10, kPivots));
  const PivotLengths measure(nodes, pivots, workers);
  Matrix among = measure.to({pivots.begin(), pivots.end()});
  // Two rows that share no observed column count as far apart as any two pivots.
  const double widest = *std::max_element(among.values.begin(), among.values.end());
  const double scale = unit_scale(widest);
  const auto scaled = [&](double length) {
    return std::min(length < 0 ? widest : length, widest * 0x1p40) * scale;
  };
  for (double& length : among.values) length = scaled(length);

  const Axes axes = principal_axes(among, kAxes, workers);
  Matrix coordinates(n, std::max<Index>(axes.vectors.rows, 2));
  if (axes.vectors.rows == 0) return coordinates;
  workers.stage("axes");
  workers.for_ranges(n, kBlock, [&](Index first, Index last, Index) {
    std::vector<Node> listed(last - first);
    std::iota(listed.begin(), listed.end(), static_cast<Node>(first));
    Matrix centred = measure.to(listed);
    for (Index p = 0; p < centred.rows; ++p) {
      for (double* cell = centred.row(p); cell != centred.row(p + 1); ++cell)
        *cell = scaled(*cell) * scaled(*cell) - axes.row_means[p];
    }
    const Matrix sums = product(axes.vectors, centred, workers);
    for (Index axis = 0; axis < sums.rows; ++axis) {
      for (Index i = 0; i < sums.cols; ++i)
        coordinates(first + i, axis) = sums(axis, i) / (axes.spreads[axis] * -2);
    }
  });
  return coordinates;
}

}  // namespace uncrease::detail::shape

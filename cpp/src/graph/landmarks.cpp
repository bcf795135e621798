#include "graph/landmarks.hpp"

#include "graph/coverage.hpp"
#include "numeric/checks.hpp"
#include "uncrease/graph.hpp"

namespace uncrease {

Indices detail::choose_landmarks(const PointSet& points, Index count, Workers& workers) {
  Coverage coverage(points, workers);
  Indices landmarks{0};
  while (size_of(landmarks) < count) {
    workers.report("landmarks", static_cast<double>(landmarks.size()) / static_cast<double>(count));
    coverage.add(static_cast<Node>(landmarks.back()));
    const Neighbor farthest = coverage.farthest();
    if (farthest.key == 0) break;
    landmarks.push_back(farthest.index);
  }
  return landmarks;
}

Indices farthest_point_landmarks(MatrixView X, Index count, const Space& space,
                                 const Execution& execution) {
  detail::Workers workers(execution);
  const auto points = detail::make_point_set("X", X, space, workers);
  detail::check_range("count", count, 1, X.rows);
  return detail::choose_landmarks(*points, count, workers);
}

}  // namespace uncrease

#include "graph/landmarks.hpp"

#include "graph/paths/dijkstra.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "search/farthest_points.hpp"
#include "uncrease/graph.hpp"

namespace uncrease {
namespace detail {
namespace {

// Keeps each node's geodesic distance to its nearest landmark. The search from a new landmark stops
// wherever it shortens nothing.
class FarthestNodes {
 public:
  FarthestNodes(const CompactGraph& graph, const Indices& candidates, Workers& workers)
      : graph_(graph), candidates_(candidates), workers_(workers), distances_(graph.size, kInf) {}

  void add(Node landmark) {
    shorten_paths(graph_, {{0, graph_.node_of_row[landmark]}}, distances_.data(), workers_);
  }

  [[nodiscard]] Neighbor farthest() const {
    Neighbor best{0, 0};
    for (const Index row : candidates_) {
      const double distance = distances_[graph_.node_of_row[row]];
      if (distance > best.rdist) best = {distance, static_cast<Node>(row)};
    }
    return best;
  }

 private:
  const CompactGraph& graph_;
  const Indices& candidates_;
  Workers& workers_;
  Vector distances_;
};

}  // namespace

Indices choose_landmarks(const SearchIndex& points, const Indices& candidates, Index count,
                         const char* stage, Workers& workers) {
  return sample_farthest(FarthestPoints(points, candidates, workers), candidates[0], count, stage,
                         workers);
}

Indices choose_landmarks(const SearchIndex* points, const CompactGraph& graph,
                         const Indices& candidates, Index count, const char* stage,
                         Workers& workers) {
  if (points != nullptr) return choose_landmarks(*points, candidates, count, stage, workers);
  return sample_farthest(FarthestNodes(graph, candidates, workers), candidates[0], count, stage,
                         workers);
}

}  // namespace detail

Indices farthest_point_landmarks(SampleView X, Index count, const Space& space,
                                 const Execution& execution) {
  detail::Workers workers(execution);
  const auto points = detail::make_index("X", X, space, workers);
  detail::check_range("count", count, 1, X.rows);
  return detail::choose_landmarks(*points, detail::first_indices(X.rows), count, "landmarks",
                                  workers);
}

}  // namespace uncrease

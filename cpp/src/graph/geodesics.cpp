#include "graph/geodesics.hpp"

#include "graph/edges.hpp"
#include "graph/wavefront.hpp"
#include "numeric/checks.hpp"
#include "numeric/sums.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kRun = 32;  // part of the order of the sums, and so of the results
constexpr Index kPivots = 4;
// Landmarks that are solved at once, at most kPanel. No result depends on it: groups are consumed
// one landmark after another, in the order of the sums.
constexpr Index kLanes = kPanel;
constexpr Index kScratchBudget = Index{3} << 28;  // bytes for the groups in flight

// NOLINTNEXTLINE(misc-no-recursion)
void bisect(const Matrix& places, Index* members, Index count) {
  Vector low(kPivots, kFar);
  Vector high(kPivots, -kFar);
  for (Index i = 0; i < count; ++i) {
    for (Index p = 0; p < kPivots; ++p) {
      low[p] = std::min(low[p], places(p, members[i]));
      high[p] = std::max(high[p], places(p, members[i]));
    }
  }
  const auto sort_by = [&](const auto& key) {
    std::sort(members, members + count,
              [&](Index a, Index b) { return std::pair(key(a), a) < std::pair(key(b), b); });
  };
  if (count <= kRun) {
    sort_by([&](Index member) {
      double off_centre = 0;
      for (Index p = 0; p < kPivots; ++p) {
        off_centre = std::max(off_centre, std::abs(places(p, member) - (low[p] + high[p]) / 2));
      }
      return off_centre;
    });
    return;
  }
  Index widest = 0;
  for (Index p = 1; p < kPivots; ++p) {
    if (high[p] - low[p] > high[widest] - low[widest]) widest = p;
  }
  sort_by([&](Index member) { return places(widest, member); });
  const Index cut = (count + kRun - 1) / kRun / 2 * kRun;
  bisect(places, members, cut);
  bisect(places, members + cut, count - cut);
}

}  // namespace

Indices group_landmarks(const CompactGraph& graph, const Indices& landmarks, Workers& workers) {
  const Index count = size_of(landmarks);
  Indices order = first_indices(count);
  if (count <= kRun) return order;
  Matrix places(kPivots, count);
  workers.for_each(kPivots, [&](Index p, Index) {
    const Vector distances = distances_from(graph, graph.node_of_row[landmarks[p]], workers);
    for (Index a = 0; a < count; ++a) {
      const double distance = distances[graph.node_of_row[landmarks[a]]];
      places(p, a) = distance == kFar ? -1 : distance;
    }
  });
  bisect(places, order.data(), count);
  return order;
}

void for_each_group(const CompactGraph& graph, const Indices& sources, const char* stage,
                    Workers& workers, const GroupConsumer& consume) {
  const Index total = size_of(sources);
  const Index groups = (total + kLanes - 1) / kLanes;
  const Index affordable =
      std::max<Index>(2, kScratchBudget / (LanePaths::kBytesPerNode * graph.size));
  const Index width = std::min({workers.count(), groups, affordable});
  std::vector<LanePaths> solvers;
  solvers.reserve(width);
  for (Index i = 0; i < width; ++i) solvers.emplace_back(graph);

  for (Index wave = 0; wave < groups; wave += width) {
    workers.report(stage, static_cast<double>(wave) / static_cast<double>(groups));
    const Index count = std::min(width, groups - wave);
    const auto first_of = [&](Index i) { return std::min(total, (wave + i) * kLanes); };
    workers.for_each(count, [&](Index i, Index) {
      std::vector<Node> nodes;
      for (Index a = first_of(i); a < first_of(i + 1); ++a) {
        nodes.push_back(graph.node_of_row[sources[a]]);
      }
      solvers[i].solve(nodes, workers);
    });
    for (Index i = 0; i < count; ++i)
      consume(first_of(i), first_of(i + 1) - first_of(i), solvers[i]);
  }
}

}  // namespace detail

Matrix landmark_geodesics(const Graph& graph, const Indices& landmarks,
                          const Execution& execution) {
  using detail::size_of;
  detail::check_graph(graph);
  const Index n = detail::rows_of(graph);
  detail::check_indices("landmarks", landmarks, n);
  detail::Workers workers(execution);
  Matrix geodesics(size_of(landmarks), n);
  const detail::CompactGraph compact(graph, workers);
  const Indices order = detail::group_landmarks(compact, landmarks, workers);
  const auto store = [&](Index first, Index count, const detail::LanePaths& paths) {
    workers.for_ranges(n, 2048, [&](Index from, Index to, Index) {
      for (Index row = from; row < to; ++row) {
        const double* lanes = paths.to_row(row);
        for (Index a = 0; a < count; ++a) geodesics(order[first + a], row) = lanes[a];
      }
    });
  };
  detail::for_each_group(compact, detail::take(landmarks, order), "geodesics", workers, store);
  return geodesics;
}

}  // namespace uncrease

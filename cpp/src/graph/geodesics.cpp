#include "graph/geodesics.hpp"

#include "graph/edges.hpp"
#include "graph/wavefront.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kRun = 32;  // part of the order of the sums, and so of the results
constexpr Index kPivots = 4;
// Landmarks that are solved at once, at most kPanel. No result depends on it: groups are consumed
// one landmark after another, in the order of the sums.
constexpr Index kLanes = kPanel;
constexpr Index kScratchBudget = Index{3} << 28;  // bytes for the groups in flight
// With more nodes than this to a landmark, a group's paths cross so often that the lanes' sweeps
// cost more than a search from each landmark. On a roll they break even near 1,600 to 6,000.
constexpr Index kScattered = 4096;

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

void report(Workers& workers, const char* stage, Index done, Index total) {
  workers.report(stage, static_cast<double>(done) / static_cast<double>(total));
}

void solve_in_lanes(const CompactGraph& graph, const std::vector<Node>& sources, bool in_order,
                    const char* stage, Workers& workers, const GroupConsumer& consume) {
  const Index total = size_of(sources);
  const Index groups = (total + kLanes - 1) / kLanes;
  const Index affordable =
      std::max<Index>(2, kScratchBudget / (LanePaths::kBytesPerNode * graph.size));
  const Index width = std::min({workers.count(), groups, affordable});
  std::vector<LanePaths> solvers;
  solvers.reserve(width);
  for (Index i = 0; i < width; ++i) solvers.emplace_back(graph);
  const auto size = [&](Index group) { return std::min(kLanes, total - group * kLanes); };
  const auto solve = [&](Index group, Index solver) {
    const Node* first = &sources[group * kLanes];
    return solvers[solver].solve({first, first + size(group)}, workers);
  };

  if (!in_order && width == workers.count()) {  // no thread then waits for a slower group
    workers.stage(stage);
    workers.for_each(groups, [&](Index group, Index worker) {
      consume(group * kLanes, size(group), solve(group, worker));
    });
    return;
  }
  for (Index wave = 0; wave < groups; wave += width) {
    report(workers, stage, wave, groups);
    std::vector<GroupPaths> paths(std::min(width, groups - wave));
    workers.for_each(size_of(paths), [&](Index i, Index) { paths[i] = solve(wave + i, i); });
    for (Index i = 0; i < size_of(paths); ++i)
      consume((wave + i) * kLanes, size(wave + i), paths[i]);
  }
}

void solve_singly(const CompactGraph& graph, const std::vector<Node>& sources, const char* stage,
                  Workers& workers, const GroupConsumer& consume) {
  // Eight distances fill a cache line.
  const Index width = std::min(size_of(sources), std::min(padded(workers.count(), 8), kPanel));
  Matrix solved = large_matrix(width, graph.size);
  const Buffer<double> by_node(graph.size * width);
  for (Index first = 0; first < size_of(sources); first += width) {
    report(workers, stage, first, size_of(sources));
    const Index count = std::min(width, size_of(sources) - first);
    workers.for_each(count, [&](Index i, Index) {
      std::fill_n(solved.row(i), graph.size, kFar);
      shorten_paths(graph, {{0, sources[first + i]}}, solved.row(i), workers);
    });
    workers.for_ranges(graph.size, 8192, [&](Index from, Index to, Index) {
      for (Index node = from; node < to; ++node) {
        for (Index i = 0; i < count; ++i) by_node[node * width + i] = solved(i, node);
      }
    });
    consume(first, count, {by_node.data(), width, graph.node_of_row.data(), nullptr});
  }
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

void for_each_group(const CompactGraph& graph, const Indices& sources, bool in_order,
                    const char* stage, Workers& workers, const GroupConsumer& consume) {
  std::vector<Node> nodes;
  for (const Index row : sources) nodes.push_back(graph.node_of_row[row]);
  if (graph.size > kScattered * size_of(sources)) {
    solve_singly(graph, nodes, stage, workers, consume);
  } else {
    solve_in_lanes(graph, nodes, in_order, stage, workers, consume);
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
  const auto store = [&](Index first, Index count, const detail::GroupPaths& paths) {
    workers.for_ranges(n, 2048, [&](Index from, Index to, Index) {
      for (Index row = from; row < to; ++row) {
        const double* lanes = paths.to_row(row);
        for (Index a = 0; a < count; ++a) geodesics(order[first + a], row) = lanes[a];
      }
    });
  };
  detail::for_each_group(compact, detail::take(landmarks, order), false, "geodesics", workers,
                         store);
  return geodesics;
}

}  // namespace uncrease

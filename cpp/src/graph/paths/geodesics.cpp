#include "graph/paths/geodesics.hpp"

#include "graph/edges.hpp"
#include "graph/paths/dijkstra.hpp"
#include "graph/paths/source_groups.hpp"
#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"
#include "numeric/checks.hpp"
#include "numeric/permute.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kRun = 32;  // part of the order of the sums, and so of the results
static_assert(kRun == kPanel, "a run of landmarks is solved as one panel");
constexpr Index kPivots =
    4;  // enough coordinates to tell apart the landmarks of a sheet or a solid
// Past this many nodes a group's distances (32 MiB) have left the cache, so memory of their own for
// each thread saves no time.
constexpr Index kInPlace = Index{1} << 17;

// NOLINTNEXTLINE(misc-no-recursion)
void bisect(const Matrix& places, Index* members, Index count) {
  Vector low(kPivots, kInf);
  Vector high(kPivots, -kInf);
  for (Index i = 0; i < count; ++i) {
    for (Index p = 0; p < kPivots; ++p) {
      low[p] = std::min(low[p], places(p, members[i]));
      high[p] = std::max(high[p], places(p, members[i]));
    }
  }
  const auto sort_by = [&](const auto& rdist) {
    std::sort(members, members + count,
              [&](Index a, Index b) { return std::pair(rdist(a), a) < std::pair(rdist(b), b); });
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

// Solves full groups one after another in the result's own memory, and then interleaves them.
void solve_in_place(const SourceGroups& groups, Index n, double* result, Workers& workers) {
  const Index count = groups.count();
  std::vector<std::vector<Node>> places(count);
  workers.stage("geodesics");
  workers.for_each(count, [&](Index group, Index) {
    places[group] = groups.solve(group, result + group * n * kPanel);
  });
  workers.report("geodesics", 1);
  const auto origin = [&](Index cell) {
    return cell % count * n + places[cell % count][cell / count];
  };
  permute_items<kPanel>(result, count * n, origin, workers);
}

void solve_in_turn(const SourceGroups& groups, Index n, bool in_order, const char* stage,
                   Workers& workers, const GroupConsumer& consume) {
  const Index width = std::min(groups.concurrent(), groups.count());
  const Index block = n * groups.stride();
  const Buffer<double> distances(width * block);
  std::vector<std::vector<Node>> places(width);
  const auto solve = [&](Index group, Index slot) {
    places[slot] = groups.solve(group, &distances[slot * block]);
  };
  const auto pass_on = [&](Index group, Index slot) {
    consume(group * groups.stride(), groups.size(group),
            {&distances[slot * block], groups.stride(), places[slot].data()});
  };
  if (!in_order && width == workers.count()) {  // no thread then waits for a slower group
    workers.stage(stage);
    workers.for_each(groups.count(), [&](Index group, Index worker) {
      solve(group, worker);
      pass_on(group, worker);
    });
    return;
  }
  for (Index wave = 0; wave < groups.count(); wave += width) {
    workers.report(stage, static_cast<double>(wave) / static_cast<double>(groups.count()));
    const Index count = std::min(width, groups.count() - wave);
    workers.for_each(count, [&](Index slot, Index) { solve(wave + slot, slot); });
    for (Index slot = 0; slot < count; ++slot) pass_on(wave + slot, slot);
  }
}

}  // namespace

Indices group_landmarks(const CompactGraph& graph, const Indices& landmarks, Workers& workers) {
  const Index count = size_of(landmarks);
  Indices order = first_indices(count);
  if (count <= kRun) return order;
  Matrix places(kPivots, count);
  workers.for_each(kPivots, [&](Index p, Index) {
    const Vector distances = dijkstra(graph, graph.node_of_row[landmarks[p]], workers);
    for (Index a = 0; a < count; ++a) {
      const double distance = distances[graph.node_of_row[landmarks[a]]];
      places(p, a) = distance == kInf ? -1 : distance;
    }
  });
  bisect(places, order.data(), count);
  return order;
}

void for_each_group(const CompactGraph& graph, const Indices& sources, bool in_order,
                    const char* stage, Workers& workers, const GroupConsumer& consume) {
  workers.report(stage, 0);
  solve_in_turn({graph, sources, false, workers}, graph.size, in_order, stage, workers, consume);
}

SharedMatrix all_geodesics(const CompactGraph& graph, const Indices& sources, Workers& workers) {
  const Index n = graph.size;
  const Index total = size_of(sources);
  const Buffer<double> result(n * total);
  const bool in_place =
      (n > kInPlace || workers.path_method() == PathMethod::sweeps) && total % kPanel == 0;
  const SourceGroups groups(graph, sources, in_place, workers);
  if (in_place && groups.uses_sweeps()) {
    solve_in_place(groups, n, result.data(), workers);
    return {result.share(), n, total};
  }
  const auto store = [&](Index first, Index count, const GroupPaths& paths) {
    workers.for_ranges(n, 1024, [&](Index from, Index to, Index) {
      for (Index row = from; row < to; ++row) {
        if (row + 8 < to) prefetch_doubles(paths.to_row(row + 8), count);
        std::copy_n(paths.to_row(row), count, &result[row * total + first]);
      }
    });
  };
  solve_in_turn(groups, n, false, "geodesics", workers, store);
  return {result.share(), n, total};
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

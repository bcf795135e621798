#include "graph/geodesics.hpp"

#include "graph/edges.hpp"
#include "graph/lane_paths.hpp"
#include "graph/wavefront.hpp"
#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"
#include "numeric/checks.hpp"
#include "numeric/permute.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kRun = 32;  // part of the order of the sums, and so of the results
constexpr Index kPivots = 4;
constexpr Index kScratchBudget = Index{3} << 28;  // bytes for the groups in flight
// With the group's own, these give four orders to sweep in. More save no visits on sheets or cubes.
constexpr Index kSweepPivots = 3;
// With fewer nodes than this to a source, a group's paths are mended in less time than those orders
// take to make.
constexpr Index kScattered = 256;
// Past this many nodes a group's distances (32 MiB) have left the cache, so memory of their own for
// each thread saves no time.
constexpr Index kInPlace = Index{1} << 17;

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

// Solves the sources kPanel at a time. No result depends on that number: groups are consumed one
// source after another, in the order of the sums.
class Groups {
 public:
  Groups(const CompactGraph& graph, const Indices& sources, Workers& workers)
      : graph_(graph), workers_(workers) {
    for (const Index row : sources) sources_.push_back(graph.node_of_row[row]);
    if (count() > 1 && graph.size > kScattered * size_of(sources)) orders_.resize(kSweepPivots);
    workers.for_each(size_of(orders_), [&](Index p, Index) {
      orders_[p] =
          sweep_order(graph, sources_[(p + 1) * size_of(sources) / kSweepPivots - 1], workers);
    });
  }

  [[nodiscard]] Index count() const { return (size_of(sources_) + kPanel - 1) / kPanel; }
  [[nodiscard]] Index size(Index group) const {
    return std::min(kPanel, size_of(sources_) - group * kPanel);
  }
  // How far apart the distances of two successive nodes lie.
  [[nodiscard]] Index stride() const { return count() > 1 ? kPanel : size_of(sources_); }

  // Returns the place of each row's distances among those written.
  std::vector<Node> solve(Index group, double* distances) const {
    const Node* first = &sources_[group * kPanel];
    std::vector<Node> places(graph_.node_of_row.data(), graph_.node_of_row.data() + graph_.size);
    // A lone group is scattered over the whole graph. Its lanes would cost as much as a search from
    // each source, and keep only one thread busy.
    if (count() > 1) {
      const std::vector<Node> ranks =
          solve_in_lanes(graph_, {first, first + size(group)}, orders_, distances, workers_);
      if (!ranks.empty()) {
        for (Node& place : places) place = ranks[place];
        return places;
      }
    }
    workers_.for_each(size(group), [&, step = stride()](Index lane, Index) {
      const Vector found = distances_from(graph_, first[lane], workers_);
      for (Index node = 0; node < graph_.size; ++node) distances[node * step + lane] = found[node];
    });
    return places;
  }

 private:
  const CompactGraph& graph_;
  Workers& workers_;
  std::vector<Node> sources_;
  std::vector<SweepOrder> orders_;
};

// Solves full groups one after another in the result's own memory, and then interleaves them.
void solve_in_place(const CompactGraph& graph, const Indices& sources, double* result,
                    Workers& workers) {
  const Groups groups(graph, sources, workers);
  const Index n = graph.size;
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
  permute_cells<kPanel>(result, count * n, origin, workers);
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
  workers.report(stage, 0);
  const Groups groups(graph, sources, workers);
  const Index affordable = kScratchBudget / ((8 * kPanel + kScratchPerNode) * graph.size);
  const Index width = std::min({workers.count(), groups.count(), std::max<Index>(2, affordable)});
  const Index block = graph.size * groups.stride();
  const Buffer<double> distances(width * block);
  std::vector<std::vector<Node>> places(width);
  const auto solve = [&](Index group, Index slot) {
    places[slot] = groups.solve(group, &distances[slot * block]);
  };
  const auto pass_on = [&](Index group, Index slot) {
    consume(group * kPanel, groups.size(group),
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

SharedMatrix all_geodesics(const CompactGraph& graph, const Indices& sources, Workers& workers) {
  const Index n = graph.size;
  const Index total = size_of(sources);
  const Buffer<double> result(n * total);
  if (n > kInPlace && total % kPanel == 0) {
    solve_in_place(graph, sources, result.data(), workers);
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
  for_each_group(graph, sources, false, "geodesics", workers, store);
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

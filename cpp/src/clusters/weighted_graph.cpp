#include "clusters/weighted_graph.hpp"

#include "graph/bridges.hpp"
#include "numeric/elementary.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "spaces/outliers.hpp"

namespace uncrease::detail {
namespace {

// An edge weighs this much for each end's choice of the other, and this much more for what both
// choose. That is 70% of a mutual edge, so noise, which no row chooses back, connects little.
constexpr double kOneSided = 48;
constexpr double kMutual = 224;
// The list of a row in a small, distant group ends where it leaves the group. There an edge is this
// many times as long as the one at half its rank, which is more than in any even spread over a
// plane, and twice as long as any that its other end has.
constexpr double kJump = 1.5;
constexpr Index kGrain = 512;

// Sums k, k - 1 and so on, over so many places of a list.
double rank_weights(double places, Index k) {
  const double reached = std::min(places, static_cast<double>(k));
  return reached * (static_cast<double>(k) + 0.5 - reached / 2);
}

// The nodes' lists in the members' numbers, and what follows from each list alone.
struct Choices {
  Choices(const ClusterNodes& nodes, Workers& workers);

  Indices order;  // the node that each member is
  Vector masses;
  Neighbors lists;
  Matrix chosen;  // how strongly a member chooses each in its list
  Indices loops;  // the weight of the edges among its duplicates
  Vector edge_lengths;
  Indices sparsities;
  double dimension = 1;
};

Choices::Choices(const ClusterNodes& nodes, Workers& workers)
    : lists(nodes.nearest.rows, nodes.nearest.k),
      chosen(lists.rows, lists.k),
      loops(lists.rows),
      edge_lengths(lists.rows),
      sparsities(lists.rows) {
  const Index n = lists.rows;
  const Index width = lists.k;
  const Neighbors& given = nodes.nearest;
  const double scale = unit_scale(largest_magnitude(given.rdists.data(), n * width));
  Vector totals(n);
  Vector lasts(n);
  for (Index node = 0; node < n; ++node) {
    for (Index rank = 0; rank < width; ++rank) totals[node] += given.at(node, rank).rdist * scale;
    lasts[node] = given.at(node, width - 1).rdist * scale;
  }
  order = order_of(totals);
  masses = take(nodes.masses, order);
  std::vector<Node> members(n);
  for (Node member = 0; member < n; ++member) members[order[member]] = member;

  // The floor keeps rows that nearly coincide from having an infinite density.
  const double floor = std::max(typical_distance(lasts) * 0x1p-20, 0x1p-600);
  const Index half = std::max<Index>(width / 2, 1);
  Vector growths(n);
  Vector log_radii(n);
  Vector log_masses(n);
  workers.for_ranges(n, kGrain, [&](Index first, Index last, Index) {
    for (Index member = first; member < last; ++member) {
      // A list has k places, which its nodes share by their masses. A node that is heavier than its
      // neighbours takes the first places itself.
      double around = 0;
      for (Index rank = 0; rank < width; ++rank)
        around += nodes.masses[given.at(order[member], rank).index];
      const double place = around / static_cast<double>(nodes.k);
      double passed = std::max(masses[member] / place - 1, 0.0);
      const double among_copies = masses[member] * rank_weights(passed, nodes.k);
      loops[member] = static_cast<Index>((2 * kOneSided + kMutual) * among_copies);
      double radius = 0;
      double radii = 0;
      bool is_cut = false;
      for (Index rank = 0; rank < width; ++rank) {
        const Node other = members[given.at(order[member], rank).index];
        const double length = given.at(order[member], rank).rdist * scale;
        lists.set(member, rank, {length, other});
        is_cut = is_cut || (rank >= nodes.smallest - 1 &&
                            length > kJump * std::max(lists.at(member, rank / 2).rdist, floor) &&
                            length > 2 * lasts[order[other]]);
        if (!is_cut) radius = std::max(length, floor);
        if (rank == half - 1) edge_lengths[member] = radius;
        radii += radius;
        const double before = rank_weights(passed, nodes.k);
        passed += masses[other] / place;
        const double share = std::max(rank_weights(passed, nodes.k) - before, 0.0);
        chosen(member, rank) = is_cut || other == member ? 0 : masses[member] * share;
      }
      growths[member] = portable_log(radius / edge_lengths[member]);
      log_radii[member] = portable_log(radii);
      log_masses[member] = portable_log(around);
    }
  });

  // In d dimensions, twice as many neighbours reach 2^(1 / d) times as far.
  const double growth =
      std::accumulate(growths.begin(), growths.end(), 0.0) / static_cast<double>(n);
  const double doubling = portable_log(static_cast<double>(width) / static_cast<double>(half));
  dimension = std::max(1.0, doubling / std::max(growth, 0x1p-6));
  Vector logs(n);
  for (Index i = 0; i < n; ++i) logs[i] = dimension * log_radii[i] - log_masses[i];
  const double middle = median(logs);
  for (Index i = 0; i < n; ++i) {
    const double steps = kSparsitySteps * std::clamp(logs[i] - middle, -64.0, 64.0);
    sparsities[i] = static_cast<Index>(std::floor(steps + 0.5));
  }
}

// Sets the graph's borders, and returns the same edges with their lengths.
Graph link(const Choices& choices, WeightedGraph& graph, Workers& workers) {
  const Neighbors& lists = choices.lists;
  const Index n = lists.rows;
  Table<std::int16_t> back(n, lists.k);  // a member's rank in the other's list, or -1
  workers.for_ranges(n, kGrain, [&](Index first, Index last, Index) {
    for (Index at = first * lists.k; at < last * lists.k; ++at) {
      if (at + 8 < n * lists.k) prefetch(&lists.indices[lists.indices[at + 8] * lists.k]);
      const Node* theirs = &lists.indices[lists.indices[at] * lists.k];
      const Index rank = std::find(theirs, theirs + lists.k, at / lists.k) - theirs;
      const bool is_back = rank < lists.k && choices.chosen(lists.indices[at], rank) > 0;
      back.values[at] = static_cast<std::int16_t>(is_back ? rank : -1);
    }
  });
  // A member's own choices come first, and then those of the others that it does not return.
  Indices next(n);
  graph.starts.assign(n + 1, 0);
  for (Index at = 0; at < n * lists.k; ++at) {
    if (choices.chosen.values[at] == 0) continue;
    ++next[at / lists.k];
    if (back.values[at] < 0) ++graph.starts[lists.indices[at] + 1];
  }
  for (Index member = 0; member < n; ++member) {
    next[member] += graph.starts[member];
    graph.starts[member + 1] += next[member];
  }
  const Index entries = graph.starts[n];
  graph.borders = Buffer<Border>(entries);
  Graph lengths{graph.starts, {}, {}, 0};
  resize_large(lengths.indices, entries, &workers);
  resize_large(lengths.weights, entries, &workers);
  const auto put = [&](Index at, Index member, Index rank, Node from, Node to) {
    const auto [length, other] = lists.at(member, rank);
    const Index theirs = back(member, rank);
    const double own = choices.chosen(member, rank);
    const double returned = theirs < 0 ? 0 : choices.chosen(other, theirs);
    const auto weight = static_cast<Index>(
        std::ceil(kOneSided * (own + returned) + kMutual * std::min(own, returned)));
    graph.borders[at] = {to, weight, weight * (choices.sparsities[from] + choices.sparsities[to])};
    lengths.indices[at] = to;
    lengths.weights[at] = theirs < 0 ? length : std::min(length, lists.at(other, theirs).rdist);
  };
  // Each task writes the lists of some members, and so reads all the choices.
  workers.for_ranges(n, n / std::min<Index>(workers.count(), 8) + 1,
                     [&](Index first, Index last, Index) {
                       for (Node member = 0; member < n; ++member) {
                         if (member % 16384 == 0) workers.poll();
                         Index at = graph.starts[member];
                         for (Index rank = 0; rank < lists.k; ++rank) {
                           const Node other = lists.at(member, rank).index;
                           if (choices.chosen(member, rank) == 0) continue;
                           if (member >= first && member < last)
                             put(at++, member, rank, member, other);
                           if (other >= first && other < last && back(member, rank) < 0)
                             put(next[other]++, member, rank, other, member);
                         }
                       }
                     });
  return lengths;
}

// Spans the densest node of each component. Without coordinates, any order is as good.
std::vector<std::pair<Node, Node>> bridges_of(const ClusterNodes& nodes, const Indices& order,
                                              const std::vector<Node>& components,
                                              Workers& workers) {
  Indices firsts;
  for (Index member = 0; member < size_of(components); ++member) {
    if (components[member] == size_of(firsts)) firsts.push_back(member);
  }
  std::vector<std::pair<Node, Node>> bridges;
  if (!nodes.points || firsts.size() == 1) {
    for (Index i = 1; i < size_of(firsts); ++i) bridges.emplace_back(0, firsts[i]);
    return bridges;
  }
  std::sort(firsts.begin(), firsts.end(), [&](Index a, Index b) { return order[a] < order[b]; });
  const auto points = nodes.points->subset(take(order, firsts));
  const Neighbors nearest = points->nearest_others(1, workers);
  std::vector<Link> links = find_bridges(*points, nearest, true, workers);
  for (Node a = 0; a < nearest.rows; ++a) {
    const auto [rdist, b] = nearest.at(a, 0);
    links.push_back({rdist, std::min(a, b), std::max(a, b)});
  }
  std::sort(links.begin(), links.end());
  for (const Link& own : links) bridges.emplace_back(firsts[own.low], firsts[own.high]);
  return bridges;
}

}  // namespace

void Side::add(const Side& other) {
  size += other.size;
  sparsity += other.sparsity;
  mass += other.mass;
  edge_length += other.edge_length;
  for (Index i = 0; i < kPositionLandmarks; ++i) position[i] += other.position[i];
}

Vector WeightedGraph::masses() const {
  Vector result;
  for (const Side& side : sides) result.push_back(side.mass);
  return result;
}

std::pair<WeightedGraph, Indices> weighted_graph(const ClusterNodes& nodes, Workers& workers) {
  workers.stage("clusters");
  const Choices choices(nodes, workers);
  const Index n = choices.lists.rows;
  WeightedGraph graph;
  const Graph lengths = link(choices, graph, workers);
  Components components(n);
  components.join_within(lengths, kInf, workers);
  const std::vector<Node> labels = components.labels();
  const Matrix positions = positions_of(lengths, labels, workers);
  graph.bridges = bridges_of(nodes, choices.order, labels, workers);
  graph.sides.resize(n);
  for (Index member = 0; member < n; ++member) {
    const double mass = choices.masses[member];
    const bool is_alone = graph.begin(member) == graph.end(member);
    const Index loop = std::max<Index>(choices.loops[member], is_alone ? 1 : 0);  // no size is 0
    Side& side = graph.sides[member];
    side = {loop, 2 * loop * choices.sparsities[member], mass, mass * choices.edge_lengths[member]};
    for (Index i = 0; i < kPositionLandmarks; ++i) side.position[i] = mass * positions(member, i);
    for (const Border* border = graph.begin(member); border != graph.end(member); ++border) {
      side.size += border->weight;
      side.sparsity += border->sparsity;
    }
    side.outer = side.size - loop;
    graph.total += side.size;
  }
  graph.row_size = static_cast<double>(graph.total) /
                   std::accumulate(choices.masses.begin(), choices.masses.end(), 0.0);
  graph.dimension = choices.dimension;
  return {std::move(graph), choices.order};
}

WeightedGraph contracted(const WeightedGraph& graph, const Indices& groups) {
  const Index count = *std::max_element(groups.begin(), groups.end()) + 1;
  WeightedGraph result{{0},         Buffer<Border>(0), std::vector<Side>(count), {},
                       graph.total, graph.row_size,    graph.dimension};
  std::vector<std::vector<Node>> members(count);
  for (Node member = 0; member < graph.size(); ++member) {
    members[groups[member]].push_back(member);
    result.sides[groups[member]].add(graph.sides[member]);
  }
  std::vector<Border> borders;
  BorderSums sums(count);
  for (Node group = 0; group < count; ++group) {
    for (const Node member : members[group]) {
      for (const Border* own = graph.begin(member); own != graph.end(member); ++own) {
        const auto other = static_cast<Node>(groups[own->other]);
        if (other != group) sums.add(other, *own);
      }
    }
    sums.drain([&](const Border& sum) {
      borders.push_back(sum);
      result.sides[group].outer += sum.weight;
    });
    result.starts.push_back(size_of(borders));
  }
  result.borders = Buffer<Border>(size_of(borders));
  std::copy(borders.begin(), borders.end(), result.borders.data());
  for (const auto& [a, b] : graph.bridges) result.bridges.emplace_back(groups[a], groups[b]);
  return result;
}

}  // namespace uncrease::detail

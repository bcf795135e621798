#include "prototypes/clusters/linkage.hpp"

namespace uncrease::detail {
namespace {

// Keeps the cost of every pair, by the updates of Lance and Williams.
class DistanceLinkage {
 public:
  DistanceLinkage(MatrixView points, Vector masses, const Metric& metric, bool ward,
                  Workers& workers)
      : masses_(std::move(masses)),
        ward_(ward),
        alive_(first_indices(points.rows)),
        costs_(points.rows, padded(points.rows)) {
    const PackedPoints packed = metric.arrange(points);
    workers.for_each(points.rows,
                     [&](Index a, Index) { metric.rdists(points.row(a), packed, costs_.row(a)); });
    for (Index a = 0; a < points.rows; ++a) {
      for (Index b = a + 1; b < points.rows; ++b) {
        const double length = metric.traits.length(costs_(a, b));
        const double factor = 2 * (masses_[a] * masses_[b]) / (masses_[a] + masses_[b]);
        costs_(a, b) = costs_(b, a) = ward ? factor * (length * length) : length;
      }
    }
  }

  template <class Visit>
  void for_candidates(Node a, const Visit& visit) const {
    for (const Index b : alive_) {
      if (b != a) visit(costs_(a, b), static_cast<Node>(b));
    }
  }

  void join(Node a, Node b) {
    alive_.erase(std::find(alive_.begin(), alive_.end(), b));
    for (const Index c : alive_) {
      if (c == a) continue;
      // Average linkage is Ward's formula without the terms of the third cluster.
      const double third = ward_ ? masses_[c] : 0;
      const double total =
          (masses_[a] + third) * costs_(a, c) + (masses_[b] + third) * costs_(b, c);
      costs_(a, c) = costs_(c, a) =
          std::max((total - third * costs_(a, b)) / (masses_[a] + masses_[b] + third), 0.0);
    }
    masses_[a] += masses_[b];
  }

 private:
  Vector masses_;
  bool ward_;
  Indices alive_;
  Matrix costs_;
};

Pair pair_of(double cost, Node a, Node b) { return {cost, std::min(a, b), std::max(a, b)}; }

// Makes the cheapest join again and again, until one cluster is left. Each cluster remembers
// its cheapest join, and looks again only when that partner has changed.
std::vector<Pair> agglomerate(DistanceLinkage linkage, Index count, Workers& workers) {
  const auto cheapest = [&](Node a) {
    Pair least;
    linkage.for_candidates(
        a, [&](double cost, Node b) { least = std::min(least, pair_of(cost, a, b)); });
    return least;
  };
  std::vector<Pair> best(count);
  for (Node a = 0; a < count; ++a) best[a] = cheapest(a);
  std::vector<Pair> joins;
  while (true) {
    const Pair join = *std::min_element(best.begin(), best.end());
    if (join.low == kNoNode) return joins;
    workers.poll();
    joins.push_back(join);
    linkage.join(join.low, join.high);
    best[join.low] = best[join.high] = {};
    linkage.for_candidates(join.low, [&](double cost, Node other) {
      const Pair offer = pair_of(cost, join.low, other);
      const Node partner = best[other].low == other ? best[other].high : best[other].low;
      const bool stale = partner == join.low || partner == join.high;
      best[other] = stale ? cheapest(other) : std::min(best[other], offer);
      best[join.low] = std::min(best[join.low], offer);
    });
  }
}

}  // namespace

std::vector<Pair> join_by_distance(MatrixView points, Vector masses, const Metric& metric,
                                   bool ward, Workers& workers) {
  return agglomerate(DistanceLinkage(points, std::move(masses), metric, ward, workers), points.rows,
                     workers);
}

}  // namespace uncrease::detail

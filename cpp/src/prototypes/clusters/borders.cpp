#include "prototypes/clusters/borders.hpp"

#include "numeric/elementary.hpp"
#include "prototypes/clusters/graph_rows.hpp"
#include "search/approximate/search.hpp"
#include "spaces/outliers.hpp"

namespace uncrease::detail {
namespace {

// More neighbours blur thin clusters, and fewer let chance gaps split one. Small data takes fewer.
constexpr Index kMostNeighbors = 25;
// The share of an edge's weight that requires both rows to choose each other. Outliers and noise
// choose rows that do not choose them back, so they hardly connect two clusters.
constexpr double kMutual = 0.7;

Vector row_sparsities(const Neighbors& near, const Vector& masses, const MetricTraits& traits) {
  const Index k = near.k;
  const auto radius = [&](Index row, Index rank) {
    const double rdist = near.at(row, rank).rdist;
    return traits.squared || traits.euclidean_rdists ? std::sqrt(rdist) : rdist;
  };
  Vector result(near.rows);
  for (Index r = 0; r < near.rows; ++r) result[r] = radius(r, k - 1);
  // The floor keeps rows that nearly coincide from having an infinite density.
  const double floor = std::max(typical_distance(result) * 0x1p-20, 0x1p-600);
  const auto floored = [&](Index row, Index rank) { return std::max(radius(row, rank), floor); };
  const Index half = std::max<Index>(k / 2, 1);
  // In d dimensions, twice as many neighbours reach 2^(1 / d) times as far.
  double growth = 0;
  for (Index r = 0; r < near.rows; ++r)
    growth += portable_log(floored(r, k - 1) / floored(r, half - 1));
  growth = std::max(growth / static_cast<double>(near.rows), 0x1p-6);
  const double dimension =
      std::max(1.0, portable_log(static_cast<double>(k) / static_cast<double>(half)) / growth);
  for (Index r = 0; r < near.rows; ++r) {
    double radii = 0;
    double mass = 0;
    for (Index rank = 0; rank < k; ++rank) {
      radii += floored(r, rank);
      mass += masses[near.at(r, rank).index];
    }
    result[r] = dimension * portable_log(radii) - portable_log(mass);
  }
  return result;
}

// The weight of each row's edge to each of its neighbours. It falls with the neighbour's rank.
Matrix edge_weights(const Neighbors& near, const Vector& masses, Workers& workers) {
  const Index k = near.k;
  Matrix weights(near.rows, k);
  Vector sums(near.rows);
  workers.for_ranges(near.rows, grain_for(k * k), [&](Index first, Index last, Index) {
    for (Index r = first; r < last; ++r) {
      for (Index rank = 0; rank < k; ++rank) {
        const Node other = near.at(r, rank).index;
        const Node* list = &near.indices[other * k];
        const Index back = std::find(list, list + k, r) - list;
        const double share = (1 - kMutual) * static_cast<double>(k - rank) +
                             kMutual * static_cast<double>(k - std::max(rank, back));
        sums[r] += weights(r, rank) = share * std::min(masses[r], masses[other]);
      }
    }
  });
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
  for (double& weight : weights.values) weight *= static_cast<double>(near.rows) / (2 * total);
  return weights;
}

}  // namespace

Index neighbor_count(Index n) {
  const auto root = static_cast<Index>(2 * std::sqrt(static_cast<double>(n)) / 3);
  return std::min({std::max<Index>(2, root), kMostNeighbors, n - 1});
}

Border Borders::between(Node a, Node b) const {
  const auto found = around[a].find(b);
  return found == around[a].end() ? Border() : found->second;
}

double Borders::separation(Node a, Node b, double weight) const {
  const auto [smaller, larger] = std::minmax(totals[a].weight, totals[b].weight);
  const auto eighth_root = [](double size) { return std::sqrt(std::sqrt(std::sqrt(size))); };
  const double high = eighth_root(larger);
  return smaller / eighth_root(smaller) * (high * high * high) / weight;
}

void Borders::join(Node a, Node b) {
  totals[a] += totals[b];
  for (const auto& [other, border] : around[b]) {
    around[other].erase(b);
    if (other == a) continue;
    around[a][other] += border;
    around[other][a] += border;
  }
  around[b].clear();
}

Borders find_borders(const Distinct& sample, MatrixView prototypes, const Indices& winners) {
  Workers& workers = sample.rows.workers;
  const Index k = neighbor_count(sample.rows.size());
  const GraphRows prepared(sample.rows, prototypes, winners, k);
  const Rows& rows = prepared.rows();
  const auto index = index_of(rows, rows.boundary.space);
  const auto approximate = approximate_neighbors(*index, rows, k, false);
  const Neighbors near = approximate ? approximate->lists : index->nearest_others(k, workers);
  const Vector sparsity = row_sparsities(near, sample.masses, rows.traits());
  const Matrix weights = edge_weights(near, sample.masses, workers);

  Borders borders{std::vector<Border>(prototypes.rows),
                  std::vector<std::map<Node, Border>>(prototypes.rows)};
  for (Index r = 0; r < near.rows; ++r) {
    for (Index rank = 0; rank < k; ++rank) {
      const Node other = near.at(r, rank).index;
      const Border edge{weights(r, rank), weights(r, rank) * ((sparsity[r] + sparsity[other]) / 2)};
      const auto [a, b] = std::minmax(winners[r], winners[other]);
      borders.totals[a] += edge;
      borders.totals[b] += edge;
      if (a != b) borders.around[a][static_cast<Node>(b)] += edge;
    }
  }
  for (Node a = 0; a < prototypes.rows; ++a) {
    for (const auto& [b, border] : borders.around[a]) {
      if (b > a) borders.around[b][a] = border;
    }
  }
  return borders;
}

}  // namespace uncrease::detail

#include "graph/rings.hpp"

#include "graph/bridges.hpp"

namespace uncrease::detail {
namespace {

// The distance between two components is that of their closest rows, in a sample whose pairs take
// a fraction of a second. A component needs a few rows in it, and gains little from very many.
constexpr Index kSampleRows = 2048;
constexpr Index kLeastRows = 4;
constexpr Index kMostRows = 128;

// Takes evenly spaced rows of each component.
std::vector<std::vector<Node>> samples_of(const std::vector<Node>& labels, Index count) {
  std::vector<std::vector<Node>> samples(count);
  for (Node row = 0; row < size_of(labels); ++row) samples[labels[row]].push_back(row);
  for (std::vector<Node>& rows : samples) {
    const Index size = std::min({size_of(rows), kMostRows, kSampleRows / count});
    for (Index i = 0; i < size; ++i) rows[i] = rows[i * size_of(rows) / size];
    rows.resize(size);
  }
  return samples;
}

// The closest sampled rows of each pair of components, above the diagonal.
Table<Link> closest_pairs(const SearchIndex& points, const std::vector<std::vector<Node>>& samples,
                          Workers& workers) {
  Table<Link> closest(size_of(samples), size_of(samples));
  const auto rdists = points.rdists(workers);
  workers.for_each(closest.rows, [&](Index a, Index) {
    Vector found(kMostRows);
    for (Index b = a + 1; b < closest.cols; ++b) {
      for (const Node row : samples[a]) {
        rdists(row, samples[b].data(), size_of(samples[b]), found.data());
        for (Index i = 0; i < size_of(samples[b]); ++i)
          closest(a, b).improve(found[i], row, samples[b][i]);
      }
    }
  });
  return closest;
}

}  // namespace

std::vector<Link> ring_bridges(const SearchIndex& points, const Neighbors& chosen,
                               const std::vector<Link>& tree, Workers& workers) {
  Components components = components_of(chosen, std::min(chosen.k, ceil_log2(chosen.rows)));
  const Index count = components.count();
  // Of three components, no rule joins the farthest pair.
  if (count < 4 || count > kSampleRows / kLeastRows) return {};
  const std::vector<Node> labels = components.labels();
  Table<Link> closest = closest_pairs(points, samples_of(labels, count), workers);
  Matrix gaps(count, count);
  for (Index a = 0; a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) gaps(a, b) = gaps(b, a) = closest(a, b).rdist;
  }
  const auto mark_joined = [&](double rdist, Node row, Node other) {
    const auto [a, b] = std::minmax(labels[row], labels[other]);
    if (a == b) return;
    gaps(a, b) = gaps(b, a) = std::min(gaps(a, b), rdist);
    closest(a, b) = {};
  };
  for (const Link& link : tree) mark_joined(link.rdist, link.low, link.high);
  for (Node row = 0; row < chosen.rows; ++row) {
    for (Index rank = 0; rank < chosen.k; ++rank)
      mark_joined(chosen.at(row, rank).rdist, row, chosen.at(row, rank).index);
  }
  double widest = 0;
  for (Index a = 0; a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) {
      if (closest(a, b).low == kNoNode) widest = std::max(widest, gaps(a, b));
    }
  }
  const double longest = kChanceGap * points.length(widest);
  std::vector<Link> bridges;
  for (const Link& link : closest.values) {
    if (link.rdist >= kNoSharedColumns || points.length(link.rdist) > longest) continue;
    const double* a = gaps.row(labels[link.low]);
    const double* b = gaps.row(labels[link.high]);
    Index third = 0;
    while (third < count && std::max(a[third], b[third]) >= link.rdist) ++third;
    if (third == count) bridges.push_back(link);
  }
  return bridges;
}

}  // namespace uncrease::detail

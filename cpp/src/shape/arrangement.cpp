#include "shape/arrangement.hpp"

#include <cmath>
#include <map>
#include <set>

#include "embedding/pca.hpp"
#include "graph/components.hpp"
#include "numeric/dense_eigen.hpp"
#include "numeric/elementary.hpp"
#include "numeric/sums.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail::shape {
namespace {

// A piece with under one in so many nodes is taken for a clump of outliers.
constexpr Index kLeastPiece = 32;
// A border is a valley if the log of the density falls by this much. It falls by up to 0.6 where
// many noisy rows on a surface are cut by chance, and by 2 between Gaussians 5 deviations apart.
constexpr double kValley = 0.9;
// A smaller cluster has too little inside to compare its border with, and is seldom cut by chance.
constexpr Index kLeastCompared = 300;
// With these limits, one or two in a hundred random layouts of clusters pass for a curve or a
// ring. Fewer clusters lie in a row too often by chance.
constexpr Index kLeastClusters = 6;
constexpr double kStraight = 1.5;  // the distance across two steps of a curve, over the longer step
constexpr double kRound = 0.75;  // the correlation of the distances with those of a regular polygon
// The share of each cluster's two nearest that are next to it on the ring.
constexpr double kInOrder = 0.8;

Indices sizes_of(const Indices& labels) {
  Indices sizes(*std::max_element(labels.begin(), labels.end()) + 1);
  for (const Index label : labels) ++sizes[label];
  return sizes;
}

// Each centre's place in the order of the angles.
Indices places_by_angle(const Matrix& centres, Workers& workers) {
  const Matrix offsets = centred(centres);
  const Matrix vectors = dense_eigenpairs(gram_matrix(offsets, workers), 2, workers).vectors;
  const Matrix plane = product(offsets, transposed(vectors), workers);
  Vector angles(centres.rows);
  for (Index a = 0; a < centres.rows; ++a) angles[a] = portable_atan2(plane(a, 1), plane(a, 0));
  const Indices order = order_of(angles);
  Indices places(centres.rows);
  for (Index place = 0; place < centres.rows; ++place) places[order[place]] = place;
  return places;
}

bool is_round(const Matrix& lengths, const Indices& places) {
  const Index count = lengths.rows;
  Vector found;
  Vector regular;
  for (Index a = 0; a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) {
      const auto apart = static_cast<double>(std::abs(places[a] - places[b]));
      found.push_back(lengths(a, b));
      regular.push_back(portable_sincos(kPi * apart / static_cast<double>(count)).sine);
    }
  }
  const Index pairs = size_of(found);
  for (Vector* values : {&found, &regular}) {
    const double mean = ordered_sum(values->data(), pairs) / static_cast<double>(pairs);
    for (double& value : *values) value -= mean;
  }
  const double squares = squared_norm(found.data(), pairs) * squared_norm(regular.data(), pairs);
  return dot(found.data(), regular.data(), pairs) > kRound * std::sqrt(squares);
}

}  // namespace

std::optional<Indices> pieces_of(const Patches& patches, const Links& joined) {
  Components components(joined.rows);
  for (Node a = 0; a < joined.rows; ++a) {
    for (const Index b : linked_to(joined, a)) components.join(a, static_cast<Node>(b));
  }
  const std::vector<Node> labels = components.labels();
  Indices pieces(labels.begin(), labels.end());
  const Indices sizes = sizes_of(take(pieces, patches.of_nodes));
  const auto counts = [&](Index size) { return kLeastPiece * size >= size_of(patches.of_nodes); };
  if (std::count_if(sizes.begin(), sizes.end(), counts) < 2) return std::nullopt;
  return pieces;
}

Indices commonest_labels(const Patches& patches, const Indices& labels) {
  Indices commonest;
  for (const Indices& members : members_of(patches.of_nodes)) {
    const Indices sizes = sizes_of(take(labels, members));
    commonest.push_back(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
  }
  return commonest;
}

Links without_valley(const Indices& labels, const Indices& chosen, const Surroundings& around,
                     Index k) {
  const Graph& graph = around.graph;
  std::map<Index, Vector> inside;
  const Indices sizes = sizes_of(labels);
  for (const Index label : chosen) {
    if (sizes[label] >= kLeastCompared) inside[label];
  }
  std::map<std::pair<Index, Index>, Vector> borders;
  for (Index node = 0; node < size_of(labels); ++node) {
    if (inside.count(labels[node]) == 0) continue;
    inside[labels[node]].push_back(around.radii[node]);
    for (Index at = graph.indptr[node]; at < graph.indptr[node + 1]; ++at) {
      const Index other = labels[graph.indices[at]];
      if (other != labels[node] && inside.count(other) > 0)
        borders[std::minmax(labels[node], other)].push_back(around.radii[node]);
    }
  }
  const double local = around.local_dimension(k);
  std::set<std::pair<Index, Index>> dense;
  for (const auto& [pair, radii] : borders) {
    const double border = median(radii);
    const double sparser = std::max(median(inside[pair.first]), median(inside[pair.second]));
    if (border <= sparser || (sparser > 0 && local * portable_log(border / sparser) < kValley))
      dense.insert(pair);
  }
  return links_where(size_of(chosen), [&](Index a, Index b) {
    return chosen[a] == chosen[b] || dense.count(std::minmax(chosen[a], chosen[b])) > 0;
  });
}

Patches as_patches(const Indices& labels, MatrixView coordinates, const Vector& radii,
                   Workers& workers) {
  Indices numbers = sizes_of(labels);
  Indices sizes;
  for (Index& number : numbers) {
    if (number == 0) continue;
    sizes.push_back(number);
    number = size_of(sizes) - 1;
  }
  const Indices own = take(numbers, labels);
  const Matrix lengths = lengths_between(summarise(own, coordinates, radii, workers).centres);
  Indices large;
  for (Index a = 0; a < size_of(sizes); ++a) {
    if (kSmall * size_of(sizes) * sizes[a] >= size_of(own)) large.push_back(a);
  }
  Indices nearest;
  for (Index a = 0; a < size_of(sizes); ++a) {
    const auto apart = [&](Index b) { return a == b ? -1 : lengths(a, b); };
    const auto nearer = [&](Index b, Index c) { return apart(b) < apart(c); };
    nearest.push_back(std::min_element(large.begin(), large.end(), nearer) - large.begin());
  }
  return summarise(take(nearest, own), coordinates, radii, workers);
}

std::optional<Skeleton> curve_through(const Matrix& centres) {
  if (centres.rows < kLeastClusters) return std::nullopt;
  Matrix lengths = lengths_between(centres);
  Links links = spanning_tree(lengths);
  for (Index a = 0; a < centres.rows; ++a) {
    const Indices sides = linked_to(links, a);
    if (sides.size() == 1) continue;
    const double step = std::max(lengths(a, sides[0]), lengths(a, sides[1]));
    if (sides.size() > 2 || lengths(sides[0], sides[1]) < kStraight * step) return std::nullopt;
  }
  Skeleton curve = skeleton_of(std::move(links), std::move(lengths));
  if (!is_open(curve)) return std::nullopt;
  return curve;
}

std::optional<Skeleton> ring_through(const Matrix& centres, Workers& workers) {
  const Index count = centres.rows;
  if (count < kLeastClusters) return std::nullopt;
  const Indices places = places_by_angle(centres, workers);
  Matrix lengths = lengths_between(centres);
  Links links = links_where(count, [&](Index a, Index b) {
    const Index apart = std::abs(places[a] - places[b]);
    return apart == 1 || apart == count - 1;
  });
  Index in_order = 0;
  for (Index a = 0; a < count; ++a) {
    Indices nearest = nearest_first(lengths, a);
    nearest.erase(std::find(nearest.begin(), nearest.end(), a));
    in_order += links(a, nearest[0]) + links(a, nearest[1]);
  }
  if (static_cast<double>(in_order) < kInOrder * 2 * static_cast<double>(count) ||
      !is_round(lengths, places))
    return std::nullopt;
  return skeleton_of(std::move(links), std::move(lengths));
}

}  // namespace uncrease::detail::shape

#include "shape/skeleton.hpp"

#include <cmath>

#include "graph/components.hpp"
#include "numeric/sums.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail::shape {
namespace {

// Patches up to this separation are linked if they share a neighbour. That closes the holes that
// random sampling leaves, and cannot join two layers of a fold.
constexpr double kNear = 5;
// Any patches are linked if the edges between them weigh this share of their heaviest borders.
constexpr double kHeavy = 0.1;
// Branches are traced along the borders that weigh this share, since two branches that run side by
// side have lighter borders all the way.
constexpr double kMain = 0.2;
// An edge weighs this much over its rank among its node's edges, so that shortcuts count for
// little.
constexpr std::int32_t kFirstEdge = 1 << 20;
// A gap that is this many times as wide as any that is crossed already is the opening of an arc.
// Narrower ones arise by chance, and the neighbour graph may have no edge across them.
constexpr double kOpening = 2;

// The data has an edge if this share of the patches lies off the centre of their surroundings,
// which are the nearest sixth of all patches. A sheet has 0.15 to 0.35, and a sphere under 0.03.
constexpr double kEdgeShare = 0.08;
// The squared offset from that centre, over the variance: 0.56 on a straight edge, and 0 inside.
constexpr double kOffCentre = 0.3;

Links heavy_links(MatrixView shares, double least) {
  const Index count = shares.rows;
  const Links tree =
      spanning_tree(for_pairs<double>(count, [&](Index a, Index b) { return -shares(a, b); }));
  return links_where(count,
                     [&](Index a, Index b) { return shares(a, b) >= least || tree(a, b) != 0; });
}

}  // namespace

Matrix border_shares(const Patches& patches, const Surroundings& around) {
  const Graph& graph = around.graph;
  const Index count = patches.count();
  IndexMatrix weights(count, count);
  for (Index node = 0; node < rows_of(graph); ++node) {
    const Index own = patches.of_nodes[node];
    for (Index at = graph.indptr[node]; at < graph.indptr[node + 1]; ++at) {
      const Index other = patches.of_nodes[graph.indices[at]];
      if (other != own) weights(own, other) += kFirstEdge / around.ranks[at] + 1;
    }
  }
  const Matrix borders = for_pairs<double>(count, [&](Index a, Index b) {
    return std::sqrt(static_cast<double>(weights(a, b)) * static_cast<double>(weights(b, a)));
  });
  Vector heaviest(count);
  for (Index a = 0; a < count; ++a) heaviest[a] = largest_magnitude(borders.row(a), count);
  return for_pairs<double>(count, [&](Index a, Index b) {
    return borders(a, b) > 0 ? borders(a, b) / std::sqrt(heaviest[a] * heaviest[b]) : 0;
  });
}

Indices linked_to(const Links& links, Index patch) {
  Indices others;
  for (Index other = 0; other < links.cols; ++other) {
    if (links(patch, other) != 0) others.push_back(other);
  }
  return others;
}

std::vector<std::pair<Index, Index>> pairs_in_order(MatrixView values) {
  std::vector<std::pair<Index, Index>> pairs;
  for (Index a = 0; a < values.rows; ++a) {
    for (Index b = a + 1; b < values.rows; ++b) pairs.emplace_back(a, b);
  }
  std::stable_sort(pairs.begin(), pairs.end(), [&](const auto& x, const auto& y) {
    return values(x.first, x.second) < values(y.first, y.second);
  });
  return pairs;
}

Indices nearest_first(MatrixView distances, Index patch) {
  return order_of({distances.row(patch), distances.row(patch + 1)});
}

Skeleton skeleton_of(Links links, Matrix lengths) {
  const Index count = links.rows;
  Matrix geodesics = for_pairs<double>(
      count, [&](Index a, Index b) { return links(a, b) != 0 ? lengths(a, b) : kInf; });
  for (Index a = 0; a < count; ++a) geodesics(a, a) = 0;
  for (Index via = 0; via < count; ++via) {
    const Vector from(geodesics.row(via), geodesics.row(via + 1));
    for (Index a = 0; a < count; ++a) {
      double* own = geodesics.row(a);
      for (Index b = 0; b < count; ++b) own[b] = std::min(own[b], from[a] + from[b]);
    }
  }
  return {std::move(links), std::move(lengths), std::move(geodesics)};
}

Matrix lengths_between(MatrixView centres) {
  return for_pairs<double>(centres.rows, [&](Index a, Index b) {
    return std::sqrt(squared_distance(centres.row(a), centres.row(b), centres.cols));
  });
}

Links spanning_tree(MatrixView costs) {
  Components components(costs.rows);
  Links tree(costs.rows, costs.rows);
  for (const auto& [a, b] : pairs_in_order(costs)) {
    if (components.join(static_cast<Node>(a), static_cast<Node>(b))) tree(a, b) = tree(b, a) = 1;
  }
  return tree;
}

std::pair<Index, Index> ends_of(MatrixView geodesics) {
  const Index at = std::max_element(geodesics.data, geodesics.row(geodesics.rows)) - geodesics.data;
  return {at / geodesics.cols, at % geodesics.cols};
}

bool is_open(const Skeleton& skeleton) {
  const Links tree = spanning_tree(skeleton.geodesics);
  double widest = 0;
  for (Index at = 0; at < size_of(tree.values); ++at) {
    if (tree.values[at] != 0) widest = std::max(widest, skeleton.lengths.values[at]);
  }
  const auto [a, b] = ends_of(skeleton.geodesics);
  return skeleton.lengths(a, b) > kOpening * widest;
}

Matrix separations_of(const Patches& patches, Workers& workers) {
  const Matrix& centres = patches.centres;
  const Index count = centres.rows;
  Matrix spreads(count, count);
  workers.for_each(count, [&](Index a, Index) {
    Matrix offsets = centres;
    for (Index b = 0; b < count; ++b) {
      for (Index c = 0; c < centres.cols; ++c) offsets(b, c) -= centres(a, c);
    }
    const Matrix images = product(offsets, patches.scatters[a], workers);
    for (Index b = 0; b < count; ++b) {
      const double square = dot(images.row(b), offsets.row(b), centres.cols) / patches.sizes[a];
      spreads(a, b) = std::sqrt(std::max(square, 0.0));
    }
  });
  return for_pairs<double>(count, [&](Index a, Index b) {
    const double both = spreads(a, b) + spreads(b, a);
    return both > 0 ? squared_distance(centres.row(b), centres.row(a), centres.cols) / both : kInf;
  });
}

Matrix main_paths(MatrixView shares, const Matrix& lengths) {
  return skeleton_of(heavy_links(shares, kMain), lengths).geodesics;
}

Skeleton link_patches(const Patches& patches, MatrixView separations, MatrixView shares) {
  const Index count = patches.count();
  const Links heavy = heavy_links(shares, kHeavy);
  const Links sure = links_where(
      count, [&](Index a, Index b) { return heavy(a, b) != 0 || separations(a, b) < kTouching; });
  const auto share_a_neighbor = [&](Index a, Index b) {
    return std::inner_product(sure.row(a), sure.row(a + 1), sure.row(b), 0) > 0;
  };
  Links links = links_where(count, [&](Index a, Index b) {
    return a != b && (sure(a, b) != 0 || (separations(a, b) < kNear && share_a_neighbor(a, b)));
  });
  Skeleton skeleton = skeleton_of(links, lengths_between(patches.centres));
  const auto [a, b] = ends_of(skeleton.geodesics);
  // In many dimensions all distances are alike, so the gap must also be small beside the widest.
  const double widest = largest_magnitude(skeleton.lengths.values.data(), count * count);
  if (3 * skeleton.lengths(a, b) >= widest || is_open(skeleton)) return skeleton;
  links(a, b) = links(b, a) = 1;
  return skeleton_of(std::move(links), std::move(skeleton.lengths));
}

bool has_edge(MatrixView geodesics) {
  const Index count = geodesics.rows;
  Index on_edge = 0;
  for (Index patch = 0; patch < count; ++patch) {
    Indices near = nearest_first(geodesics, patch);
    near.resize(std::min(std::max<Index>(count / 6, 4), count));
    double among = 0;
    double own = 0;
    for (const Index a : near) {
      own += geodesics(patch, a) * geodesics(patch, a);
      for (const Index b : near) among += geodesics(a, b) * geodesics(a, b);
    }
    const auto size = static_cast<double>(near.size());
    const double variance = among / (2 * size * size);
    on_edge += own / size - variance > kOffCentre * variance ? 1 : 0;
  }
  return static_cast<double>(on_edge) >= kEdgeShare * static_cast<double>(count);
}

}  // namespace uncrease::detail::shape

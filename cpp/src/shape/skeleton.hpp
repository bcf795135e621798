// Links neighbouring patches, and measures the geodesics between their centres.
#pragma once

#include "shape/patches.hpp"
#include "shape/surroundings.hpp"

namespace uncrease::detail::shape {

/// The separation of two patches is the distance between their centres, over the sum of their
/// standard deviations in that direction. Adjacent patches of evenly spread rows have 1.7 to 1.9.
inline constexpr double kTouching = 3;

/// Says of each two patches whether they are linked.
using Links = Table<std::uint8_t>;

/// Fills a square table with entry(a, b).
template <class T, class Entry>
Table<T> for_pairs(Index count, const Entry& entry) {
  Table<T> table(count, count);
  for (Index a = 0; a < count; ++a) {
    for (Index b = 0; b < count; ++b) table(a, b) = entry(a, b);
  }
  return table;
}
template <class Entry>
Links links_where(Index count, const Entry& entry) {
  return for_pairs<std::uint8_t>(count, entry);
}
Indices linked_to(const Links& links, Index patch);
/// The pairs a < b, by ascending value.
std::vector<std::pair<Index, Index>> pairs_in_order(MatrixView values);
/// The patches in the order of their distances from one.
Indices nearest_first(MatrixView distances, Index patch);

struct Skeleton {
  Links links;
  Matrix lengths;    ///< between all centres, in a straight line
  Matrix geodesics;  ///< along the links; infinity where there is no path
};

/// Finds all geodesics by Floyd and Warshall's algorithm.
Skeleton skeleton_of(Links links, Matrix lengths);

Matrix lengths_between(MatrixView centres);
/// The cheapest links that connect everything, by Kruskal's algorithm.
Links spanning_tree(MatrixView costs);
/// The two patches that are farthest apart.
std::pair<Index, Index> ends_of(MatrixView geodesics);
/// Whether the gap between the two ends is too wide for chance.
bool is_open(const Skeleton& skeleton);
Matrix separations_of(const Patches& patches, Workers& workers);
/// Weighs the edges between each two patches, beside the heaviest borders of those two.
Matrix border_shares(const Patches& patches, const Surroundings& around);
/// The geodesics along the main borders alone.
Matrix main_paths(MatrixView shares, const Matrix& lengths);
Skeleton link_patches(const Patches& patches, MatrixView separations, MatrixView shares);
bool has_edge(MatrixView geodesics);

}  // namespace uncrease::detail::shape

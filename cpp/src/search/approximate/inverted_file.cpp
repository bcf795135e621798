#include "search/approximate/inverted_file.hpp"

#include <cmath>

#include "numeric/random.hpp"
#include "numeric/small_matrices.hpp"
#include "search/nearest.hpp"
#include "search/rounded/rounding.hpp"

namespace uncrease::detail {
namespace {

// K-means runs this many steps on this many rows per centre. More would hardly save a probe.
constexpr Index kRowsPerCentre = 24;
constexpr Index kSteps = 4;
// A list shares an origin whose squared distance is at most this many times that of its median row.
// Rounding is then as fine as its neighbours need, also in distant clusters or along one column.
constexpr double kReach = 4;

}  // namespace

Matrix find_centres(const Rows& rows) {
  const Index n = rows.size();
  const Index count =
      std::min(static_cast<Index>(std::ceil(2 * std::sqrt(static_cast<double>(n)))), n);
  const Rows sample = rows.subset(random_sample(0, 3, n, std::min(kRowsPerCentre * count, n)));
  Matrix centres = sample.take(first_indices(count));
  Vector point(rows.dims());
  for (Index step = 0; step < kSteps; ++step) {
    const Indices lists = labels_of(nearest_of(centres, sample, 1));
    Matrix sums(count, centres.cols);
    Vector sizes(count);
    for (Index r = 0; r < sample.size(); ++r) {
      sample.copy(r, point.data());
      for (Index f = 0; f < sums.cols; ++f) sums(lists[r], f) += point[f];
      ++sizes[lists[r]];
    }
    for (Index c = 0; c < count; ++c) {
      for (Index f = 0; f < sums.cols && sizes[c] > 0; ++f) centres(c, f) = sums(c, f) / sizes[c];
    }
  }
  return centres;
}

std::vector<std::vector<Node>> rows_by_list(const Neighbors& nearest, Index lists, Index first,
                                            Index from, Index to) {
  std::vector<std::vector<Node>> rows(lists);
  for (Index row = 0; row < nearest.rows; ++row) {
    for (Index rank = from; rank < to; ++rank)
      rows[nearest.at(row, rank).index].push_back(static_cast<Node>(first + row));
  }
  return rows;
}

InvertedFile::InvertedFile(const Neighbors& nearest, const Matrix& centres, const Rows& rows)
    : members(rows_by_list(nearest, centres.rows, 0, 0, 1)),
      origins(1, centres.cols),
      origin_of_row(rows.size()) {
  origins.values = column_means(centres);
  scale = rounding_scale(centres, origins.row(0));
  std::vector<Node> numbers{0};
  Vector rdists;
  for (Index list = 0; list < centres.rows; ++list) {
    if (members[list].empty()) continue;
    Vector radii;
    for (const Node row : members[list]) radii.push_back(nearest.at(row, 0).rdist);
    rdists.resize(origins.rows);
    rows.traits().norm->listed(centres.row(list), 0, origins.row(0), numbers.data(), origins.rows,
                               origins.cols, rdists.data());
    const double reach = kReach * median(radii);
    const auto own = static_cast<Node>(
        std::find_if(rdists.begin(), rdists.end(), [&](double rdist) { return rdist <= reach; }) -
        rdists.begin());
    if (own == origins.rows) {
      numbers.push_back(own);
      append_rows(origins, row_range(centres, list, list + 1));
    }
    for (const Node row : members[list]) origin_of_row[row] = own;
  }
}

}  // namespace uncrease::detail

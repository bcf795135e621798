#include "embedding/extension.hpp"

#include "graph/paths/geodesics.hpp"
#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"
#include "numeric/product_kernels.hpp"

namespace uncrease::detail {
namespace {

// Calls consume(first, count, to_row) for runs of sources, in order; to_row(row) points to that
// row's geodesics from the run.
template <class Consume>
void read_geodesics(const GeodesicSource& from, const char* stage, const Consume& consume) {
  if (from.kept.rows > 0) {
    from.workers.stage(stage);
    consume(0, from.kept.cols, [&](Index row) { return from.kept.row(row); });
    return;
  }
  for_each_group(*from.graph, from.sources, true, stage, from.workers,
                 [&](Index first, Index count, const GroupPaths& paths) {
                   consume(first, count, [&](Index row) { return paths.to_row(row); });
                 });
}

// geodesics(row, count, to_row, out) writes one row's geodesics from a run of sources.
template <class Geodesics>
Matrix extend(const GeodesicSource& from, const Extension& extension, Index rows, Index d,
              const Geodesics& geodesics) {
  Matrix result(rows, d);
  const Index found = extension.axes.rows;
  if (found == 0 || rows == 0) return result;
  const auto add_product = from.workers.kernels<ProductKernels>().add_product;
  // Rows are grouped in panels, one row per SIMD lane: sums[panel][axis][row].
  const Index panels = (rows + kPanel - 1) / kPanel;
  Matrix sums(panels * found, kPanel);
  read_geodesics(from, "extension", [&](Index first, Index count, const auto& to_row) {
    const Index grain = grain_for(kPanel * count * (found + 2));
    from.workers.for_ranges(panels, grain, [&](Index first_panel, Index last_panel, Index) {
      Matrix centred(count, kPanel);
      Vector g(count);
      for (Index panel = first_panel; panel < last_panel; ++panel) {
        for (Index lane = 0; lane < std::min(kPanel, rows - panel * kPanel); ++lane) {
          geodesics(panel * kPanel + lane, count, to_row, g.data());
          const double* means = &extension.row_means[first];
          for (Index a = 0; a < count; ++a) centred(a, lane) = g[a] * g[a] - means[a];
        }
        add_product(extension.axes.row(0) + first, extension.axes.cols, 1, found, centred.row(0),
                    count, kPanel, sums.row(panel * found));
      }
    });
  });
  for (Index r = 0; r < rows; ++r) {
    for (Index c = 0; c < found; ++c) {
      result(r, c) = sums(r / kPanel * found + c, r % kPanel) / extension.divisors[c];
    }
  }
  return result;
}

}  // namespace

SharedMatrix keep_geodesics(const CompactGraph& graph, const Indices& sources, Index memory_budget,
                            Workers& workers) {
  if (graph.size * size_of(sources) > memory_budget / 8) return {};
  return all_geodesics(graph, sources, workers);
}

Matrix GeodesicSource::landmark_block() const {
  Matrix block(size_of(sources), size_of(sources));
  read_geodesics(*this, "geodesics", [&](Index first, Index count, const auto& to_row) {
    for (Index b = 0; b < block.cols; ++b) {
      const double* geodesics = to_row(sources[b]);
      for (Index a = 0; a < count; ++a) block(first + a, b) = geodesics[a];
    }
  });
  return block;
}

Matrix GeodesicSource::extend_training_rows(const Extension& extension, Index n, Index d) const {
  return extend(*this, extension, n, d, [n](Index row, Index count, const auto& to_row, double* g) {
    if (row + 8 < n && count <= kPanel) prefetch_doubles(to_row(row + 8), count);
    std::copy_n(to_row(row), count, g);
  });
}

Matrix GeodesicSource::extend_new_rows(const Extension& extension, const Neighbors& hops,
                                       Index d) const {
  return extend(*this, extension, hops.rows, d,
                [&](Index row, Index count, const auto& to_row, double* g) {
                  std::fill_n(g, count, kInf);
                  for (Index rank = 0; rank < hops.k; ++rank) {
                    const Neighbor hop = hops.at(row, rank);
                    const double* onward = to_row(hop.index);
                    for (Index a = 0; a < count; ++a) g[a] = std::min(g[a], onward[a] + hop.rdist);
                  }
                });
}

}  // namespace uncrease::detail

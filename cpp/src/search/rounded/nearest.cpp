#include "search/rounded/nearest.hpp"

#include <array>

namespace uncrease::detail {
namespace {

constexpr Index kBudget = Index{1} << 29;  // bytes

// A block takes up to 2 MiB, which is one huge page.
Index block_rows(const Rows& rows) {
  return std::min<Index>((Index{1} << 19) / rounded_words(rows.dims()) / kPanel, 32) * kPanel;
}

Buffer<Word> rounded_panels(const Rows& rows, Index first, Index last, const Vector& origin,
                            double scale) {
  const ByteKernels& kernels = rows.workers.kernels<ByteKernels>();
  const Index words = rounded_words(rows.dims());
  const Buffer<Word> panels(padded(last - first) * words);
  std::vector<Word> some(kPanel * words);
  std::array<const Word*, kPanel> listed;
  Vector point(rows.dims());
  for (Index at = first; at < last; at += kPanel) {
    for (Index lane = 0; lane < kPanel; ++lane) {
      const double* row = rows.encoded_point(std::min(at + lane, last - 1), point.data());
      kernels.round(row, origin.data(), scale, rows.dims(), words, &some[lane * words]);
      listed[lane] = &some[lane * words];
    }
    kernels.pack(listed.data(), kPanel, words, &panels[(at - first) * words]);
  }
  return panels;
}

}  // namespace

RoundedBlocks room_for(const Rows& rows) {
  const Index held = std::min(rows.size(), kBudget / (4 * rounded_words(rows.dims())));
  return RoundedBlocks(padded(held, block_rows(rows)) / block_rows(rows));
}

Neighbors nearest_rounded(MatrixView points, const Rows& rows, Index k, const Vector& origin,
                          double scale, const RoundedBlocks& kept) {
  const ByteKernels& kernels = rows.workers.kernels<ByteKernels>();
  const Index words = rounded_words(rows.dims());
  const Index count = padded(points.rows, ByteKernels::kRows);
  std::vector<Word> rounded(count * words);
  rows.workers.for_ranges(count, grain_for(2 * words), [&](Index first, Index last, Index) {
    for (Index i = first; i < last; ++i) {
      const double* point = i < points.rows ? points.row(i) : nullptr;
      kernels.round(point, origin.data(), scale, points.cols, words, &rounded[i * words]);
    }
  });
  Neighbors found(rows.size(), k);
  const Index block = block_rows(rows);
  const double factor = 1 / (scale * scale);
  rows.workers.for_ranges(rows.size(), block, [&](Index first, Index last, Index) {
    const auto round = [&] { return rounded_panels(rows, first, last, origin, scale); };
    const Buffer<Word> panels =
        first / block < size_of(kept) ? kept[first / block].get(round) : round();
    std::array<Node, kPanel> indices;
    std::array<float, 2 * kPanel> rdists;
    for (Index at = first; at < last; at += kPanel) {
      Workers::poll_after(count * words);
      kernels.nearest(rounded.data(), count, &panels[(at - first) * words], words, indices.data(),
                      rdists.data());
      for (Index lane = 0; lane < std::min(kPanel, last - at); ++lane) {
        for (Index rank = 0; rank < k; ++rank) {
          const double rdist = std::max(rdists[rank * kPanel + lane], 0.0F) * factor;
          found.set(at + lane, rank, {rdist, indices[lane]});
        }
      }
    }
  });
  return found;
}

}  // namespace uncrease::detail

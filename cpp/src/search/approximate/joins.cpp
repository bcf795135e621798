#include "search/approximate/joins.hpp"

#include <array>

namespace uncrease::detail {
namespace {

// The inner rows go past a panel in blocks that stay in the second-level cache.
constexpr Index kBlock = 512;

}  // namespace

struct Joins::Scratch {
  Scratch(Index dims, Index words)
      : point(dims), rounded((kBlock + kPanel) * words), panel(kPanel * words) {}

  Vector point;
  Buffer<Word> rounded;  // the rows that belong to another origin
  Buffer<Word> panel;
  Buffer<float> tile{kBlock * kPanel};
  std::array<const Word*, kBlock> inner;
  std::array<float, kBlock> limits;
  std::array<unsigned, 2 * kBlock> masks;
};

Joins::Joins(const Rows& rows, const InvertedFile& file, Index length)
    : lists(rows.size(), length, rows.workers),
      rows_(rows),
      file_(file),
      kernels_(rows.workers.kernels<ByteKernels>()),
      words_(rounded_words(rows.dims())),
      own_(rows.size() * words_) {
  rows.workers.for_ranges(rows.size(), 4 * grain_for(rows.dims()),
                          [&](Index from, Index to, Index) {
                            Vector point(rows.dims());
                            for (Index row = from; row < to; ++row) {
                              kernels_.round(rows.encoded_point(row, point.data()),
                                             file.origins.row(file.origin_of_row[row]), file.scale,
                                             rows.dims(), words_, &own_[row * words_]);
                            }
                          });
}

const Word* Joins::rounded(Node row, Node origin, Word* room, Vector& point) const {
  if (file_.origin_of_row[row] == origin) return &own_[row * words_];
  kernels_.round(rows_.encoded_point(row, point.data()), file_.origins.row(origin), file_.scale,
                 rows_.dims(), words_, room);
  return room;
}

// Row i has no pair with the lanes up to i + skipped, which are itself and the rows before it.
void Joins::offer_tile(const Node* rows, Index count, const Node* lanes, Index skipped,
                       Scratch& scratch) {
  std::array<std::array<std::int16_t, kBlock>, kPanel> offers;  // the rows, for each lane
  std::array<Index, kPanel> sizes{};
  for (Index i = 0; i < count; ++i) {
    const unsigned paired = i + skipped < 0 ? ~0U : ~1U << (i + skipped);
    for (unsigned mask = scratch.masks[2 * i + 1] & paired; mask != 0; mask &= mask - 1)
      offers[lowest_bit(mask)][sizes[lowest_bit(mask)]++] = static_cast<std::int16_t>(i);
    if ((scratch.masks[2 * i] & paired) == 0) continue;
    lists.offer_to(rows[i], [&](const auto& offer) {
      for (unsigned mask = scratch.masks[2 * i] & paired; mask != 0; mask &= mask - 1)
        offer(scratch.tile[i * kPanel + lowest_bit(mask)], lanes[lowest_bit(mask)]);
    });
    scratch.limits[i] = lists.limit(rows[i]);
  }
  for (Index lane = 0; lane < kPanel; ++lane) {
    if (sizes[lane] == 0) continue;
    lists.offer_to(lanes[lane], [&](const auto& offer) {
      for (Index at = 0; at < sizes[lane]; ++at)
        offer(scratch.tile[offers[lane][at] * kPanel + lane], rows[offers[lane][at]]);
    });
  }
}

void Joins::join(const Group& group, Scratch& scratch) {
  const Node* rows = group.rows.data();
  const Index size = size_of(group.rows);
  const auto fetch = [&](Index from, Index to) {
    for (Index i = from; i < std::min(to, size); ++i) {
      lists.prefetch_list(rows[i]);
      for (Index w = 0; w < std::min<Index>(words_, 112); w += 16)
        prefetch(&own_[rows[i] * words_ + w]);
    }
  };
  for (Index first = 0; first < group.inner; first += kBlock) {
    const Index count = std::min(kBlock, group.inner - first);
    const Index start = group.has_inner_pairs ? first : group.inner;
    fetch(start, start + kPanel);
    for (Index i = 0; i < padded(count, ByteKernels::kRows); ++i) {
      const Node row = rows[first + std::min(i, count - 1)];
      scratch.inner[i] = rounded(row, group.origin, &scratch.rounded[i * words_], scratch.point);
      scratch.limits[i] = lists.limit(row);
    }
    for (Index at = start; at < size; at += kPanel) {
      Workers::poll_after(count * words_ * 4);
      fetch(at + kPanel, at + 2 * kPanel);
      const Index lanes = std::min(kPanel, size - at);
      std::array<const Word*, kPanel> outer;
      std::array<float, kPanel> limits{};
      for (Index lane = 0; lane < lanes; ++lane) {
        Word* room = &scratch.rounded[(kBlock + lane) * words_];
        outer[lane] = at + lane < first + count
                          ? scratch.inner[at + lane - first]
                          : rounded(rows[at + lane], group.origin, room, scratch.point);
        limits[lane] = lists.limit(rows[at + lane]);
      }
      kernels_.pack(outer.data(), lanes, words_, scratch.panel.data());
      const Index before = std::min(count, at + lanes - 1 - first);
      kernels_.compare(scratch.inner.data(), scratch.limits.data(),
                       padded(before, ByteKernels::kRows), scratch.panel.data(), limits.data(),
                       lanes, words_, scratch.tile.data(), scratch.masks.data());
      offer_tile(rows + first, before, rows + at, first - at, scratch);
    }
  }
}

void Joins::run(Index count, Index grain, const std::function<void(Index, Group&)>& fill) {
  std::vector<std::unique_ptr<Scratch>> scratch(rows_.workers.count());
  rows_.workers.for_ranges(count, grain, [&](Index first, Index last, Index worker) {
    if (!scratch[worker]) scratch[worker] = std::make_unique<Scratch>(rows_.dims(), words_);
    Group group;
    for (Index next = first; next < last; ++next) {
      group.rows.clear();
      fill(next, group);
      join(group, *scratch[worker]);
    }
  });
}

}  // namespace uncrease::detail

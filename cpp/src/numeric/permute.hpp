// Reordering an array that is too large to hold twice.
#pragma once

#include <array>
#include <cstring>

#include "numeric/bits.hpp"
#include "numeric/buffer.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

/// Gives each of `count` cells of kWidth values the content that cell origin(cell) had before.
///
/// A permutation consists of cycles. Some cells are set aside, which cuts the cycles into chains
/// that threads can follow independently. The few short cycles that no cut met are followed last.
template <Index kWidth, class Origin>
void permute_cells(double* values, Index count, const Origin& origin, Workers& workers) {
  constexpr Index kSpacing = 127;  // a prime, so that the cuts share no stride with the cells
  constexpr Index kChains = 256;
  const Index cuts = (count + kSpacing - 1) / kSpacing;
  const Buffer<double> aside(cuts * kWidth);
  for (Index cut = 0; cut < cuts; ++cut)
    std::copy_n(values + cut * kSpacing * kWidth, kWidth, &aside[cut * kWidth]);

  std::vector<unsigned char> filled(count);
  // Fills the chains that start at `cells`, side by side so that their cache misses overlap. One
  // ends where saved(origin) gives a content that was set aside.
  const auto follow = [&](Indices cells, const auto& saved) {
    std::array<Index, kChains> origins;
    for (Index steps = 1; !cells.empty(); ++steps) {
      if (steps % 1024 == 0) workers.poll();
      for (std::size_t i = 0; i < cells.size(); ++i) origins[i] = origin(cells[i]);
      std::size_t open = 0;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        if (i + 8 < cells.size()) prefetch_doubles(values + origins[i + 8] * kWidth, kWidth);
        const double* last = saved(origins[i]);
        std::memcpy(values + cells[i] * kWidth,
                    last != nullptr ? last : values + origins[i] * kWidth, 8 * kWidth);
        filled[cells[i]] = 1;
        if (last == nullptr) cells[open++] = origins[i];
      }
      cells.resize(open);
    }
  };
  const Index grain = std::clamp<Index>(cuts / (2 * workers.count()), 1, kChains);
  workers.for_ranges(cuts, grain, [&](Index first, Index last, Index) {
    Indices starts;
    for (Index cut = first; cut < last; ++cut) starts.push_back(cut * kSpacing);
    follow(std::move(starts), [&](Index cell) {
      return cell % kSpacing == 0 ? &aside[cell / kSpacing * kWidth] : nullptr;
    });
  });
  std::array<double, kWidth> first;
  for (Index start = 0; start < count; ++start) {
    if (filled[start] != 0) continue;
    std::copy_n(values + start * kWidth, kWidth, first.data());
    follow({start}, [&](Index cell) { return cell == start ? first.data() : nullptr; });
  }
}

}  // namespace uncrease::detail

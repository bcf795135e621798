// In-place permutation of an array too large to copy. It only moves values, so no bit changes.
#pragma once

#include <array>
#include <cstring>

#include "numeric/bits.hpp"
#include "numeric/buffer.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

/// Permutes `count` items of kWidth values each, so that item i gets the old item origin(i).
///
/// Every kSpacing-th item is saved first, which cuts the permutation's cycles into chains that
/// threads can follow independently. The few short cycles without a saved item are followed last.
template <Index kWidth, class Origin>
void permute_items(double* values, Index count, const Origin& origin, Workers& workers) {
  constexpr Index kSpacing = 127;  // a prime, so that the cuts do not align with any stride
  constexpr Index kChains = 256;   // the most that one task interleaves
  const Index cuts = (count + kSpacing - 1) / kSpacing;
  const Buffer<double> cut_items(cuts * kWidth);
  for (Index cut = 0; cut < cuts; ++cut)
    std::copy_n(values + cut * kSpacing * kWidth, kWidth, &cut_items[cut * kWidth]);

  std::vector<unsigned char> filled(count);
  // Follows the chains that start at `items`, interleaved so that their cache misses overlap. A
  // chain ends where saved(origin) returns a saved item.
  const auto follow = [&](Indices items, const auto& saved) {
    std::array<Index, kChains> origins;
    for (Index steps = 1; !items.empty(); ++steps) {
      if (steps % 1024 == 0) workers.poll();
      for (std::size_t i = 0; i < items.size(); ++i) origins[i] = origin(items[i]);
      std::size_t open = 0;
      for (std::size_t i = 0; i < items.size(); ++i) {
        if (i + 8 < items.size()) prefetch_doubles(values + origins[i + 8] * kWidth, kWidth);
        const double* last = saved(origins[i]);
        std::memcpy(values + items[i] * kWidth,
                    last != nullptr ? last : values + origins[i] * kWidth, 8 * kWidth);
        filled[items[i]] = 1;
        if (last == nullptr) items[open++] = origins[i];
      }
      items.resize(open);
    }
  };
  const Index grain = std::clamp<Index>(cuts / (2 * workers.count()), 1, kChains);
  workers.for_ranges(cuts, grain, [&](Index first, Index last, Index) {
    Indices starts;
    for (Index cut = first; cut < last; ++cut) starts.push_back(cut * kSpacing);
    follow(std::move(starts), [&](Index item) {
      return item % kSpacing == 0 ? &cut_items[item / kSpacing * kWidth] : nullptr;
    });
  });
  std::array<double, kWidth> first;
  for (Index start = 0; start < count; ++start) {
    if (filled[start] != 0) continue;
    std::copy_n(values + start * kWidth, kWidth, first.data());
    follow({start}, [&](Index item) { return item == start ? first.data() : nullptr; });
  }
}

}  // namespace uncrease::detail

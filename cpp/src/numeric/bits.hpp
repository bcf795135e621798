// Bit scans and cache hints. They have internal linkage, so kernel files may use them too.
#pragma once

#include <cstdint>

namespace uncrease::detail {

static inline int lowest_bit(std::uint64_t mask) {
#if defined(__GNUC__) || defined(__clang__)
  return __builtin_ctzll(mask);
#else
  int bit = 0;
  while ((mask >> bit & 1U) == 0) ++bit;
  return bit;
#endif
}

static inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
  __builtin_prefetch(address);
  asm volatile("");  // without this, g++ removes calls to a function that only prefetches
#endif
}

static inline void prefetch_doubles(const double* values, std::int64_t count) {
  for (std::int64_t at = 0; at < count; at += 8) prefetch(values + at);
}

}  // namespace uncrease::detail

#include "search/filters/int16_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

using Pair = Int16Kernels::Pair;

constexpr Index kVectors = kPanel / kFloats;
// The sums of one panel of rows with this many points leave a quarter of the registers free.
constexpr Index kTilePoints = UNCREASE_X86_BYTES == 64 ? 12 : UNCREASE_X86_BYTES == 32 ? 3 : 1;
constexpr Index kChunk = 64;

void round_to_pairs(const double* __restrict values, const double* __restrict origin, double scale,
                    Index count, Index step, void* __restrict pairs) {
  auto* out = static_cast<char*>(pairs);
  for (Index first = 0; first < count; first += kChunk) {
    const Index size = lesser(kChunk, count - first);
    std::int16_t entries[kChunk] = {};
    for (Index f = 0; f < size; ++f) {  // truncating a positive number rounds it down
      const double shifted = (values[first + f] - origin[first + f]) * scale + 32768.5;
      entries[f] = static_cast<std::int16_t>(static_cast<std::int32_t>(shifted) - 32768);
    }
    if (step == 1) {
      memcpy(out + 2 * first, entries, sizeof(Pair) * ((size + 1) / 2));
      continue;
    }
    for (Index f = 0; f < size; f += 2)
      memcpy(out + 2 * (first + f) * step, entries + f, sizeof(Pair));
  }
}

template <bool PairInstruction>
UNCREASE_INLINE void sum_tile(const Pair* rows, const Pair* points, const std::int32_t* bases,
                              Index pairs, Ints (&sums)[kTilePoints][kVectors]) {
  UNCREASE_UNROLL
  for (Index i = 0; i < kTilePoints * kVectors; ++i)
    sums[i / kVectors][i % kVectors] = splat(bases[i / kVectors]);
  for (Index f = 0; f < pairs; ++f) {
    UNCREASE_UNROLL
    for (Index i = 0; i < kTilePoints; ++i) {
      const Ints point = splat(points[i * pairs + f]);
      UNCREASE_UNROLL
      for (Index v = 0; v < kVectors; ++v) {
        sums[i][v] = add_pair_products<PairInstruction>(
            point, load_as<Ints>(rows + f * kPanel + v * kFloats), sums[i][v]);
      }
    }
  }
}

template <bool PairInstruction>
Index compare_with(const Pair* panel, const Pair* points, const std::int32_t* bases, Index count,
                   Index pairs, std::int32_t margin, Node* kept, std::int32_t* tile, Node* least) {
  Ints lowest[kVectors];
  for (Ints& lanes : lowest) lanes = splat(INT32_MAX - margin);
  Node size = 0;
  for (Node first = 0; first < count; first += kTilePoints) {
    Ints sums[kTilePoints][kVectors];
    sum_tile<PairInstruction>(panel, points + first * pairs, bases + first, pairs, sums);
    unsigned near = 0;
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      Ints low = sums[0][v];
      UNCREASE_UNROLL
      for (Index i = 1; i < kTilePoints; ++i) low = lesser(sums[i][v], low);
      near |= below(low, lowest[v] + margin);
      lowest[v] = lesser(low, lowest[v]);
    }
    if (near == 0) continue;
    UNCREASE_UNROLL
    for (Node i = 0; i < kTilePoints; ++i, ++size) {
      kept[size] = first + i;
      UNCREASE_UNROLL
      for (Index v = 0; v < kVectors; ++v) store(tile + size * kPanel + v * kFloats, sums[i][v]);
    }
  }
  Ints places[kVectors] = {};
  for (Node place = 0; place < size; ++place) {
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      const auto sums = load_as<Ints>(tile + place * kPanel + v * kFloats);
      places[v] = sums == lowest[v] ? splat(place) : places[v];
    }
  }
  for (Index v = 0; v < kVectors; ++v) store(least + v * kFloats, places[v]);
  return size;
}

template <class... Arguments>
Index compare(Arguments... arguments) {
  return has_pair_instruction() ? compare_with<true>(arguments...)
                                : compare_with<false>(arguments...);
}

Index below_limits(const std::int32_t* __restrict tile, Index count,
                   const std::int32_t* __restrict limits, Node* __restrict places,
                   unsigned* __restrict rows) {
  Index found = 0;
  for (Node place = 0; place < count; ++place, tile += kPanel) {
    unsigned mask = 0;
    UNCREASE_UNROLL
    for (Index at = 0; at < kPanel; at += kFloats) {
      mask |= below(load_as<Ints>(tile + at), load_as<Ints>(limits + at)) << at;
    }
    places[found] = place;
    rows[found] = mask;
    found += mask != 0 ? 1 : 0;
  }
  return found;
}

}  // namespace

const Int16Kernels Int16Kernels::UNCREASE_LEVEL = {round_to_pairs, detail::compare,
                                                   detail::below_limits};

}  // namespace uncrease::detail

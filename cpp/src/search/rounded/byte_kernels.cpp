#include "search/rounded/byte_kernels.hpp"

#include "numeric/lanes.hpp"

#if UNCREASE_LANE_BYTES == 16 && defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace uncrease::detail {
namespace {

using Word = ByteKernels::Word;

constexpr Index kHeader = ByteKernels::kHeader;
constexpr Index kRows = ByteKernels::kRows;
constexpr Index kGroup = 2 * kFloats;
// The words of the header: the size of an integer step, the squared norm, and the row's part in
// taking kBias out of a product again.
constexpr Index kUnit = 0;
constexpr Index kSquare = 1;
constexpr Index kCorrection = 2;
// Entries are within +-63 and are stored with this added, so they suit signed and unsigned bytes.
constexpr std::int32_t kBias = 64;
constexpr std::int32_t kLargest = 63;
constexpr double kLongest = 181;
// A row is first rounded to +-kFine, so that its norm is a sum of integers.
constexpr std::int32_t kFine = 511;

#if UNCREASE_LANE_BYTES > 0
using Halves = std::uint16_t __attribute__((vector_size(UNCREASE_LANE_BYTES)));
using Unsigned = std::uint32_t __attribute__((vector_size(UNCREASE_LANE_BYTES)));
#else
using Unsigned = std::uint32_t;
#endif

double largest_difference(const double* row, const double* origin, Index dims) {
  Doubles most[4] = {};
  Index f = 0;
  for (; f + 4 * kDoubles <= dims; f += 4 * kDoubles) {
    UNCREASE_UNROLL
    for (Index v = 0; v < 4; ++v) {
      const Doubles difference = load(row + f + v * kDoubles) - load(origin + f + v * kDoubles);
      most[v] = greater(most[v], greater(difference, -difference));
    }
  }
  double lanes[kDoubles];
  store(lanes, greater(greater(most[0], most[1]), greater(most[2], most[3])));
  double largest = 0;
  for (const double lane : lanes) largest = greater(largest, lane);
  for (; f < dims; ++f) largest = greater(largest, fabs(row[f] - origin[f]));
  return largest;
}

void round_row(const double* __restrict row, const double* __restrict origin, double scale,
               Index dims, Index words, Word* __restrict out) {
  if (row == nullptr) {
    memset(out, 0, words * sizeof(Word));
    out[kSquare] = bits_as<Word>(static_cast<float>(kInfinity));
    return;
  }
  const double factor = kFine / greater(largest_difference(row, origin, dims), 0x1p-1000);
  std::int16_t fine[ByteKernels::kMostColumns];
  for (Index f = 0; f < dims; ++f) {  // truncating a positive number rounds it down
    const double shifted = (row[f] - origin[f]) * factor + (kFine + 1.5);
    fine[f] = static_cast<std::int16_t>(static_cast<std::int32_t>(shifted) - (kFine + 1));
  }
  std::int32_t fine_square = 1;
  for (Index f = 0; f < dims; ++f) fine_square += fine[f] * fine[f];
  // Rounding adds at most half a step in each column to the length.
  const double length = kLongest - sqrt(static_cast<double>(dims)) / 2;
  const auto ratio = static_cast<std::int16_t>(
      65536 * lesser(length / sqrt(static_cast<double>(fine_square)), 1.0 * kLargest / kFine));
  for (Index f = 0; f < dims; ++f)
    fine[f] = static_cast<std::int16_t>((fine[f] * ratio + 32768) >> 16);
  std::int32_t square = 0;
  std::int32_t sum = 0;
  auto* __restrict bytes = reinterpret_cast<unsigned char*>(out + kHeader);
  for (Index f = 0; f < dims; ++f) square += fine[f] * fine[f];
  for (Index f = 0; f < dims; ++f) sum += fine[f];
  for (Index f = 0; f < dims; ++f) bytes[f] = static_cast<unsigned char>(fine[f] + kBias);
  memset(bytes + dims, 0, 4 * (words - kHeader) - dims);
  // Within these limits, float32 neither underflows nor overflows in a distance.
  const auto unit =
      static_cast<float>(lesser(greater(65536.0 / ratio / factor * scale, 0x1p-55), 0x1p45));
  out[kUnit] = bits_as<Word>(unit);
  out[kSquare] = bits_as<Word>(unit * unit * static_cast<float>(square));
  out[kCorrection] = static_cast<std::uint16_t>(-kBias * (sum + kBias / 2 * dims));
  out[kHeader - 1] = 0;
}

void pack(const Word* const* rows, Index count, Index words, Word* panel) {
  for (Index lane = 0; lane < padded(count, kGroup); lane += 4) {
    const Word* from[4];
    for (Index i = 0; i < 4; ++i) from[i] = rows[lesser(lane + i, count - 1)];
#if UNCREASE_X86_BYTES > 0
    for (Index w = 0; w < words; w += 4) {
      __m128 t[4];
      UNCREASE_UNROLL
      for (Index i = 0; i < 4; ++i) t[i] = load_as<__m128>(from[i] + w);
      _MM_TRANSPOSE4_PS(t[0], t[1], t[2], t[3]);
      UNCREASE_UNROLL
      for (Index i = 0; i < 4; ++i) store(panel + (w + i) * kPanel + lane, t[i]);
    }
#else
    for (Index w = 0; w < words; ++w) {
      for (Index i = 0; i < 4; ++i) panel[w * kPanel + lane + i] = from[i][w];
    }
#endif
  }
  for (Index lane = count; lane < kPanel; ++lane)
    panel[kSquare * kPanel + lane] = bits_as<Word>(static_cast<float>(kInfinity));
}

// Whether the CPU adds four products of bytes to a word in one instruction: VNNI, or Arm's sdot.
bool has_dot_instruction() {
#if UNCREASE_X86_BYTES == 64
  return cpu_features().vnni;
#elif UNCREASE_LANE_BYTES == 16 && defined(__ARM_FEATURE_DOTPROD)
  return true;
#elif UNCREASE_LANE_BYTES == 16 && defined(HWCAP_ASIMDDP)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

// Adds the products of the bytes in each word. Without the instruction, each half of a word
// collects two of the four. Intrinsics for it would need the whole level compiled for it.
template <bool Dot>
UNCREASE_INLINE Unsigned add_products(Unsigned a, Unsigned b, Unsigned sum) {
#if UNCREASE_X86_BYTES == 64
  if (Dot) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
  }
#elif UNCREASE_LANE_BYTES == 16 && defined(__ARM_FEATURE_DOTPROD)
  if (Dot) {
    asm("sdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(a), "w"(b));
    return sum;
  }
#elif UNCREASE_LANE_BYTES == 16 && defined(HWCAP_ASIMDDP)
  if (Dot) {
    asm(".arch armv8.2-a+dotprod\n\tsdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(a), "w"(b));
    return sum;
  }
#endif
#if UNCREASE_LANE_BYTES > 0
#if UNCREASE_X86_BYTES == 64
  const auto pairs =
      bits_as<Halves>(_mm512_maddubs_epi16(bits_as<__m512i>(a), bits_as<__m512i>(b)));
#elif UNCREASE_X86_BYTES == 32
  const auto pairs =
      bits_as<Halves>(_mm256_maddubs_epi16(bits_as<__m256i>(a), bits_as<__m256i>(b)));
#else
  const auto x = bits_as<Halves>(a);
  const auto y = bits_as<Halves>(b);
  const Halves pairs = (x & 0xFF) * (y & 0xFF) + (x >> 8) * (y >> 8);
#endif
  return bits_as<Unsigned>(bits_as<Halves>(sum) + pairs);
#else
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += (a >> shift & 0xFFU) * (b >> shift & 0xFFU);
  return sum;
#endif
}

// Calls use(row, vector, rdists) with the distances from kRows rows to two vectors of lanes.
template <bool Dot, class Use>
UNCREASE_INLINE void for_tile(const Word* const* rows, const Word* lanes, Index words, Use use) {
  Unsigned sums[kRows][2] = {};
  for (Index w = kHeader; w < words; ++w) {
    const auto first = load_as<Unsigned>(lanes + w * kPanel);
    const auto second = load_as<Unsigned>(lanes + w * kPanel + kFloats);
    UNCREASE_UNROLL
    for (Index r = 0; r < kRows; ++r) {
      const auto word = bits_as<Unsigned>(splat(rows[r][w]));
      sums[r][0] = add_products<Dot>(word, first, sums[r][0]);
      sums[r][1] = add_products<Dot>(word, second, sums[r][1]);
    }
  }
  UNCREASE_UNROLL
  for (Index i = 0; i < 2 * kRows; ++i) {
    const Word* row = rows[i / 2];
    const Word* own = lanes + i % 2 * kFloats;
    const Unsigned sum = sums[i / 2][i % 2];
    const Unsigned total = sum + load_as<Unsigned>(own + kCorrection * kPanel) +
                           bits_as<Unsigned>(splat(row[kCorrection]));
    const bool in_halves = !Dot && UNCREASE_LANE_BYTES > 0;
    const Ints product = bits_as<Ints>((total << 16U) + (in_halves ? sum : Unsigned{})) >> 16;
    const Floats units = 2 * bits_as<float>(row[kUnit]) * load_as<Floats>(own + kUnit * kPanel);
    const Floats squares = bits_as<float>(row[kSquare]) + load_as<Floats>(own + kSquare * kPanel);
    use(i / 2, i % 2, squares - units * to_floats(product));
  }
}

template <bool Dot>
void compare_with(const Word* const* rows, const float* limits, Index count, const Word* panel,
                  const float* lane_limits, Index lanes, Index words, float* tile,
                  unsigned* masks) {
  constexpr unsigned kAll = ~0U >> (32 - kFloats);
  memset(masks, 0, 2 * count * sizeof(unsigned));
  for (Index first = 0; first < count; first += kRows) {
    for (Index group = 0; group < lanes; group += kGroup) {
      const auto use = [&](Index r, Index v, Floats rdists) UNCREASE_INLINE_LAMBDA {
        const Index row = first + r;
        const Index lane = group + v * kFloats;
        store(tile + row * kPanel + lane, rdists);
        masks[2 * row] |= (below(splat(limits[row]), rdists) ^ kAll) << lane;
        masks[2 * row + 1] |= (below(load(lane_limits + lane), rdists) ^ kAll) << lane;
      };
      for_tile<Dot>(rows + first, panel + group, words, use);
    }
  }
}

template <bool Dot>
void nearest_with(const Word* points, Index count, const Word* panel, Index words, Node* indices,
                  float* rdists) {
  const Floats far = splat(static_cast<float>(kInfinity));
  for (Index group = 0; group < kPanel; group += kGroup) {
    Floats least[2] = {far, far};
    Floats next[2] = {far, far};
    Ints places[2] = {};
    for (Index first = 0; first < count; first += kRows) {
      const Word* rows[kRows];
      for (Index r = 0; r < kRows; ++r) rows[r] = points + (first + r) * words;
      const auto use = [&](Index r, Index v, Floats own) UNCREASE_INLINE_LAMBDA {
        places[v] = own < least[v] ? splat(static_cast<Node>(first + r)) : places[v];
        next[v] = lesser(next[v], greater(least[v], own));
        least[v] = lesser(least[v], own);
      };
      for_tile<Dot>(rows, panel + group, words, use);
    }
    for (Index v = 0; v < 2; ++v) {
      store(indices + group + v * kFloats, places[v]);
      store(rdists + group + v * kFloats, least[v]);
      store(rdists + kPanel + group + v * kFloats, next[v]);
    }
  }
}

template <class... Arguments>
void compare(Arguments... arguments) {
  has_dot_instruction() ? compare_with<true>(arguments...) : compare_with<false>(arguments...);
}

template <class... Arguments>
void nearest(Arguments... arguments) {
  has_dot_instruction() ? nearest_with<true>(arguments...) : nearest_with<false>(arguments...);
}

}  // namespace

const ByteKernels ByteKernels::UNCREASE_LEVEL = {round_row, detail::pack, detail::compare,
                                                 detail::nearest};

}  // namespace uncrease::detail

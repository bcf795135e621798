// SIMD types and operations at the width of this translation unit. Only for *_kernels.cpp.
//
// Everything here has internal linkage, and kernel files use no standard templates: the linker
// could otherwise hand a baseline caller the AVX-512 copy of a shared inline function.
#pragma once

#include <math.h>    // NOLINT(modernize-deprecated-headers): no inline overloads
#include <string.h>  // NOLINT(modernize-deprecated-headers)

#if UNCREASE_LANE_BYTES > 0 && defined(__SSE2__)
#include <immintrin.h>
#endif

#include "numeric/bits.hpp"
#include "numeric/cpu.hpp"
#include "numeric/kernel_types.hpp"

#if defined(__GNUC__) || defined(__clang__)
#define UNCREASE_INLINE inline __attribute__((always_inline))
#define UNCREASE_INLINE_LAMBDA __attribute__((always_inline))
#define UNCREASE_UNROLL _Pragma("GCC unroll 32")
#else
#define UNCREASE_INLINE inline
#define UNCREASE_INLINE_LAMBDA
#define UNCREASE_UNROLL
#endif

// The width at which this target has native instructions; 0 where only portable code applies.
#if (UNCREASE_LANE_BYTES == 64 && defined(__AVX512DQ__)) || \
    (UNCREASE_LANE_BYTES == 32 && defined(__AVX2__)) ||     \
    (UNCREASE_LANE_BYTES == 16 && defined(__SSE2__))
#define UNCREASE_X86_BYTES UNCREASE_LANE_BYTES
#else
#define UNCREASE_X86_BYTES 0
#endif

namespace uncrease::detail {
namespace {

#if UNCREASE_LANE_BYTES > 0
using Doubles = double __attribute__((vector_size(UNCREASE_LANE_BYTES)));
using Floats = float __attribute__((vector_size(UNCREASE_LANE_BYTES)));
using Longs = std::int64_t __attribute__((vector_size(UNCREASE_LANE_BYTES)));
using Ints = std::int32_t __attribute__((vector_size(UNCREASE_LANE_BYTES)));
#else
using Doubles = double;
using Floats = float;
using Longs = std::int64_t;
using Ints = std::int32_t;
#endif

inline constexpr Index kDoubles = sizeof(Doubles) / 8;
inline constexpr Index kFloats = sizeof(Floats) / 4;
inline constexpr double kInfinity = HUGE_VAL;

template <class To, class From>
UNCREASE_INLINE To load_as(const From* from) {
  To to;
  memcpy(&to, from, sizeof to);
  return to;
}
template <class To, class From>
UNCREASE_INLINE To bits_as(From from) {
  return load_as<To>(&from);
}
UNCREASE_INLINE Doubles load(const double* from) { return load_as<Doubles>(from); }
UNCREASE_INLINE Floats load(const float* from) { return load_as<Floats>(from); }
template <class To, class Lanes>
UNCREASE_INLINE void store(To* to, Lanes lanes) {
  memcpy(to, &lanes, sizeof lanes);
}

// Broadcasts a scalar to all lanes. Subtracting +0.0 preserves every value, including -0.0.
UNCREASE_INLINE Doubles splat(double value) { return value - Doubles{}; }
UNCREASE_INLINE Floats splat(float value) { return value - Floats{}; }
UNCREASE_INLINE Ints splat(std::int32_t value) { return value - Ints{}; }

template <class Lanes>
UNCREASE_INLINE Lanes lesser(Lanes a, Lanes b) {
  return a < b ? a : b;
}
template <class Lanes>
UNCREASE_INLINE Lanes greater(Lanes a, Lanes b) {
  return a > b ? a : b;
}

#if UNCREASE_X86_BYTES == 64
UNCREASE_INLINE Doubles greater(Doubles a, Doubles b) { return _mm512_maskz_max_pd(0xFF, a, b); }
UNCREASE_INLINE Floats greater(Floats a, Floats b) { return _mm512_maskz_max_ps(0xFFFF, a, b); }
UNCREASE_INLINE Doubles root(Doubles a) { return _mm512_maskz_sqrt_pd(0xFF, a); }
UNCREASE_INLINE Floats fused(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
UNCREASE_INLINE unsigned below(Doubles a, Doubles b) { return _mm512_cmplt_pd_mask(a, b); }
UNCREASE_INLINE unsigned below(Floats a, Floats b) { return _mm512_cmplt_ps_mask(a, b); }
UNCREASE_INLINE unsigned below(Ints a, Ints b) {
  return _mm512_cmplt_epi32_mask(bits_as<__m512i>(a), bits_as<__m512i>(b));
}
#elif UNCREASE_X86_BYTES == 32
UNCREASE_INLINE Doubles lesser(Doubles a, Doubles b) { return _mm256_min_pd(a, b); }
UNCREASE_INLINE Doubles greater(Doubles a, Doubles b) { return _mm256_max_pd(a, b); }
UNCREASE_INLINE Floats lesser(Floats a, Floats b) { return _mm256_min_ps(a, b); }
UNCREASE_INLINE Floats greater(Floats a, Floats b) { return _mm256_max_ps(a, b); }
UNCREASE_INLINE Doubles root(Doubles a) { return _mm256_sqrt_pd(a); }
UNCREASE_INLINE Floats fused(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
UNCREASE_INLINE unsigned below(Doubles a, Doubles b) {
  return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}
UNCREASE_INLINE unsigned below(Floats a, Floats b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}
UNCREASE_INLINE unsigned below(Ints a, Ints b) {
  return _mm256_movemask_ps(bits_as<Floats>(a < b));
}
#elif UNCREASE_X86_BYTES == 16
UNCREASE_INLINE Doubles lesser(Doubles a, Doubles b) { return _mm_min_pd(a, b); }
UNCREASE_INLINE Doubles greater(Doubles a, Doubles b) { return _mm_max_pd(a, b); }
UNCREASE_INLINE Floats lesser(Floats a, Floats b) { return _mm_min_ps(a, b); }
UNCREASE_INLINE Floats greater(Floats a, Floats b) { return _mm_max_ps(a, b); }
UNCREASE_INLINE Doubles root(Doubles a) { return _mm_sqrt_pd(a); }
UNCREASE_INLINE Floats fused(Floats a, Floats b, Floats c) { return a * b + c; }
UNCREASE_INLINE unsigned below(Doubles a, Doubles b) { return _mm_movemask_pd(_mm_cmplt_pd(a, b)); }
UNCREASE_INLINE unsigned below(Floats a, Floats b) { return _mm_movemask_ps(_mm_cmplt_ps(a, b)); }
UNCREASE_INLINE unsigned below(Ints a, Ints b) { return _mm_movemask_ps(bits_as<Floats>(a < b)); }
#elif UNCREASE_LANE_BYTES > 0
UNCREASE_INLINE Doubles root(Doubles a) {
  for (Index lane = 0; lane < kDoubles; ++lane) a[lane] = sqrt(a[lane]);
  return a;
}
UNCREASE_INLINE Floats fused(Floats a, Floats b, Floats c) { return a * b + c; }
template <class Lanes>
UNCREASE_INLINE unsigned below(Lanes a, Lanes b) {
  unsigned mask = 0;
  for (unsigned lane = 0; lane < sizeof a / sizeof a[0]; ++lane) {
    mask |= (a[lane] < b[lane] ? 1U : 0U) << lane;
  }
  return mask;
}
#else
UNCREASE_INLINE Doubles root(Doubles a) { return sqrt(a); }
UNCREASE_INLINE Floats fused(Floats a, Floats b, Floats c) { return a * b + c; }
template <class Lanes>
UNCREASE_INLINE unsigned below(Lanes a, Lanes b) {
  return a < b ? 1U : 0U;
}
#endif
// below(a, b) has bit i set where a[i] < b[i]. fused(a, b, c) is a * b + c with one rounding or
// two, so only filters may use it, never exact results.

UNCREASE_INLINE Floats to_floats(Ints values) {
#if UNCREASE_LANE_BYTES > 0
  return __builtin_convertvector(values, Floats);
#else
  return static_cast<float>(values);
#endif
}

/// Whether the CPU has VNNI, which does add_pair_products in one instruction, with the same result.
UNCREASE_INLINE bool has_pair_instruction() {
#if UNCREASE_X86_BYTES == 64
  return cpu_features().vnni;
#else
  return false;
#endif
}

/// Takes each lane as two 16-bit integers, and adds both products to the sum.
template <bool PairInstruction>
UNCREASE_INLINE Ints add_pair_products(Ints a, Ints b, Ints sum) {
#if UNCREASE_X86_BYTES == 64
  if (PairInstruction) {  // an intrinsic would need the whole level compiled for it
    asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
  }
  return sum + bits_as<Ints>(_mm512_madd_epi16(bits_as<__m512i>(a), bits_as<__m512i>(b)));
#elif UNCREASE_X86_BYTES == 32
  return sum + bits_as<Ints>(_mm256_madd_epi16(bits_as<__m256i>(a), bits_as<__m256i>(b)));
#elif UNCREASE_X86_BYTES == 16
  return sum + bits_as<Ints>(_mm_madd_epi16(bits_as<__m128i>(a), bits_as<__m128i>(b)));
#else
  const auto low = [](Ints pair) { return ((pair & 0xFFFF) ^ 0x8000) - 0x8000; };
  return sum + low(a) * low(b) + (a >> 16) * (b >> 16);
#endif
}

UNCREASE_INLINE bool any_bit(Longs bits) {
#if UNCREASE_X86_BYTES == 64
  return _mm512_test_epi64_mask(bits_as<__m512i>(bits), bits_as<__m512i>(bits)) != 0;
#elif UNCREASE_X86_BYTES == 32
  return _mm256_testz_si256(bits_as<__m256i>(bits), bits_as<__m256i>(bits)) == 0;
#else
  std::int64_t lanes[kDoubles];
  store(lanes, bits);
  std::int64_t all = 0;
  for (const std::int64_t lane : lanes) all |= lane;
  return all != 0;
#endif
}

}  // namespace
}  // namespace uncrease::detail

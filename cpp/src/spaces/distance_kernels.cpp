#include "spaces/distance_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

struct Squared {
  template <class Lanes>
  static UNCREASE_INLINE Lanes term(Lanes difference) {
    return difference * difference;
  }
};

struct Absolute {
  template <class Lanes>
  static UNCREASE_INLINE Lanes term(Lanes difference) {
    return greater(difference, -difference);
  }
};

// Counts the differences that are not NaN, which is the only one whose square is not at least 0.
struct Known {
  template <class Lanes>
  static UNCREASE_INLINE Lanes term(Lanes difference) {
    return Squared::term(difference) >= Lanes{} ? 1 - Lanes{} : Lanes{};
  }
};

// Skips missing values. No term is negative, and greater(NaN, 0) is 0.
template <class Norm>
struct Observed {
  template <class Lanes>
  static UNCREASE_INLINE Lanes term(Lanes difference) {
    return greater(Norm::term(difference), Lanes{});
  }
};

// Sums term(feature, lanes) over the features, for `Wide` vectors side by side.
template <int Wide, bool Resume = false, class Term>
UNCREASE_INLINE void sum_features(const double* panel, Index stride, Index dims, double* rdists,
                                  Term term) {
  Doubles sums[Wide];
  UNCREASE_UNROLL
  for (int v = 0; v < Wide; ++v) sums[v] = Resume ? load(rdists + v * kDoubles) : Doubles{};
  for (Index f = 0; f < dims; ++f) {
    UNCREASE_UNROLL
    for (int v = 0; v < Wide; ++v) sums[v] += term(f, load(panel + f * stride + v * kDoubles));
  }
  UNCREASE_UNROLL
  for (int v = 0; v < Wide; ++v) store(rdists + v * kDoubles, sums[v]);
}

template <class Term>
UNCREASE_INLINE void sum_panel(const double* panel, Index stride, Index count, Index dims,
                               double* rdists, Term term) {
  for (Index at = 0; at < count;) {
    const Index vectors = (count - at + kDoubles - 1) / kDoubles;
    const Index wide = vectors >= 8 ? 8 : vectors >= 4 ? 4 : vectors >= 2 ? 2 : 1;
    if (wide == 8) sum_features<8>(panel + at, stride, dims, rdists + at, term);
    if (wide == 4) sum_features<4>(panel + at, stride, dims, rdists + at, term);
    if (wide == 2) sum_features<2>(panel + at, stride, dims, rdists + at, term);
    if (wide == 1) sum_features<1>(panel + at, stride, dims, rdists + at, term);
    at += wide * kDoubles;
  }
}

template <class Norm>
unsigned panel_rdists(const double* query, const double* panel, Index stride, Index count,
                      Index dims, double limit, double* rdists) {
  sum_panel(panel, stride, count, dims, rdists,
            [query](Index f, Doubles point) { return Norm::term(query[f] - point); });
  unsigned beyond = 0;
  for (Index at = 0; at < count; at += kDoubles) {
    beyond |= below(splat(limit), load(rdists + at)) << at;
  }
  return ~beyond & (~0U >> (kPanel - count));
}

template <class Norm>
void add_panel(const double* query, const double* panel, Index dims, double* rdists) {
  constexpr int kWide = kDoubles > 4 ? kPanel / kDoubles : 8;
  for (Index at = 0; at < kPanel; at += kWide * kDoubles) {
    sum_features<kWide, true>(
        panel + at, kPanel, dims, rdists + at,
        [query](Index f, Doubles point) { return Norm::term(query[f] - point); });
  }
}

template <class Norm>
void box_rdists(const double* panel, Index stride, Index count, Index dims, const double* low,
                const double* high, double* rdists) {
  sum_panel(panel, stride, count, dims, rdists, [low, high](Index f, Doubles point) {
    return Norm::term(point - lesser(greater(point, splat(low[f])), splat(high[f])));
  });
}

template <class Norm>
void nearest_two(const double* panel, const double* points, const double* offsets, Index count,
                 Index dims, double* rdists, double* indices) {
  constexpr int kWide = 4;
  for (Index at = 0; at < kPanel; at += kWide * kDoubles) {
    Doubles least[2][kWide];
    Doubles places[2][kWide] = {};
    for (int v = 0; v < kWide; ++v) least[0][v] = least[1][v] = splat(kInfinity);
    for (Index k = 0; k < count; ++k) {
      double sums[kWide * kDoubles];
      const double* point = points + k * dims;
      sum_features<kWide>(panel + at, kPanel, dims, sums,
                          [point](Index f, Doubles row) { return Norm::term(row - point[f]); });
      const Doubles place = splat(static_cast<double>(k));
      UNCREASE_UNROLL
      for (int v = 0; v < kWide; ++v) {
        const Doubles sum = load(sums + v * kDoubles) + (offsets != nullptr ? offsets[k] : 0);
        const auto wins = sum < least[0][v];
        places[1][v] = wins ? places[0][v] : sum < least[1][v] ? place : places[1][v];
        places[0][v] = wins ? place : places[0][v];
        least[1][v] = lesser(least[1][v], greater(least[0][v], sum));
        least[0][v] = lesser(least[0][v], sum);
      }
    }
    for (int i = 0; i < 2 * kWide; ++i) {
      const Index to = i / kWide * kPanel + at + i % kWide * kDoubles;
      store(rdists + to, least[i / kWide][i % kWide]);
      store(indices + to, places[i / kWide][i % kWide]);
    }
  }
}

#if UNCREASE_LANE_BYTES >= 32
using Four = double __attribute__((vector_size(32)));

UNCREASE_INLINE Four load_four(const double* cells) { return load_as<Four>(cells); }
UNCREASE_INLINE Four load_four(const float* cells) { return _mm256_cvtps_pd(_mm_loadu_ps(cells)); }
#endif

// Four pairs at once hide the latency of the ordered additions.
template <class Norm, class Cell>
UNCREASE_INLINE void four_rdists(const Cell* const* a, const Cell* const* b, Index dims,
                                 double* rdists) {
  Index f = 0;
#if UNCREASE_LANE_BYTES >= 32
  // Terms are computed along the features, then transposed so that each lane sums one pair.
  Four sums = {};
  for (; f + 4 <= dims; f += 4) {
    Four t[4];
    UNCREASE_UNROLL
    for (int i = 0; i < 4; ++i) t[i] = Norm::term(load_four(a[i] + f) - load_four(b[i] + f));
    const Four even[] = {_mm256_unpacklo_pd(t[0], t[1]), _mm256_unpacklo_pd(t[2], t[3])};
    const Four odd[] = {_mm256_unpackhi_pd(t[0], t[1]), _mm256_unpackhi_pd(t[2], t[3])};
    sums += _mm256_permute2f128_pd(even[0], even[1], 0x20);
    sums += _mm256_permute2f128_pd(odd[0], odd[1], 0x20);
    sums += _mm256_permute2f128_pd(even[0], even[1], 0x31);
    sums += _mm256_permute2f128_pd(odd[0], odd[1], 0x31);
  }
  double total[4] = {sums[0], sums[1], sums[2], sums[3]};
#else
  double total[4] = {};
#endif
  for (; f < dims; ++f) {
    UNCREASE_UNROLL
    for (int i = 0; i < 4; ++i) total[i] += Norm::term(double{a[i][f]} - double{b[i][f]});
  }
  UNCREASE_UNROLL
  for (int i = 0; i < 4; ++i) rdists[i] = total[i];
}

#if UNCREASE_X86_BYTES == 64
// Row i of the result holds entry i of each row.
UNCREASE_INLINE void transpose(Doubles (&t)[8]) {
  constexpr __mmask8 kAll = 0xFF;  // the forms without a mask draw a false warning from g++ 12
  Doubles s[8];
  UNCREASE_UNROLL
  for (int i = 0; i < 4; ++i) {
    s[i] = _mm512_maskz_unpacklo_pd(kAll, t[2 * i], t[2 * i + 1]);
    s[i + 4] = _mm512_maskz_unpackhi_pd(kAll, t[2 * i], t[2 * i + 1]);
  }
  UNCREASE_UNROLL
  for (int i = 0; i < 2; ++i) {
    const Doubles* from = s + 4 * i;
    const Doubles low[] = {_mm512_maskz_shuffle_f64x2(kAll, from[0], from[1], 0x88),
                           _mm512_maskz_shuffle_f64x2(kAll, from[2], from[3], 0x88)};
    const Doubles high[] = {_mm512_maskz_shuffle_f64x2(kAll, from[0], from[1], 0xDD),
                            _mm512_maskz_shuffle_f64x2(kAll, from[2], from[3], 0xDD)};
    t[i] = _mm512_maskz_shuffle_f64x2(kAll, low[0], low[1], 0x88);
    t[i + 2] = _mm512_maskz_shuffle_f64x2(kAll, high[0], high[1], 0x88);
    t[i + 4] = _mm512_maskz_shuffle_f64x2(kAll, low[0], low[1], 0xDD);
    t[i + 6] = _mm512_maskz_shuffle_f64x2(kAll, high[0], high[1], 0xDD);
  }
}

// Features beyond the last add zeros, which changes no bit.
template <class Norm>
UNCREASE_INLINE Doubles eight_rdists(const double* const* a, const double* const* b, Index dims) {
  Doubles sums = {};
  for (Index f = 0; f < dims; f += 8) {
    const Index left = lesser<Index>(dims - f, 8);
    const auto mask = static_cast<__mmask8>(0xFFU >> (8 - left));
    Doubles t[8];
    UNCREASE_UNROLL
    for (int i = 0; i < 8; ++i) {
      const Doubles x = _mm512_maskz_loadu_pd(mask, a[i] + f);
      const Doubles y = _mm512_maskz_loadu_pd(mask, b[i] + f);
      if (f + 48 < dims) prefetch(a[i] + f + 48);
      t[i] = _mm512_maskz_mov_pd(mask, Norm::term(x - y));
    }
    transpose(t);
    UNCREASE_UNROLL
    for (const Doubles& terms : t) sums += terms;
  }
  return sums;
}
#endif

// left(i) and right(i) return the points of pair i. The last pair is repeated to fill a batch.
template <class Norm, class Left, class Right>
UNCREASE_INLINE void rdists_of_pairs(Left left, Right right, Index count, Index dims,
                                     double* rdists) {
  Index first = 0;
#if UNCREASE_X86_BYTES == 64
  for (; dims >= 16 && count - first > 4; first += 8) {
    const double* a[8];
    const double* b[8];
    UNCREASE_UNROLL
    for (int i = 0; i < 8; ++i) {
      a[i] = left(lesser(first + i, count - 1));
      b[i] = right(lesser(first + i, count - 1));
    }
    const auto mask = static_cast<__mmask8>(0xFFU >> (8 - lesser<Index>(count - first, 8)));
    _mm512_mask_storeu_pd(rdists + first, mask, eight_rdists<Norm>(a, b, dims));
  }
#endif
  for (; first < count; first += 4) {
    const double* a[4];
    const double* b[4];
    UNCREASE_UNROLL
    for (int i = 0; i < 4; ++i) {
      a[i] = left(lesser(first + i, count - 1));
      b[i] = right(lesser(first + i, count - 1));
    }
    double four[4];
    four_rdists<Norm>(a, b, dims, four);
    UNCREASE_UNROLL
    for (int i = 0; i < 4; ++i) rdists[lesser(first + i, count - 1)] = four[i];
  }
}

template <class Norm>
void listed_rdists(const double* left, Index left_step, const double* rows, const Node* listed,
                   Index count, Index dims, double* rdists) {
  rdists_of_pairs<Norm>([=](Index i) { return left + i * left_step; },
                        [=](Index i) { return rows + listed[i] * dims; }, count, dims, rdists);
}

template <class Norm>
void paired_rdists(const double* const* left, const double* const* right, Index count, Index dims,
                   double* rdists) {
  rdists_of_pairs<Norm>([=](Index i) { return left[i]; }, [=](Index i) { return right[i]; }, count,
                        dims, rdists);
}

template <class Norm>
void float_rdists(const float* left, const float* const* right, Index count, Index dims,
                  double* rdists) {
  const float* const a[] = {left, left, left, left};
  for (Index first = 0; first < count; first += 4) {
    const float* b[4];
    for (int i = 0; i < 4; ++i) b[i] = right[lesser(first + i, count - 1)];
    for (Index i = first + 4; i < lesser(first + 8, count); ++i) {
      for (Index f = 0; f < lesser<Index>(dims, 128); f += 16) prefetch(right[i] + f);
    }
    double four[4];
    four_rdists<Norm>(a, b, dims, four);
    for (int i = 0; i < 4; ++i) rdists[lesser(first + i, count - 1)] = four[i];
  }
}

template <class Norm>
constexpr DistanceKernels::Norm kKernelsOf{
    panel_rdists<Norm>,  add_panel<Norm>,    box_rdists<Norm>, listed_rdists<Norm>,
    paired_rdists<Norm>, float_rdists<Norm>, nearest_two<Norm>};

}  // namespace

const DistanceKernels DistanceKernels::UNCREASE_LEVEL = {
    kKernelsOf<Squared>, kKernelsOf<Absolute>, kKernelsOf<Observed<Squared>>,
    kKernelsOf<Observed<Absolute>>, panel_rdists<Known>};

}  // namespace uncrease::detail

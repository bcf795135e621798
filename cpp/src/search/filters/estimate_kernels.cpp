#include "search/filters/estimate_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

// The sums of this many rows, two vectors each, fill three quarters of the registers.
constexpr Index kTileRows = UNCREASE_LANE_BYTES == 64 ? 12 : 6;
constexpr Index kGroup = 2 * kFloats;
// A group's features up to this depth stay in the first-level cache while the rows pass.
constexpr Index kDepth = 4096 / kGroup;

template <class Combine>
UNCREASE_INLINE float across_lanes(Floats lanes, Combine combine) {
  float values[kFloats];
  store(values, lanes);
  UNCREASE_UNROLL
  for (Index half = kFloats / 2; half > 0; half /= 2) {
    UNCREASE_UNROLL
    for (Index i = 0; i < half; ++i) values[i] = combine(values[i], values[i + half]);
  }
  return values[0];
}

float narrow(const double* __restrict row, const double* __restrict centre, double scale,
             Index dims, float* __restrict out) {
  for (Index f = 0; f < dims; ++f) out[f] = static_cast<float>((row[f] - centre[f]) * scale);
  Floats squares = {};
  Index f = 0;
  for (; f + kFloats <= dims; f += kFloats) squares = fused(load(out + f), load(out + f), squares);
  float norm = across_lanes(squares, [](float a, float b) { return a + b; });
  for (; f < dims; ++f) norm += out[f] * out[f];
  return norm;
}

template <bool Larger>
void estimate(const float* queries, const float* query_norms, Index rows, const float* packed,
              const float* point_norms, Index cols, Index dims, float* tile) {
  for (Index from = 0; from < dims; from += kDepth) {
    const Index to = lesser(dims, from + kDepth);
    for (Index c = 0; c < cols; c += kGroup) {
      const float* group = packed + c * dims;
      const Index last = point_norms[c] == kInfinity ? from : to;  // padding needs no products
      for (Index r = 0; r < rows; r += kTileRows) {
        Floats sums[kTileRows][2];
        UNCREASE_UNROLL
        for (Index i = 0; i < 2 * kTileRows; ++i) {
          const Index col = c + i % 2 * kFloats;
          sums[i / 2][i % 2] = from == 0 ? query_norms[r + i / 2] + load(point_norms + col)
                                         : load(tile + (r + i / 2) * cols + col);
        }
        const float* query = queries + r * dims;
        for (Index f = from; f < last; ++f) {
          const Floats first = load(group + f * kGroup);
          const Floats second = load(group + f * kGroup + kFloats);
          UNCREASE_UNROLL
          for (Index i = 0; i < kTileRows; ++i) {
            const Floats value = splat(query[i * dims + f]);
            sums[i][0] =
                Larger ? sums[i][0] + greater(value, first) : fused(value, first, sums[i][0]);
            sums[i][1] =
                Larger ? sums[i][1] + greater(value, second) : fused(value, second, sums[i][1]);
          }
        }
        UNCREASE_UNROLL
        for (Index i = 0; i < 2 * kTileRows; ++i) {
          store(tile + (r + i / 2) * cols + c + i % 2 * kFloats, sums[i / 2][i % 2]);
        }
      }
    }
  }
}

template <bool PairInstruction>
void estimate_by_pairs(const float* queries, const float* query_norms, const float* query_units,
                       Index rows, const float* packed, const float* point_norms,
                       const float* point_units, Index cols, Index words, float* tile) {
  for (Index from = 0; from < words; from += kDepth) {
    const Index to = lesser(words, from + kDepth);
    for (Index c = 0; c < cols; c += kGroup) {
      const float* group = packed + c * words;
      for (Index r = 0; r < rows; r += kTileRows) {
        Ints sums[kTileRows][2] = {};
        const float* query = queries + r * words;
        for (Index f = from; f < to; ++f) {
          const auto first = load_as<Ints>(group + f * kGroup);
          const auto second = load_as<Ints>(group + f * kGroup + kFloats);
          UNCREASE_UNROLL
          for (Index i = 0; i < kTileRows; ++i) {
            const Ints word = splat(load_as<std::int32_t>(query + i * words + f));
            sums[i][0] = add_pair_products<PairInstruction>(word, first, sums[i][0]);
            sums[i][1] = add_pair_products<PairInstruction>(word, second, sums[i][1]);
          }
        }
        UNCREASE_UNROLL
        for (Index i = 0; i < 2 * kTileRows; ++i) {
          const Index col = c + i % 2 * kFloats;
          float* out = tile + (r + i / 2) * cols + col;
          const Floats before =
              from == 0 ? query_norms[r + i / 2] + load(point_norms + col) : load(out);
          store(out, fused(to_floats(sums[i / 2][i % 2]) * query_units[r + i / 2],
                           load(point_units + col), before));
        }
      }
    }
  }
}

template <class... Arguments>
void estimate_quantized(Arguments... arguments) {
  if (has_pair_instruction()) {
    estimate_by_pairs<true>(arguments...);
  } else {
    estimate_by_pairs<false>(arguments...);
  }
}

void subtract(const float* values, Index cols, float* row) {
  for (Index c = 0; c < cols; c += kFloats) store(row + c, load(row + c) - load(values + c));
}

void combine(const float* cells, const Node* listed, Index count, const float* table, Index cols,
             float start, float* out) {
  // Many rows are read side by side, so that their cache misses overlap.
  constexpr Index kWays = kPanel / kFloats;
  for (Index c = 0; c < cols; c += kPanel) {
    Floats sums[kWays] = {};
    for (Index i = 0; i < count; ++i) {
      const float* row = table + listed[i] * cols + c;
      UNCREASE_UNROLL
      for (Index v = 0; v < kWays; ++v)
        sums[v] = fused(splat(cells[i]), load(row + v * kFloats), sums[v]);
    }
    for (Index v = 0; v < kWays; ++v) store(out + c + v * kFloats, sums[v] + start);
  }
}

float least(const float* values, Index count) {
  Floats first = load(values);
  Floats second = load(values + kFloats);
  for (Index c = kGroup; c < count; c += kGroup) {
    first = lesser(first, load(values + c));
    second = lesser(second, load(values + c + kFloats));
  }
  return across_lanes(lesser(first, second), [](float a, float b) { return lesser(a, b); });
}

float second(const float* values, Index count) {
  const auto infinity = static_cast<float>(kInfinity);
  Floats low = splat(infinity);
  Floats next = low;
  for (Index c = 0; c < count; c += kFloats) {
    next = lesser(next, greater(low, load(values + c)));
    low = lesser(low, load(values + c));
  }
  const auto smaller = [](float a, float b) { return lesser(a, b); };
  const float best = across_lanes(low, smaller);
  // A lane that holds the least offers its next value. If two lanes hold it, it is the second too.
  const unsigned holders = ~below(splat(best), low) & ((1U << kFloats) - 1);
  return (holders & (holders - 1)) != 0 ? best : across_lanes(low == best ? next : low, smaller);
}

void fold(const float* values, Index count, Index width, float* out) {
  for (Index c = 0; c < width; c += kFloats) {
    Floats low = load(values + c);
    for (Index at = c + width; at < count; at += width) low = lesser(low, load(values + at));
    store(out + c, low);
  }
}

float at_rank(float* values, Index count, Index rank) {
  const auto infinity = static_cast<float>(kInfinity);
  for (Index c = count; c < padded(count, kGroup); ++c) values[c] = infinity;
  Floats found = splat(-infinity);
  for (Index c = 0; c < count; c += kGroup) {
    const Floats own[] = {load(values + c), load(values + c + kFloats)};
    Ints smaller[2] = {};
    for (Index j = 0; j < count; ++j) {
      UNCREASE_UNROLL
      for (Index v = 0; v < 2; ++v) smaller[v] = values[j] < own[v] ? smaller[v] + 1 : smaller[v];
    }
    for (Index v = 0; v < 2; ++v)
      found = smaller[v] <= static_cast<std::int32_t>(rank) ? greater(own[v], found) : found;
  }
  return across_lanes(found, [](float a, float b) { return greater(a, b); });
}

template <class Limit>
UNCREASE_INLINE Index list_below(const float* values, Index count, Node* positions, Limit limit) {
  Index found = 0;
  // A row often has a single hit, at a position that a branch predictor cannot guess. So the panels
  // that have hits are first listed without branches.
  constexpr Index kBatch = 32;
  for (Index first = 0; first < count; first += kBatch * kPanel) {
    unsigned masks[kBatch];
    unsigned panels = 0;
    const Index batch = lesser(kBatch, (count - first) / kPanel);
    for (Index panel = 0; panel < batch; ++panel) {
      unsigned mask = 0;
      UNCREASE_UNROLL
      for (Index at = 0; at < kPanel; at += kFloats) {
        const Index c = first + panel * kPanel + at;
        mask |= below(load(values + c), limit(c)) << at;
      }
      masks[panel] = mask;
      panels |= (mask != 0 ? 1U : 0U) << panel;
    }
    for (; panels != 0; panels &= panels - 1) {
      const Index panel = lowest_bit(panels);
      for (unsigned mask = masks[panel]; mask != 0; mask &= mask - 1) {
        positions[found++] = static_cast<Node>(first + panel * kPanel + lowest_bit(mask));
      }
    }
  }
  return found;
}

Index below_limit(const float* values, Index count, float limit, Node* positions) {
  return list_below(values, count, positions, [all = splat(limit)](Index) { return all; });
}

Index below_limits(const float* values, Index count, const float* limits, Node* positions) {
  return list_below(values, count, positions, [limits](Index c) { return load(limits + c); });
}

}  // namespace

const EstimateKernels EstimateKernels::UNCREASE_LEVEL = {kGroup,
                                                         detail::narrow,
                                                         detail::estimate<false>,
                                                         detail::estimate<true>,
                                                         detail::estimate_quantized,
                                                         detail::subtract,
                                                         detail::combine,
                                                         detail::least,
                                                         detail::second,
                                                         detail::fold,
                                                         detail::at_rank,
                                                         detail::below_limit,
                                                         detail::below_limits};

}  // namespace uncrease::detail

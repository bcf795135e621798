#include "graph/paths/relax_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kVectors = kPanel / kDoubles;
constexpr Index kAhead = 16;  // edges between a prefetch and its use, which cover a cache miss

UNCREASE_INLINE void prefetch_edges(const RelaxState& state, Index rank) {
  const Index at = state.starts[state.node_at[rank]];
  prefetch(state.targets + at);
  prefetch(state.targets + at + 16);
  prefetch(state.weights + at);
  prefetch(state.weights + at + 8);
  prefetch(state.weights + at + 16);
}

// Lists the edges to ranks below the front, without an unpredictable branch.
UNCREASE_INLINE Index gather_edges(const RelaxState& state, Index rank, Index front) {
  const Node node = state.node_at[rank];
  const Index end = state.starts[node + 1];
  Index count = 0;
  for (Index at = state.starts[node]; at < end; ++at) {
    const Node other = state.rank_of[state.targets[at]];
    state.earlier[count] = other;
    state.earlier_weights[count] = state.weights[at];
    count += other < front ? 1 : 0;
  }
  return count;
}

// Storing always is cheaper than a branch on whether anything changed.
UNCREASE_INLINE void offer(const RelaxState& state, const Doubles* own, Index count) {
  for (Index e = 0; e < count; ++e) {
    const Node other = state.earlier[e];
    double* theirs = state.distances + other * kPanel;
    const Doubles weight = splat(state.earlier_weights[e]);
    Longs changed = {};
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      const Doubles before = load(theirs + v * kDoubles);
      const Doubles after = lesser(own[v] + weight, before);
      changed |= bits_as<Longs>(before) ^ bits_as<Longs>(after);
      store(theirs + v * kDoubles, after);
    }
    state.improved[other] |= any_bit(changed) ? 1 : 0;
  }
}

UNCREASE_INLINE void shorten(Doubles* own, const double* theirs, double length) {
  const Doubles weight = splat(length);
  UNCREASE_UNROLL
  for (Index v = 0; v < kVectors; ++v)
    own[v] = lesser(load(theirs + v * kDoubles) + weight, own[v]);
}

void advance(const RelaxState& shared, Index first, Index last, unsigned zeros) {
  const RelaxState state = shared;  // a copy that the stores below cannot alias
  for (Index rank = first; rank < last; ++rank) {
    if (rank + 16 < last) prefetch(state.starts + state.node_at[rank + 16]);
    if (rank + 6 < last) prefetch_edges(state, rank + 6);
    const Index count = gather_edges(state, rank, rank);
    Doubles own[kVectors];
    UNCREASE_UNROLL
    for (Doubles& lanes : own) lanes = splat(kInfinity);
    for (Index e = 0; e < count; ++e)
      shorten(own, state.distances + state.earlier[e] * kPanel, state.earlier_weights[e]);
    double* mine = state.distances + rank * kPanel;
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) store(mine + v * kDoubles, own[v]);
    for (; zeros != 0; zeros &= zeros - 1) mine[lowest_bit(zeros)] = 0;
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) own[v] = load(mine + v * kDoubles);
    offer(state, own, count);
  }
}

UNCREASE_INLINE void pass_on(const RelaxState& state, Index rank, Index front) {
  state.improved[rank] = 0;
  const Index count = gather_edges(state, rank, front);
  Doubles own[kVectors];
  UNCREASE_UNROLL
  for (Index v = 0; v < kVectors; ++v)
    own[v] = load(state.distances + rank * kPanel + v * kDoubles);
  offer(state, own, count);
}

Index sweep(const RelaxState& shared, Index first, Index last, Index front) {
  const RelaxState state = shared;
  const Index step = last > first ? 1 : -1;
  Index visits = 0;
  for (Index rank = first; rank != last; rank += step) {
    const Index left = (last - rank) * step;
    if (left > 8 && load_as<std::uint64_t>(state.improved + lesser(rank, rank + 7 * step)) == 0) {
      rank += 7 * step;
      continue;
    }
    if (left > 6 && state.improved[rank + 6 * step] != 0) prefetch_edges(state, rank + 6 * step);
    if (state.improved[rank] == 0) continue;
    pass_on(state, rank, front);
    ++visits;
  }
  return visits;
}

Index sweep_listed(const RelaxState& shared, const Node* ranks, Index count, Index step,
                   Index front) {
  const RelaxState state = shared;
  Index visits = 0;
  for (Index i = 0; i < count; ++i) {
    if (state.improved[ranks[i * step]] == 0) continue;
    if (i + 24 < count) {
      prefetch(state.node_at + ranks[(i + 24) * step]);
      prefetch(state.starts + state.node_at[ranks[(i + 16) * step]]);
      prefetch_edges(state, ranks[(i + 8) * step]);
    }
    pass_on(state, ranks[i * step], front);
    ++visits;
  }
  return visits;
}

Index refresh(const RoundState& shared, Index first, Index count, Index step) {
  const RoundState state = shared;
  Index visits = 0;
  for (Index i = 0; i < count; ++i) {
    const Index node = first + i * step;
    if (state.stale[node] == 0) continue;
    state.stale[node] = 0;
    ++visits;
    const Index begin = state.starts[node];
    const Index end = state.starts[node + 1];
    double* mine = state.distances + node * kPanel;
    Doubles own[kVectors];
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) own[v] = load(mine + v * kDoubles);
    // The edges are read in one direction throughout, so that those of later nodes lie ahead.
    const Index limit = state.starts[step > 0 ? first + count : first + 1 - count];
    for (Index e = 0, at = step > 0 ? begin : end - 1; e < end - begin; ++e, at += step) {
      if ((limit - at) * step > kAhead)
        prefetch_doubles(state.distances + state.targets[at + kAhead * step] * kPanel, kPanel);
      shorten(own, state.distances + state.targets[at] * kPanel, state.weights[at]);
    }
    unsigned gains = 0;
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) gains |= below(own[v], load(mine + v * kDoubles));
    if (gains == 0) continue;
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) store(mine + v * kDoubles, own[v]);
    for (Index at = begin; at < end; ++at) state.stale[state.targets[at]] = 1;
  }
  return visits;
}

}  // namespace

const RelaxKernels RelaxKernels::UNCREASE_LEVEL = {detail::advance, detail::sweep,
                                                   detail::sweep_listed, detail::refresh};

}  // namespace uncrease::detail

#include "search/cache/quantized_ball.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {
namespace {

// The length of the longest rounded vector. Three times its square fits into 32 bits.
constexpr double kLength = 26000;
constexpr double kShortest = 0x1p-400;  // below this, squares may have underflowed
constexpr std::int32_t kNever = std::numeric_limits<std::int32_t>::max();
// An exact distance costs as much as this many float32 estimates.
constexpr Index kExactCost = 12;

// Roughly sorts the candidates by cost. The nearest points then come early, and few later ones come
// close enough to be kept.
Indices cheapest_first(const BallCandidates& candidates) {
  Indices order = candidates.listed;
  auto last = order.end();
  while (last - order.begin() > 2 * Int16Kernels::kPoints) {
    double mean = 0;
    for (auto at = order.begin(); at != last; ++at) mean += candidates.cost(*at);
    mean /= static_cast<double>(last - order.begin());
    const auto middle =
        std::partition(order.begin(), last, [&](Index k) { return candidates.cost(k) < mean; });
    if (8 * (last - middle) < last - order.begin()) break;
    last = middle;
  }
  return order;
}

}  // namespace

// The candidates, rounded to int16. For a row at y from the pivot, base + row . point is about
// proportional to d - |y|^2 - least, where d is their squared distance plus the point's offset, and
// `least` is the least cost of a point.
struct QuantizedBall::Rounded {
  std::vector<Int16Kernels::Pair> points;
  std::vector<std::int32_t> bases;
  Indices order;  // which point each is
  double error;   // of that sum
};

// Keeps the nearest point so far for each row of a batch. Exact distances are queued, and computed
// a panel at a time.
class QuantizedBall::ExactPass {
 public:
  ExactPass(const Rows& rows, const BallCandidates& candidates, Index size)
      : best(size),
        rows_(rows),
        candidates_(candidates),
        samples_room_(rows.is_plain() ? 0 : size * rows.dims()),
        samples_(size) {}

  /// Queues the exact distance from the row at this place of the batch to its best candidate.
  void start_row(Index place, Index row) {
    rows_.prefetch_row(row);
    samples_[place] =
        rows_.encoded_point(row, rows_.is_plain() ? nullptr : &samples_room_[place * rows_.dims()]);
    enqueue(place, best[place].index);
  }

  void enqueue(Index place, Index point) {
    waiting_[count_] = {place, point};
    left_[count_] = samples_[place];
    right_[count_] = candidates_.points.row(point);
    if (++count_ == kPanel) flush();
  }

  void flush() {
    std::array<double, kPanel> rdists;
    rows_.traits().norm->paired(left_.data(), right_.data(), count_, rows_.dims(), rdists.data());
    for (Index i = 0; i < count_; ++i) {
      const auto [place, point] = waiting_[i];
      best[place] =
          std::min(best[place], {rdists[i] + candidates_.offset(point), static_cast<Node>(point)});
    }
    count_ = 0;
  }

  std::vector<Neighbor> best;

 private:
  const Rows& rows_;
  const BallCandidates& candidates_;
  Buffer<double> samples_room_;
  std::vector<const double*> samples_;
  std::array<const double*, kPanel> left_{};
  std::array<const double*, kPanel> right_{};
  std::array<std::pair<Index, Index>, kPanel> waiting_;
  Index count_ = 0;
};

QuantizedBall::QuantizedBall(const Rows& rows, const Ball& ball, MatrixView pivots)
    : pivot_(pivots.row(ball.pivot), pivots.row(ball.pivot + 1)),
      pairs_(row_bytes(rows.dims()) / 4),
      panels_(padded(size_of(ball.members)) * pairs_) {
  const auto& kernels = rows.workers.kernels<Int16Kernels>();
  const Index size = size_of(ball.members);
  const double scale = kLength / std::max(ball.radius, kShortest);
  std::fill_n(&panels_[(padded(size) - kPanel) * pairs_], kPanel * pairs_, 0);
  Vector room(rows.dims());
  for (Index r = 0; r < size; ++r) {
    if (r + 16 < size) rows.prefetch_row(ball.members[r + 16]);
    kernels.round(rows.encoded_point(ball.members[r], room.data()), pivot_.data(), scale,
                  rows.dims(), kPanel, &panels_[(r - r % kPanel) * pairs_ + r % kPanel]);
  }
}

std::optional<QuantizedBall::Rounded> QuantizedBall::rounded(const BallCandidates& candidates,
                                                             double radius,
                                                             const Int16Kernels& kernels) const {
  double span = 0;
  double least = kInf;
  for (const Index k : candidates.listed) {
    span = std::max(span, candidates.rdists[k]);
    least = std::min(least, candidates.cost(k));
  }
  span = std::sqrt(span);
  // In these cases, float64 rounding would exceed one unit of the integers or of their sums.
  const double rounding = static_cast<double>(candidates.points.cols + 16) * 0x1p-50;
  if (std::min(radius, span) < kShortest ||
      (least + radius * radius) * rounding > 0x1p-31 * radius * span) {
    return {};
  }

  const Index count = padded(size_of(candidates.listed), Int16Kernels::kPoints);
  const double units = std::sqrt(static_cast<double>(pairs_) / 2) + 1;  // of a vector's rounding
  const double error = (2 * kLength + units) * units + 16;
  Rounded result{std::vector<Int16Kernels::Pair>(count * pairs_),
                 std::vector<std::int32_t>(count, kNever), cheapest_first(candidates), error};
  const double gain = kLength * kLength / radius / span;
  for (Index i = 0; i < size_of(candidates.listed); ++i) {
    const Index k = result.order[i];
    // A base that is capped is still a lower bound.
    const double base = gain * (candidates.cost(k) - least) / 2;
    result.bases[i] = static_cast<std::int32_t>(std::min(base, 2 * kLength * kLength));
    kernels.round(candidates.points.row(k), pivot_.data(), -kLength / span, size_of(pivot_), 1,
                  &result.points[i * pairs_]);
  }
  return result;
}

Index QuantizedBall::search(const Rows& rows, const Ball& ball, const BallCandidates& candidates,
                            const Neighbors& found) const {
  const auto& kernels = rows.workers.kernels<Int16Kernels>();
  const std::optional<Rounded> points = rounded(candidates, ball.radius, kernels);
  if (!points) return 0;
  const Index size = size_of(ball.members);
  const Index count = size_of(points->bases);
  const Buffer<std::int32_t> tile(count * kPanel);
  std::vector<Node> kept(count);
  std::vector<Node> hits(count + 1);
  std::vector<unsigned> masks(count + 1);
  // The nearest point's sum can exceed a row's smallest sum by this much.
  const auto margin = static_cast<std::int32_t>(2 * points->error);
  // Few rows need exact distances. Those are collected over a long batch, so that their prefetches
  // have time to arrive.
  constexpr Index kBatch = 8 * kPanel;
  ExactPass exact(rows, candidates, kBatch);
  Index spare = 4 * kPanel;  // the exact distances that may still be spent

  for (Index first = 0; first < size; first += kPanel) {
    if (count * pairs_ > 32768) rows.workers.poll();
    const Node* members = &ball.members[first];
    const Index used = std::min(kPanel, size - first);
    const Index at = first % kBatch;
    for (Index word = 0; first + kPanel < size && word < kPanel * pairs_; word += 16)
      prefetch(&panels_[(first + kPanel) * pairs_ + word]);
    std::array<Node, kPanel> likeliest;
    const Index near =
        kernels.compare(&panels_[first * pairs_], points->points.data(), points->bases.data(),
                        count, pairs_, margin, kept.data(), tile.data(), likeliest.data());
    const auto point_at = [&](Node place) { return static_cast<Node>(points->order[kept[place]]); };
    std::array<std::int32_t, kPanel> limits;
    limits.fill(-kNever);
    for (Index r = 0; r < used; ++r) {
      exact.best[at + r] = {kInf, point_at(likeliest[r])};
      limits[r] = std::exchange(tile[likeliest[r] * kPanel + r], kNever) + margin;
    }
    const Index listed =
        kernels.below_limits(tile.data(), near, limits.data(), hits.data(), masks.data());
    unsigned undecided = 0;
    for (Index h = 0; h < listed; ++h) undecided |= masks[h];
    for (; undecided != 0; undecided &= undecided - 1) {
      exact.start_row(at + lowest_bit(undecided), members[lowest_bit(undecided)]);
    }
    spare += used * (kExactCost + count) / kExactCost;
    for (Index h = 0; h < listed; ++h) {
      for (unsigned mask = masks[h]; mask != 0; mask &= mask - 1) {
        if (--spare < 0) return first - at;
        exact.enqueue(at + lowest_bit(mask), point_at(hits[h]));
      }
    }
    if (at + used < kBatch && first + used < size) continue;
    exact.flush();
    for (Index r = 0; r < at + used; ++r) found.indices[members[r - at]] = exact.best[r].index;
  }
  return size;
}

}  // namespace uncrease::detail

#include "search/cache/quantized_ball.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"
#include "numeric/sums.hpp"
#include "search/choose.hpp"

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
// gain (d - |y|^2 - least) / 2, where d is their squared distance plus the point's offset.
struct QuantizedBall::Rounded {
  std::vector<Int16Kernels::Pair> points;
  std::vector<std::int32_t> bases;
  Indices order;  // which point each is
  double least;   // of the points' own costs
  double gain;
  double error;  // of that sum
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

Index QuantizedBall::row_bytes(Index dims) {
  return 2 * padded(should_project(dims) ? LeadingAxes::kWidth : dims, 2);
}

QuantizedBall::QuantizedBall(const Rows& rows, const Ball& ball, MatrixView pivots,
                             const std::optional<LeadingAxes>& axes)
    : pivot_(pivots.row(ball.pivot), pivots.row(ball.pivot + 1)),
      pairs_(row_bytes(rows.dims()) / 4),
      panels_(padded(size_of(ball.members)) * pairs_) {
  const auto& kernels = rows.workers.kernels<Int16Kernels>();
  const Index size = size_of(ball.members);
  const double scale = kLength / std::max(ball.radius, kShortest);
  std::fill_n(&panels_[(padded(size) - kPanel) * pairs_], kPanel * pairs_, 0);
  const auto place = [&](Index r) { return &panels_[(r - r % kPanel) * pairs_ + r % kPanel]; };
  if (!axes) {
    Vector room(rows.dims());
    for (Index r = 0; r < size; ++r) {
      if (r + 16 < size) rows.prefetch_row(ball.members[r + 16]);
      kernels.round(rows.encoded_point(ball.members[r], room.data()), pivot_.data(), scale,
                    rows.dims(), kPanel, place(r));
    }
    return;
  }
  const Vector zeros(LeadingAxes::kWidth);
  for (Index first = 0; first < size; first += kPanel) {
    rows.workers.poll();
    const Indices some(&ball.members[first], ball.members.data() + std::min(first + kPanel, size));
    Matrix reduced = axes->coordinates(rows.take(some), pivot_.data(), rows.workers);
    for (Index r = 0; r < reduced.rows; ++r) {
      LeadingAxes::append_residual(reduced.row(r), ball.rdists[first + r]);
      kernels.round(reduced.row(r), zeros.data(), scale, reduced.cols, kPanel, place(first + r));
    }
  }
  pivot_ = axes->coordinates(take_rows(pivots, {ball.pivot}), pivots.row(0), rows.workers).values;
  pivot_offset_ = std::sqrt(squared_distance(pivots.row(ball.pivot), pivots.row(0), pivots.cols));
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
  if (std::min(radius, span) < kShortest || pivot_offset_ * rounding > 0x1p-33 * span ||
      (least + radius * radius) * rounding > 0x1p-31 * radius * span) {
    return {};
  }

  const Index count = padded(size_of(candidates.listed), Int16Kernels::kPoints);
  const double units =
      std::sqrt(static_cast<double>(pairs_) / 2) + 2 * LeadingAxes::kError * kLength;
  const double error = (2 * kLength + units) * units + 16;
  const bool projected = candidates.coordinates.rows > 0;
  Rounded result{std::vector<Int16Kernels::Pair>(count * pairs_),
                 std::vector<std::int32_t>(count, kNever),
                 cheapest_first(candidates),
                 least,
                 kLength * kLength / radius / span,
                 error};
  Vector reduced(projected ? LeadingAxes::kWidth : 0);
  const Vector zeros(reduced.size());
  for (Index i = 0; i < size_of(candidates.listed); ++i) {
    const Index k = result.order[i];
    // A base that is capped is still a lower bound.
    const double base = result.gain * (candidates.cost(k) - least) / 2;
    result.bases[i] = static_cast<std::int32_t>(std::min(base, 2 * kLength * kLength));
    for (Index f = 0; f < size_of(reduced); ++f)
      reduced[f] = candidates.coordinates(k, f) - pivot_[f];
    if (projected) LeadingAxes::append_residual(reduced.data(), candidates.rdists[k]);
    kernels.round(projected ? reduced.data() : candidates.points.row(k),
                  projected ? zeros.data() : pivot_.data(), -kLength / span, size_of(pivot_), 1,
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
  const bool projected = candidates.coordinates.rows > 0;
  // The nearest point's sum can exceed a row's smallest sum by this much.
  const auto margin =
      static_cast<std::int32_t>(2 * points->error + (projected ? 2 * kLength * kLength : 0));
  // Few rows that are not projected need exact distances. Those are collected over a longer batch,
  // so that their prefetches have time to arrive.
  const Index batch = projected ? kPanel : 8 * kPanel;
  ExactPass exact(rows, candidates, batch);
  Index spare = 4 * kPanel;  // the exact distances that may still be spent

  for (Index first = 0; first < size; first += kPanel) {
    if (count * pairs_ > 32768) rows.workers.poll();
    const Node* members = &ball.members[first];
    const Index used = std::min(kPanel, size - first);
    const Index at = first % batch;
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
    if (projected) {  // the sums are only lower bounds, so an exact distance gives a better limit
      for (Index r = 0; r < used; ++r) exact.start_row(r, members[r]);
      exact.flush();
      for (Index r = 0; r < used; ++r) {
        const double excess = exact.best[r].rdist - ball.rdists[first + r] - points->least;
        const double limit = points->gain * excess / 2 + points->error;
        limits[r] = static_cast<std::int32_t>(std::min<double>(limit, kNever));
      }
    }
    const Index listed =
        kernels.below_limits(tile.data(), near, limits.data(), hits.data(), masks.data());
    unsigned undecided = 0;
    for (Index h = 0; h < listed && !projected; ++h) undecided |= masks[h];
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
    if (at + used < batch && first + used < size) continue;
    exact.flush();
    for (Index r = 0; r < at + used; ++r) {
      found.indices[members[r - at]] = exact.best[r].index;
      if (projected) found.rdists[members[r - at]] = exact.best[r].rdist;
    }
  }
  return size;
}

}  // namespace uncrease::detail

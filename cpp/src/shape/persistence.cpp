#include "shape/persistence.hpp"

#include "graph/components.hpp"
#include "search/precomputed_index.hpp"
#include "shape/skeleton.hpp"

namespace uncrease {
namespace detail::shape {
namespace {

constexpr int kPrime = 47;  // large enough that a cocycle's values can be read as ordinary integers
constexpr Index kMostPoints = 256;  // each cocycle takes memory for all pairs

std::int16_t reduced(int value) {
  return static_cast<std::int16_t>((value % kPrime + kPrime) % kPrime);
}

int inverse(int value) {
  int candidate = 1;
  while (candidate * value % kPrime != 1) ++candidate;
  return candidate;
}

class Filtration {
 public:
  explicit Filtration(Index n) : components_(n), joined_(n, n) {}

  void join(Index a, Index b, double distance) {
    corners_.clear();
    for (Index c = 0; c < joined_.rows && (corners_.empty() || !alive_.empty()); ++c) {
      if (joined_(a, c) != 0 && joined_(b, c) != 0) corners_.push_back(c);
    }
    joined_(a, b) = joined_(b, a) = 1;
    if (corners_.empty()) {
      if (components_.join(static_cast<Node>(a), static_cast<Node>(b))) return;
      alive_.push_back({distance, kInf, {joined_.rows, joined_.rows}});
      alive_.back().cocycle(a, b) = 1;
      alive_.back().cocycle(b, a) = kPrime - 1;
      return;
    }
    for (Loop& loop : alive_) {
      auto& values = loop.cocycle;
      values(a, b) = reduced(values(a, corners_[0]) + values(corners_[0], b));
      values(b, a) = reduced(-values(a, b));
    }
    for (const Index c : corners_) fill(a, b, c, distance);
  }

  std::vector<Loop> ended;

 private:
  // A triangle ends the youngest loop that runs round it, and the others are mended.
  void fill(Index a, Index b, Index c, double distance) {
    const auto around = [&](const Loop& loop) {
      return (loop.cocycle(a, c) + loop.cocycle(c, b) + loop.cocycle(b, a)) % kPrime;
    };
    const auto youngest = std::find_if(alive_.rbegin(), alive_.rend(), around);
    if (youngest == alive_.rend()) return;
    std::vector<std::int16_t>& values = youngest->cocycle.values;
    for (auto other = youngest + 1; other != alive_.rend(); ++other) {
      if (around(*other) == 0) continue;
      const int factor = around(*other) * inverse(around(*youngest));
      std::vector<std::int16_t>& own = other->cocycle.values;
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (values[i] != 0) own[i] = reduced(own[i] - factor * values[i]);
      }
    }
    if (0 < youngest->birth && youngest->birth < distance) {
      for (std::int16_t& value : values)
        value = static_cast<std::int16_t>(value > kPrime / 2 ? value - kPrime : value);
      ended.push_back({youngest->birth, distance, std::move(youngest->cocycle)});
    }
    alive_.erase(youngest.base() - 1);
  }

  Components components_;
  Links joined_;
  Indices corners_;
  std::vector<Loop> alive_;
};

}  // namespace

std::vector<Loop> find_loops(MatrixView distances, Workers& workers) {
  workers.report("loops", 0);
  Filtration filtration(distances.rows);
  for (const auto& [a, b] : pairs_in_order(distances)) {
    if (distances(a, b) < kInf) filtration.join(a, b, distances(a, b));
  }
  std::vector<Loop> loops = std::move(filtration.ended);
  std::stable_sort(loops.begin(), loops.end(), [](const Loop& x, const Loop& y) {
    return x.death / x.birth > y.death / y.birth;
  });
  return loops;
}

Matrix bars_of(const std::vector<Loop>& loops) {
  Matrix bars(size_of(loops), 2);
  for (Index i = 0; i < bars.rows; ++i) {
    bars(i, 0) = loops[i].birth;
    bars(i, 1) = loops[i].death;
  }
  return bars;
}

}  // namespace detail::shape

Matrix persistent_loops(MatrixView distances, const Execution& execution) {
  using namespace detail;
  check_distance_matrix("distances", distances);
  check_range("len(distances)", distances.rows, 0, shape::kMostPoints);
  Workers workers(execution);
  return shape::bars_of(shape::find_loops(distances, workers));
}

}  // namespace uncrease

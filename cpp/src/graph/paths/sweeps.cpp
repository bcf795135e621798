#include "graph/paths/sweeps.hpp"

#include <map>

#include "graph/paths/relax_kernels.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kStretch = 16384;   // ranks between two chances to cancel
constexpr Index kVisitBudget = 32;  // per node; a search from each source costs less than that
// Listing the nodes in a pivot's order costs as much as visiting one node in so many.
constexpr Index kListing = 64;

// The nodes that have distances so far: those of the first ranks in the central source's order.
class Region {
 public:
  Region(const CompactGraph& graph, const std::vector<Node>& sources, double* distances,
         Workers& workers)
      : workers_(workers),
        kernels_(workers.kernels<RelaxKernels>()),
        node_at_(sweep_order(graph, sources[0], workers)),
        rank_of_(graph.size),
        improved_(graph.size) {
    Index degree = 0;
    for (Node node = 0; node < graph.size; ++node) {
      degree = std::max(degree, graph.starts[node + 1] - graph.starts[node]);
      rank_of_[node_at_[node]] = node;
    }
    earlier_.resize(degree);
    earlier_weights_.resize(degree);
    state_ = {graph.starts.data(), graph.targets.data(), graph.weights.data(),
              node_at_.data(),     rank_of_.data(),      distances,
              improved_.data(),    earlier_.data(),      earlier_weights_.data()};
    for (Index lane = 0; lane < size_of(sources); ++lane)
      zeros_[rank_of_[sources[lane]]] |= 1U << lane;
  }

  [[nodiscard]] Index size() const { return front_; }
  [[nodiscard]] Index size_with_all_sources() const { return zeros_.rbegin()->first + 1; }
  /// The work so far, in visits to nodes.
  [[nodiscard]] Index spent() const { return spent_; }
  std::vector<Node> take_ranks() { return std::move(rank_of_); }

  void grow_to(Index goal) {
    while (front_ < goal) {
      workers_.poll();
      const auto next = zeros_.upper_bound(front_);
      const Index last =
          std::min({goal, front_ + kStretch, next == zeros_.end() ? goal : next->first});
      const auto here = zeros_.find(front_);
      kernels_.advance(state_, front_, last, here == zeros_.end() ? 0 : here->second);
      front_ = last;
    }
  }

  // Each sweeps there and back, and returns the visits on the way back. Zero means converged.
  Index sweep() {
    return there_and_back([&](Index first, Index count, Index step) {
      return kernels_.sweep(state_, first, first + count * step, front_);
    });
  }
  Index sweep(const SweepOrder& order) {
    listed_.resize(front_ + 1);
    Index size = 0;
    for (const Node node : order) {
      listed_[size] = rank_of_[node];
      size += rank_of_[node] < front_ ? 1 : 0;
    }
    spent_ += size_of(order) / kListing;
    return there_and_back([&](Index first, Index count, Index step) {
      return kernels_.sweep_listed(state_, &listed_[first], count, step, front_);
    });
  }

 private:
  template <class Stretch>
  Index there_and_back(const Stretch& stretch) {
    Index visits = 0;
    for (const Index step : {-1, 1}) {
      visits = 0;
      for (Index done = 0; done < front_; done += kStretch) {
        if (done > 0) workers_.poll();
        visits +=
            stretch(step > 0 ? done : front_ - 1 - done, std::min(kStretch, front_ - done), step);
      }
      spent_ += visits + front_ / 256;
      if (visits == 0) break;
    }
    return visits;
  }

  Workers& workers_;
  const RelaxKernels& kernels_;
  SweepOrder node_at_;
  std::vector<Node> rank_of_;
  std::vector<unsigned char> improved_;
  std::vector<Node> earlier_;
  Vector earlier_weights_;
  std::vector<Node> listed_;
  std::map<Index, unsigned> zeros_;  // by rank, the lanes whose source it is
  RelaxState state_{};
  Index front_ = 0;
  Index spent_ = 0;
};

}  // namespace

std::vector<Node> solve_by_sweeps(const CompactGraph& graph, const std::vector<Node>& sources,
                                  const std::vector<SweepOrder>& pivots, double* distances,
                                  Workers& workers) {
  const Index n = graph.size;
  Region region(graph, sources, distances, workers);
  // The region around the sources converges before it grows, so that no error spreads outwards.
  for (Index goal = region.size_with_all_sources(); region.size() < n;
       goal += std::max<Index>(256, goal / 16)) {
    region.grow_to(std::min(goal, n));
    for (Index visits = region.sweep(); visits > 0; visits = region.sweep()) {
      if (region.spent() > kVisitBudget * n) return {};
      for (const SweepOrder& order : pivots) {
        if (visits > n / kListing) visits = region.sweep(order);
      }
    }
  }
  return region.take_ranks();
}

}  // namespace uncrease::detail

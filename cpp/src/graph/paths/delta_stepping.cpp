#include "graph/paths/delta_stepping.hpp"

#include <array>
#include <cstdint>
#include <utility>

#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {
namespace {

// The nodes whose edges have not been relaxed since their distance last fell.
class Waiting {
 public:
  explicit Waiting(Index size) : nodes_(size + 1), listed_(size), expanded_(size) {}

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Node at(Index i) const { return nodes_[i]; }

  void add(Node node) {
    nodes_[count_] = node;
    count_ += std::exchange(listed_[node], 1) ^ 1;
  }

  // Few edges shorten a path, and branch prediction cannot tell which. So those are listed first.
  void offer(const Node* targets, const double* lengths, Index edges, double base,
             double* distances) {
    std::array<Node, 64> gaining;
    for (Index first = 0; first < edges; first += size_of(gaining)) {
      const auto last = static_cast<Node>(std::min(edges, first + size_of(gaining)));
      Index gains = 0;
      for (auto e = static_cast<Node>(first); e < last; ++e) {
        gaining[gains] = e;
        gains += base + lengths[e] < distances[targets[e]] ? 1 : 0;
      }
      for (Index i = 0; i < gains; ++i) {
        const Node node = targets[gaining[i]];
        distances[node] = std::min(distances[node], base + lengths[gaining[i]]);
        add(node);
      }
    }
  }

  // Moves the nodes within `width` of the nearest to `wave`, and returns how many.
  Index take_wave(const double* distances, double width, Node* wave) {
    double nearest = kInf;
    for (Index i = 0; i < count_; ++i) nearest = std::min(nearest, distances[nodes_[i]]);
    const double limit = nearest + width;
    Index taken = 0;
    for (Index i = 0; i < count_; ++i) {
      const Node node = wave[taken] = nodes_[i];
      nodes_[i - taken] = node;
      taken += distances[node] <= limit ? 1 : 0;
    }
    count_ -= taken;
    return taken;
  }

  // Returns whether the node was expanded before.
  bool release(Node node) {
    listed_[node] = 0;
    return std::exchange(expanded_[node], 1) != 0;
  }

 private:
  Buffer<Node> nodes_;
  Index count_ = 0;
  std::vector<std::uint16_t> listed_;  // not bytes, whose stores could alias anything
  std::vector<std::uint16_t> expanded_;
};

}  // namespace

std::vector<Neighbor> delta_stepping(const CompactGraph& graph,
                                     const std::vector<Neighbor>& frontier, double* distances,
                                     Workers& workers) {
  Waiting waiting(graph.size);
  for (const Neighbor& first : frontier) waiting.add(first.index);
  const Buffer<Node> wave(graph.size + 1);
  double width = 0;
  // The budget counts expansions, each of which costs as much as scanning 16 waiting nodes. A heap
  // expands each node once, at three times that cost.
  for (Index budget = 4 * graph.size; waiting.count() > 0 && budget > 0;) {
    const Index size = waiting.take_wave(distances, width, wave.data());
    Index repeats = 0;
    for (Index i = 0; i < size; ++i) {
      if (--budget % 16384 == 0) workers.poll();
      if (i + 20 < size) prefetch(&graph.starts[wave[i + 20]]);
      if (i + 10 < size) {
        const Index ahead = graph.starts[wave[i + 10]];
        const Index last = graph.starts[wave[i + 10] + 1] - 1;
        for (const Index at : {ahead, (ahead + last) / 2, last})
          prefetch(graph.targets.data() + at);
        for (const Index at : {ahead, ahead + 8, ahead + 16, last})
          prefetch(graph.weights.data() + at);
      }
      const Node node = wave[i];
      const Index at = graph.starts[node];
      repeats += waiting.release(node) ? 1 : 0;
      waiting.offer(&graph.targets[at], &graph.weights[at], graph.starts[node + 1] - at,
                    distances[node], distances);
    }
    budget -= waiting.count() / 16;
    // The width adapts to the graph. It grows for as long as few nodes are expanded twice.
    if (16 * repeats > size) {
      width *= 0.7;
    } else if (waiting.count() > 2 * size) {
      width = width > 0 ? 1.25 * width : distances[waiting.at(0)] / 1024;
    }
  }
  std::vector<Neighbor> rest;
  rest.reserve(waiting.count());
  for (Index i = 0; i < waiting.count(); ++i)
    rest.push_back({distances[waiting.at(i)], waiting.at(i)});
  return rest;
}

}  // namespace uncrease::detail

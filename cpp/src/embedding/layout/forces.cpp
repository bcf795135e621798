#include "embedding/layout/forces.hpp"

#include <array>

#include "embedding/layout/sliced_graph.hpp"
#include "graph/edges.hpp"
#include "numeric/bits.hpp"
#include "numeric/random.hpp"
#include "numeric/small_matrices.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail {
namespace {

// For this share of the iterations the repulsion is weak, so that the pieces of a group can gather.
// It then grows to its full strength within the second share.
constexpr double kGathering = 0.25;
constexpr double kRamp = 0.1;
// With 0.2 the pieces of large groups stay apart, and less costs distances.
constexpr double kFirstPush = 0.15;
// To gather, pieces must cross the picture, and momentum multiplies their speed by 1 / (1 - it). It
// then falls, since it also keeps rows from settling beside their nearest neighbours.
constexpr double kFirstMomentum = 0.95;
constexpr double kLastMomentum = 0.7;
// The start's scale follows the layout's slowly, so it is measured only every so many iterations.
constexpr Index kRescaleInterval = 10;

constexpr Index kSlice = SlicedGraph::kSlice;
constexpr Index kBlock = 512;  // rows per task, which takes some tens of microseconds

// Rounds up to an odd number of cache lines, so that the axes of a row fall in different sets.
Index odd_lines(Index doubles) { return padded(doubles, 16) + 8; }

// The positions are kept twice. The repulsion reads them in a shuffled order, where the rows at a
// fixed offset are random and yet contiguous. The attraction reads them in the graph's order.
class Layout {
 public:
  Layout(const Graph& graph, const Matrix& start, std::uint64_t seed, Workers& workers)
      : workers_(workers),
        kernels_(workers.kernels<ForceKernels>()),
        graph_(graph, workers),
        n_(start.rows),
        dims_(start.cols),
        node_at_(n_),
        place_of_(n_),
        anchors_(dims_, n_),
        shuffled_(dims_, odd_lines(n_ + kBlock + 2 * kSlice)),
        repulsions_(padded(n_), dims_),
        damping_(n_),
        node_anchors_(take_rows(start, {graph_.row_of_node.begin(), graph_.row_of_node.end()})),
        positions_(node_anchors_),
        next_(padded(n_), dims_),
        velocities_(n_, dims_) {
    for (Index worker = 0; worker < workers.count(); ++worker)
      scratch_.emplace_back(dims_ * ForceKernels::kScratchPerAxis);
    append_rows(positions_, Matrix(next_.rows - n_, dims_));
    const Indices order = random_sample(seed, 0, n_, n_);
    std::vector<Node> places(n_);
    for (Node place = 0; place < n_; ++place) places[order[place]] = place;
    for (Node node = 0; node < n_; ++node) {
      const Node row = graph_.row_of_node[node];
      node_at_[place_of_[node] = places[row]] = node;
      for (Index c = 0; c < dims_; ++c) anchors_(c, places[row]) = start(row, c);
      // A row with many edges takes shorter steps, or it would oscillate.
      const double* weights = graph.weights.data();
      const double total =
          std::accumulate(weights + graph.indptr[row], weights + graph.indptr[row + 1], 0.0);
      damping_[node] = 1 / std::max(total, 1.0);
    }
    shuffle();
    anchor_length_ = sum([&](Index c, Index at) { return anchors_(c, at) * anchors_(c, at); });
  }

  /// The factor by which the start fits the layout best.
  [[nodiscard]] double stretch() const {
    return sum([&](Index c, Index at) { return shuffled_(c, at) * anchors_(c, at); }) /
           anchor_length_;
  }

  [[nodiscard]] double mean_squared_step() const {
    const auto square = [&](Index c, Index at) {
      return velocities_(node_at_[at], c) * velocities_(node_at_[at], c);
    };
    return sum(square) / static_cast<double>(n_);
  }

  void repel(const Vector& draws, double push) {
    workers_.for_ranges(n_, kBlock, [&](Index first, Index last, Index worker) {
      std::array<const double*, kSamples> others{};
      for (Index s = 0; s < kSamples; ++s) {
        const auto offset = 1 + static_cast<Index>(draws[s] * static_cast<double>(n_ - 1));
        others[s] = shuffled_.row(0) + (first + offset) % n_;
      }
      kernels_.repel(shuffled_.row(0) + first, others.data(), kSamples, shuffled_.cols, dims_,
                     last - first, push, scratch_[worker].data(), repulsions_.row(first));
    });
  }

  /// Adds the attraction and the pull to the repulsion, and moves the rows.
  void step(double rate, double momentum, double pull, double stretch) {
    workers_.for_ranges(n_, kBlock, [&](Index first, Index last, Index worker) {
      Vector attraction(dims_ * kSlice);
      for (Index node = first; node < last; ++node) {
        if (node + 4 * kSlice < n_) prefetch(repulsions_.row(place_of_[node + 4 * kSlice]));
        if (node % kSlice == 0) {
          const Index at = graph_.starts[node / kSlice];
          kernels_.attract(positions_.row(0), dims_, node, graph_.targets.data() + at,
                           graph_.weights.data() + at, graph_.degree(node / kSlice),
                           scratch_[worker].data(), attraction.data());
        }
        for (Index c = 0; c < dims_; ++c) {
          const double force = repulsions_(place_of_[node], c) +
                               attraction[c * kSlice + node % kSlice] +
                               pull * (stretch * node_anchors_(node, c) - positions_(node, c));
          velocities_(node, c) = momentum * velocities_(node, c) + rate * damping_[node] * force;
          next_(node, c) = positions_(node, c) + velocities_(node, c);
        }
      }
    });
    std::swap(positions_, next_);
    shuffle();
  }

  [[nodiscard]] Matrix by_row() const {
    Matrix result(n_, dims_);
    for (Index node = 0; node < n_; ++node)
      std::copy_n(positions_.row(node), dims_, result.row(graph_.row_of_node[node]));
    return result;
  }

 private:
  // Copies the positions to the shuffled order. Its first rows are repeated after its end.
  void shuffle() {
    workers_.for_ranges(shuffled_.cols, 16 * kBlock, [&](Index first, Index last, Index) {
      for (Index at = first; at < last; ++at) {
        if (at + 32 < n_) prefetch(positions_.row(node_at_[at + 32]));
        const double* position = positions_.row(node_at_[at < n_ ? at : at % n_]);
        for (Index c = 0; c < dims_; ++c) shuffled_(c, at) = position[c];
      }
    });
  }

  // Sums over each axis in the shuffled order, and then over the axes.
  template <class Term>
  [[nodiscard]] double sum(const Term& term) const {
    double total = 0;
    for (Index c = 0; c < dims_; ++c) {
      double axis = 0;
      for (Index at = 0; at < n_; ++at) axis += term(c, at);
      total += axis;
    }
    return total;
  }

  Workers& workers_;
  const ForceKernels& kernels_;
  SlicedGraph graph_;
  Index n_;
  Index dims_;
  std::vector<Node> node_at_;   // by place in the shuffled order
  std::vector<Node> place_of_;  // by node
  // In the shuffled order. The first two have a row for each axis.
  Matrix anchors_;
  Matrix shuffled_;
  Matrix repulsions_;
  // In the graph's order.
  Vector damping_;
  Matrix node_anchors_;
  Matrix positions_;
  Matrix next_;
  Matrix velocities_;
  std::vector<Buffer<double>> scratch_;  // by worker
  double anchor_length_ = 0;
};

}  // namespace

Graph attractions(const Graph& graph, Index k, Workers& workers) {
  Vector shares(k + 1);
  for (Index rank = 0; rank < k; ++rank) shares[rank] = 1 / static_cast<double>(rank + 1);
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= 2 * total;
  const Index n = rows_of(graph);
  Graph result = graph;
  workers.for_ranges(n, grain_for(32 * k), [&](Index first, Index last, Index) {
    std::vector<Neighbor> edges;
    for (Index row = first; row < last; ++row) {
      const Index start = graph.indptr[row];
      edges.clear();
      for (Node i = 0; start + i < graph.indptr[row + 1]; ++i)
        edges.push_back({graph.weights[start + i], i});
      std::sort(edges.begin(), edges.end());
      for (Index rank = 0; rank < size_of(edges); ++rank)
        result.weights[start + edges[rank].index] = shares[std::min(rank, k)];
    }
  });
  // Each edge is written only by its lower end.
  workers.for_ranges(n, grain_for(32 * k), [&](Index first, Index last, Index) {
    for (auto row = static_cast<Node>(first); row < last; ++row) {
      for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
        if (graph.indices[at] < row) continue;
        double& back = result.weights[entry_of(graph, graph.indices[at], row)];
        result.weights[at] = back = result.weights[at] + back;
      }
    }
  });
  return result;
}

std::pair<Matrix, Index> descend(Graph graph, const Matrix& start, const Descent& descent,
                                 Workers& workers) {
  Layout layout(graph, start, descent.random_seed, workers);
  graph = {};
  const double first_push = kFirstPush + (1 - kFirstPush) * descent.settled;
  double stretch = 1;
  Index step = 0;
  for (bool stopped = false; step < descent.iterations && !stopped; ++step) {
    const double done = static_cast<double>(step) / static_cast<double>(descent.iterations);
    workers.report("layout", done);
    if (step % kRescaleInterval == 0) stretch = layout.stretch();
    const double since = std::max(done - kGathering, 0.0);
    const double ramp = std::min(1.0, first_push + (1 - first_push) * since / kRamp);
    const double momentum =
        kFirstMomentum + (kLastMomentum - kFirstMomentum) * since / (1 - kGathering);
    layout.repel(random_uniform(descent.random_seed, 2 + step, kSamples),
                 descent.repulsion * kRepulsion / kSamples * ramp);
    layout.step(1 - done, momentum, descent.pull, stretch);
    stopped = descent.callback && descent.callback(step, layout.mean_squared_step());
  }
  return {layout.by_row(), step};
}

}  // namespace uncrease::detail

#include "shape/patches.hpp"

#include <cmath>
#include <queue>

#include "numeric/sums.hpp"
#include "spaces/neighbor.hpp"
#include "spaces/outliers.hpp"

namespace uncrease::detail::shape {
namespace {

constexpr Index kLeastNodes = 3;  // in the average patch
// Patches per square root of the nodes, since tiny patches leave holes too.
constexpr double kPerRoot = 2.9;
// In all but the last two rounds, a patch that was dissolved is made up for by splitting another.
constexpr Index kRounds = 6;
// A node does not count towards its patch's moments if its radius is this many times the median.
constexpr double kSparse = 2;

// Each node's nearest seed along the graph. Ties go by the order in which rows are settled, so the
// queue compares rows and not the compact graph's own numbers.
class Territories {
 public:
  explicit Territories(const CompactGraph& graph)
      : graph_(&graph), distances_(graph.size, kInf), owners_(graph.size) {}

  [[nodiscard]] Index count() const { return count_; }

  void add(const Indices& seeds, Workers& workers) {
    struct Entry {
      double distance;
      Node node;
    };
    const auto later = [&](const Entry& a, const Entry& b) {
      if (a.distance != b.distance) return a.distance > b.distance;
      return graph_->row_of_node[a.node] > graph_->row_of_node[b.node];
    };
    std::priority_queue<Entry, std::vector<Entry>, decltype(later)> queue(later);
    const auto reach = [&](Node node, double distance, Node owner) {
      distances_[node] = distance;
      owners_[node] = owner;
      queue.push({distance, node});
    };
    for (const Index seed : seeds) reach(graph_->node_of_row[seed], 0, count_++);
    for (Index visits = 1; !queue.empty(); ++visits) {
      if (visits % 16384 == 0) workers.poll();
      const auto [distance, node] = queue.top();
      queue.pop();
      if (distance > distances_[node]) continue;
      for (Index at = graph_->starts[node]; at < graph_->starts[node + 1]; ++at) {
        const double through = distance + graph_->weights[at];
        if (through < distances_[graph_->targets[at]])
          reach(graph_->targets[at], through, owners_[node]);
      }
    }
  }

  // The lowest row among those that are farthest from all seeds.
  [[nodiscard]] Neighbor farthest() const {
    Neighbor best{0, 0};
    for (Index node = 0; node < graph_->size; ++node) {
      const double distance = distances_[node];
      if (distance > best.rdist ||
          (distance == best.rdist && graph_->row_of_node[node] < best.index))
        best = {distance, graph_->row_of_node[node]};
    }
    return best;
  }

  [[nodiscard]] Indices owners() const {
    Indices of_rows(graph_->size);
    for (Index node = 0; node < graph_->size; ++node)
      of_rows[graph_->row_of_node[node]] = owners_[node];
    return of_rows;
  }

 private:
  const CompactGraph* graph_;
  Vector distances_;
  std::vector<Node> owners_;
  Node count_ = 0;
};

// Takes each patch's most central node, and a typical one of the patches with the most error.
Indices moved_seeds(MatrixView coordinates, const Vector& radii, const Indices& owners,
                    Index wanted, bool may_split, Workers& workers) {
  const double widest = kOutlierFactor * typical_distance(radii);
  const std::vector<Indices> patches = members_of(owners);
  Indices seeds(patches.size(), -1);
  std::vector<Neighbor> splits(patches.size());
  workers.for_each(size_of(patches), [&](Index patch, Index) {
    const Indices& members = patches[patch];
    const Index size = size_of(members);
    if (kSmall * wanted * size < size_of(owners) || median(take(radii, members)) > widest) return;
    const Matrix points = take_rows(coordinates, members);
    const Vector centre = column_means(points);
    std::vector<Neighbor> errors(size);
    double total = 0;
    for (Index i = 0; i < size; ++i) {
      errors[i] = {squared_distance(points.row(i), centre.data(), points.cols),
                   static_cast<Node>(members[i])};
      total += errors[i].rdist;
    }
    seeds[patch] = std::min_element(errors.begin(), errors.end())->index;
    if (!may_split || size <= kLeastNodes) return;
    std::nth_element(errors.begin(), errors.begin() + size / 2, errors.end());
    splits[patch] = {-total, errors[size / 2].index};
  });
  seeds.erase(std::remove(seeds.begin(), seeds.end(), -1), seeds.end());
  std::sort(splits.begin(), splits.end());
  for (const Neighbor& split : splits) {
    if (split.index != kNoNode && size_of(seeds) < wanted) seeds.push_back(split.index);
  }
  return seeds;
}

}  // namespace

std::vector<Indices> members_of(const Indices& owners) {
  std::vector<Indices> members(*std::max_element(owners.begin(), owners.end()) + 1);
  for (Index node = 0; node < size_of(owners); ++node) members[owners[node]].push_back(node);
  return members;
}

Indices divide(const CompactGraph& graph, MatrixView coordinates, const Vector& radii,
               Workers& workers) {
  const auto by_root = static_cast<Index>(kPerRoot * std::sqrt(static_cast<double>(graph.size)));
  const Index wanted =
      std::min({std::max<Index>(graph.size / kLeastNodes, 1), by_root, kMostPatches});
  Neighbor next;
  for (Node row = 0; row < graph.size; ++row)
    next = std::min(next, {squared_norm(coordinates.row(row), coordinates.cols), row});
  Territories territories(graph);
  workers.report("patches", 0);
  do {
    territories.add({next.index}, workers);
    next = territories.farthest();
  } while (territories.count() < wanted && next.rdist > 0);
  for (Index done = 0; done < kRounds; ++done) {
    workers.report("patches", static_cast<double>(done) / kRounds);
    const Indices seeds =
        moved_seeds(coordinates, radii, territories.owners(), wanted, done < kRounds - 2, workers);
    territories = Territories(graph);
    territories.add(seeds, workers);
  }
  return territories.owners();
}

Patches summarise(Indices of_nodes, MatrixView coordinates, const Vector& radii, Workers& workers) {
  std::vector<Indices> members = members_of(of_nodes);
  const Index count = size_of(members);
  Patches patches{std::move(of_nodes), Vector(count), Matrix(count, coordinates.cols),
                  std::vector<Matrix>(count)};
  workers.for_each(count, [&](Index patch, Index) {
    Indices& own = members[patch];
    const double widest = kSparse * median(take(radii, own));
    own.erase(std::remove_if(own.begin(), own.end(), [&](Index i) { return radii[i] > widest; }),
              own.end());
    Matrix points = take_rows(coordinates, own);
    const Vector centre = column_means(points);
    for (Index i = 0; i < points.rows; ++i) {
      for (Index c = 0; c < points.cols; ++c) points(i, c) -= centre[c];
    }
    patches.sizes[patch] = static_cast<double>(points.rows);
    std::copy(centre.begin(), centre.end(), patches.centres.row(patch));
    patches.scatters[patch] = gram_matrix(points, workers);
  });
  return patches;
}

Matrix pooled(const Patches& patches, const Indices& chosen) {
  const Index d = patches.centres.cols;
  double total = 0;
  Vector mean(d);
  for (const Index patch : chosen) {
    total += patches.sizes[patch];
    for (Index c = 0; c < d; ++c) mean[c] += patches.sizes[patch] * patches.centres(patch, c);
  }
  Matrix covariance(d, d);
  Vector offset(d);
  for (const Index patch : chosen) {
    for (Index c = 0; c < d; ++c) offset[c] = patches.centres(patch, c) - mean[c] / total;
    const Matrix& scatter = patches.scatters[patch];
    const double size = patches.sizes[patch];
    for (Index r = 0; r < d; ++r) {
      for (Index c = 0; c < d; ++c)
        covariance(r, c) += scatter(r, c) + size * (offset[r] * offset[c]);
    }
  }
  for (double& value : covariance.values) value /= total;
  return covariance;
}

}  // namespace uncrease::detail::shape

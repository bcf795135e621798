// The weighted graph that clusters are cut from. Its members are nodes, or groups of them.
//
// An edge weighs more the nearer its ends rank in each other's lists. A node's sparsity is the log
// of the volume per row around it, so a border that is sparser than both sides is a valley. Weights
// and sparsities are integers, whose sums do not depend on their order. The nodes are numbered from
// the densest to the sparsest, so nothing depends on the order of the rows either.
#pragma once

#include <array>

#include "clusters/nodes.hpp"
#include "clusters/positions.hpp"

namespace uncrease::detail {

inline constexpr double kSparsitySteps = 32;  // per unit of the log

/// The edges from one member or cluster to another.
struct Border {
  Node other;
  Index weight;
  Index sparsity;  ///< each edge's weight times the sum of its two ends' sparsities
};

/// Adds up borders by the cluster that they lead to.
class BorderSums {
 public:
  explicit BorderSums(Index clusters) : places_(clusters, -1) {}

  void add(Node other, const Border& border) {
    Node& place = places_[other];
    if (place < 0) {
      place = static_cast<Node>(sums_.size());
      sums_.push_back({other, 0, 0});
    }
    sums_[place].weight += border.weight;
    sums_[place].sparsity += border.sparsity;
  }
  [[nodiscard]] std::size_t size() const { return sums_.size(); }
  /// Passes on each sum, and forgets it.
  template <class Use>
  void drain(const Use& use) {
    for (const Border& sum : sums_) {
      places_[sum.other] = -1;
      use(sum);
    }
    sums_.clear();
  }

 private:
  std::vector<Node> places_;
  std::vector<Border> sums_;
};

/// A member, or several together.
struct Side {
  /// Adds all but `outer`, which is not a sum.
  void add(const Side& other);

  // Sums over its edges, including those within it.
  Index size = 0;
  Index sparsity = 0;
  // Sums over its rows.
  double mass = 0;
  double edge_length = 0;
  std::array<double, kPositionLandmarks> position{};
  Index outer = 0;  ///< the weight of all its borders
};

struct WeightedGraph {
  [[nodiscard]] Index size() const { return size_of(sides); }
  [[nodiscard]] const Border* begin(Index member) const { return borders.data() + starts[member]; }
  [[nodiscard]] const Border* end(Index member) const { return begin(member + 1); }
  [[nodiscard]] Vector masses() const;

  Indices starts;
  Buffer<Border> borders{0};
  std::vector<Side> sides;
  std::vector<std::pair<Node, Node>> bridges;  ///< these connect the components, the shortest first
  Index total = 0;                             ///< of the sizes
  double row_size = 0;                         ///< the size of a member of mass 1, on average
  double dimension = 1;  ///< an estimate from how the neighbours' distances grow
};

/// Links two or more nodes. Also returns the node that each member is.
std::pair<WeightedGraph, Indices> weighted_graph(const ClusterNodes& nodes, Workers& workers);

/// Merges the members of each group. The groups count up from 0.
WeightedGraph contracted(const WeightedGraph& graph, const Indices& groups);

}  // namespace uncrease::detail

// Joins the members of a weighted graph, two clusters at a time, until one is left.
#pragma once

#include "clusters/strength.hpp"

namespace uncrease::detail {

/// A cluster is named after its lowest member.
struct Join {
  Node low;
  Node high;
  double strength;  ///< of the split that undoes it
};

/// Borrows the graph. A cluster's list of borders is brought up to date only when it is read.
class Agglomeration {
 public:
  struct Offer {
    double cost = kInf;
    Node low = kNoNode;
    Node high = kNoNode;

    [[nodiscard]] auto key() const { return std::tie(cost, low, high); }
  };

  explicit Agglomeration(const WeightedGraph& graph);

  /// Joins the clusters of two members, unless they are the same.
  void join(Node first, Node second);
  /// The join with the least size for its border's weight, if the cluster has a border.
  [[nodiscard]] Offer cheapest(Node cluster) const;
  /// Adds up the cluster's borders with those that have been joined since.
  void refresh(Node cluster);

  std::vector<Side> sides;
  std::vector<Join> joins;

 private:
  Node root(Node member);
  [[nodiscard]] std::pair<const Border*, const Border*> borders_of(Node cluster) const;
  void gather(Node cluster);
  Border store(Node cluster);

  const WeightedGraph& graph_;
  std::vector<Node> parents_;
  std::vector<JoinSize> sizes_;
  std::vector<std::optional<std::vector<Border>>> lists_;  // none while the graph's own list serves
  BorderSums sums_;
};

/// Always makes the cheapest join. Connected components are joined last, along the bridges.
std::vector<Join> join_by_graph(const WeightedGraph& graph, Workers& workers);

}  // namespace uncrease::detail

#include "clusters/agglomeration.hpp"

#include <queue>

namespace uncrease::detail {

Agglomeration::Agglomeration(const WeightedGraph& graph)
    : sides(graph.sides),
      graph_(graph),
      parents_(graph.size()),
      lists_(graph.size()),
      sums_(graph.size()) {
  std::iota(parents_.begin(), parents_.end(), 0);
  for (const Side& side : sides) sizes_.emplace_back(side.size);
}

Node Agglomeration::root(Node member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

std::pair<const Border*, const Border*> Agglomeration::borders_of(Node cluster) const {
  const auto& own = lists_[cluster];
  if (!own) return {graph_.begin(cluster), graph_.end(cluster)};
  return {own->data(), own->data() + own->size()};
}

void Agglomeration::gather(Node cluster) {
  const auto [first, last] = borders_of(cluster);
  for (const Border* border = first; border != last; ++border)
    sums_.add(root(border->other), *border);
}

// Makes the gathered sums the cluster's list. Returns the one that leads back to the cluster.
Border Agglomeration::store(Node cluster) {
  auto& own = lists_[cluster];
  std::vector<Border>& list = own ? *own : own.emplace();
  list.clear();
  list.reserve(sums_.size());
  Border inner{cluster, 0, 0};
  sums_.drain(
      [&](const Border& sum) { (sum.other == cluster ? inner : list.emplace_back()) = sum; });
  return inner;
}

void Agglomeration::refresh(Node cluster) {
  gather(cluster);
  store(cluster);
}

void Agglomeration::join(Node first, Node second) {
  const Node a = std::min(root(first), root(second));
  const Node b = std::max(root(first), root(second));
  if (a == b) return;
  parents_[b] = a;
  gather(a);
  gather(b);
  lists_[b].reset();
  const Border twice = store(a);  // both sides have listed their border
  const Border border{b, twice.weight / 2, twice.sparsity / 2};
  joins.push_back({a, b, strength_of(sides[a], sides[b], border, graph_)});
  sides[a].add(sides[b]);
  sides[a].outer += sides[b].outer - twice.weight;
  sizes_[a] = JoinSize(sides[a].size);
}

Agglomeration::Offer Agglomeration::cheapest(Node cluster) const {
  const auto [first, last] = borders_of(cluster);
  const JoinSize own = sizes_[cluster];
  Offer best;
  for (const Border* border = first; border != last; ++border) {
    const double cost = own.with(sizes_[border->other]) / static_cast<double>(border->weight);
    if (cost > best.cost) continue;
    const Offer offer{cost, std::min(cluster, border->other), std::max(cluster, border->other)};
    if (offer.key() < best.key()) best = offer;
  }
  return best;
}

// Each cluster waits in the queue with its cheapest join, and looks again if that partner has
// changed by the time its turn comes. The cheapest join of all is never missed: whichever of its
// two clusters was made later has seen it.
std::vector<Join> join_by_graph(const WeightedGraph& graph, Workers& workers) {
  struct Waiting {
    Agglomeration::Offer offer;
    Node cluster;
    Node time;  // the number of joins before the offer

    bool operator<(const Waiting& other) const { return offer.key() > other.offer.key(); }
  };
  Agglomeration state(graph);
  const Index n = graph.size();
  std::vector<Waiting> firsts(n);
  workers.for_ranges(n, 1024, [&](Index first, Index last, Index) {
    for (auto member = static_cast<Node>(first); member < last; ++member)
      firsts[member] = {state.cheapest(member), member, 0};
  });
  std::priority_queue<Waiting> queue({}, std::move(firsts));
  std::vector<Node> changed(n);  // the time of each cluster's last join
  for (Index turn = 0; !queue.empty() && queue.top().offer.cost < kInf; ++turn) {
    if (turn % 1024 == 0)
      workers.report("clusters", static_cast<double>(state.joins.size()) / static_cast<double>(n));
    auto [offer, cluster, time] = queue.top();
    queue.pop();
    if (changed[cluster] > time) continue;
    if (std::max(changed[offer.low], changed[offer.high]) > time) {
      state.refresh(cluster);
    } else {
      state.join(offer.low, offer.high);
      changed[offer.low] = changed[offer.high] = static_cast<Node>(state.joins.size());
      cluster = offer.low;
    }
    queue.push({state.cheapest(cluster), cluster, static_cast<Node>(state.joins.size())});
  }
  for (const auto& [a, b] : graph.bridges) state.join(a, b);
  return std::move(state.joins);
}

}  // namespace uncrease::detail

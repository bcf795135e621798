#include "prototypes/clusters/links.hpp"

#include <map>

#include "graph/edges.hpp"
#include "graph/neighbor_graph.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

// Where rows are few or on a grid, they witness too few links. So each prototype is also linked to
// its nearest others: about as many as border on it in a plane.
constexpr Index kNearestOthers = 5;

}  // namespace

Links link_prototypes(MatrixView encoded, const SearchIndex& among, const Distinct& sample) {
  const Neighbors nearest = nearest_of(encoded, sample.rows, 2);
  Links links{{}, {}, Vector(encoded.rows), Indices(encoded.rows)};
  std::map<std::pair<Node, Node>, double> witnesses;
  for (Index r = 0; r < nearest.rows; ++r) {
    const Node winner = nearest.at(r, 0).index;
    const Node second = nearest.at(r, 1).index;
    witnesses[std::minmax(winner, second)] += sample.masses[r];
    links.hits[winner] += sample.masses[r];
    ++links.rows_won[winner];
  }
  const Index k = std::min(kNearestOthers, encoded.rows - 1);
  for (const Edge& edge : edges_of(neighbor_graph(among, k, sample.rows.workers))) {
    witnesses.try_emplace(std::minmax(edge.first, edge.second), 0);
  }
  for (const auto& [pair, mass] : witnesses) {
    links.pairs.push_back(pair);
    links.witnesses.push_back(mass);
  }
  return links;
}

}  // namespace uncrease::detail

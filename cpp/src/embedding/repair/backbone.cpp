#include "embedding/repair/backbone.hpp"

#include <cmath>
#include <utility>

#include "embedding/repair/constants.hpp"
#include "graph/components.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail::repair {
namespace {

Index degree(const CompactGraph& graph, Index node) {
  return graph.starts[node + 1] - graph.starts[node];
}

bool is_first_end(const CompactGraph& graph, Index a, Index b) {
  return std::pair(degree(graph, a), a) > std::pair(degree(graph, b), b);
}

}  // namespace

Backbone::Backbone(const CompactGraph& graph, const Density& density, Index k, Workers& workers)
    : graph_(graph), workers_(workers), admitted_(graph) {
  admitted_.weights = Buffer<double>(graph.starts[graph.size]);
  densest_.assign(graph.size, kInf);
  compute_weakness(density.radii);
  median_densest_ = median(densest_);
  spanning_tree(density, k);
}

void Backbone::compute_weakness(const Vector& radii) {
  const Index n = graph_.size;
  Indices firsts(n + 1);
  workers_.for_ranges(n, 1024, [&](Index from, Index to, Index) {
    for (Index a = from; a < to; ++a) {
      for (Index at = graph_.starts[a]; at < graph_.starts[a + 1]; ++at) {
        firsts[a + 1] += is_first_end(graph_, a, graph_.targets[at]) ? 1 : 0;
      }
    }
  });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  resize_large(edges_, firsts[n], &workers_);

  const Index mean_degree = graph_.starts[n] / n;
  std::vector<std::vector<unsigned char>> marks(workers_.count());
  const Index grain = grain_for(mean_degree * mean_degree);
  workers_.for_ranges(n, grain, [&](Index from, Index to, Index worker) {
    marks[worker].resize(n);
    unsigned char* is_neighbor = marks[worker].data();
    for (auto a = static_cast<Node>(from); a < to; ++a) {
      const Node* own = &graph_.targets[graph_.starts[a]];
      const Index count = degree(graph_, a);
      for (Index i = 0; i < count; ++i) {
        is_neighbor[own[i]] = 1;
        densest_[a] = std::min(densest_[a], radii[own[i]]);
      }
      for (Node i = 0, found = 0; i < count; ++i) {
        const Node b = own[i];
        if (!is_first_end(graph_, a, b)) continue;
        const Node* theirs = &graph_.targets[graph_.starts[b]];
        int shared = 0;
        Node back = 0;
        for (Node j = 0; j < degree(graph_, b); ++j) {
          shared += is_neighbor[theirs[j]];
          back = theirs[j] == a ? j : back;
        }
        const double length = graph_.weights[graph_.starts[a] + i];
        const double spans = (radii[a] + radii[b]) + kLengthWeight * length;
        edges_[firsts[a] + found++] = {{a, b, length}, spans / std::sqrt(shared + 1.0), i, back};
      }
      for (Index i = 0; i < count; ++i) is_neighbor[own[i]] = 0;
    }
  });
}

// Runs Kruskal's algorithm in bands of increasing weakness. Most edges of the later bands are
// inside one component by then, and need no sorting. Ties go to the lowest rows.
void Backbone::spanning_tree(const Density& density, Index k) {
  const Index count = size_of(edges_);
  Vector weakness;
  resize_large(weakness, count, &workers_);
  workers_.for_ranges(count, grain_for(4), [&](Index first, Index last, Index) {
    for (Index e = first; e < last; ++e) weakness[e] = edges_[e].weakness;
  });
  Vector sample;
  for (Index e = 0; e < count; e += 1 + count / 1024) sample.push_back(weakness[e]);
  std::sort(sample.begin(), sample.end());
  Vector bounds{-1};
  for (const Index part : {16, 8, 4, 2}) bounds.push_back(sample[size_of(sample) / part]);
  bounds.push_back(kInf);

  using Ranked = std::pair<double, Index>;
  const auto rows = [this](Index e) -> std::pair<Node, Node> {
    return std::minmax(graph_.row_of_node[edges_[e].first], graph_.row_of_node[edges_[e].second]);
  };
  const auto stronger = [&](const Ranked& a, const Ranked& b) {
    return a.first != b.first ? a.first < b.first : rows(a.second) < rows(b.second);
  };
  Components components(graph_.size);
  std::vector<Node> dense_rows(graph_.size);  // of each component, at its root
  for (const Index row : density.rows_up_to(Density::Kind::dense))
    dense_rows[graph_.node_of_row[row]] = 1;
  tree_.resize(count);
  for (Index band = 1; band < size_of(bounds); ++band) {
    const std::vector<Node> labels = components.labels();
    auto ranked =
        workers_.collect<Ranked>(count, grain_for(16), [&](Index first, Index last, auto& list) {
          for (Index e = first; e < last; ++e) {
            // Few edges join two components in the later bands, so test that first.
            if (labels[edges_[e].first] != labels[edges_[e].second] &&
                weakness[e] <= bounds[band] && weakness[e] > bounds[band - 1]) {
              list.emplace_back(weakness[e], e);
            }
          }
        });
    std::sort(ranked.begin(), ranked.end(), stronger);
    for (const auto& [level, e] : ranked) {
      const Edge& edge = edges_[e];
      const Node a = components.root(edge.first);
      const Node b = components.root(edge.second);
      if (!components.join(a, b)) continue;
      tree_[e] = true;
      if (std::min(dense_rows[a], dense_rows[b]) >= 2 * k) bottleneck_ = level;
      dense_rows[std::min(a, b)] = dense_rows[a] + dense_rows[b];
    }
  }
  const auto is_within = [this](double level) { return level <= bottleneck_; };
  if (std::count_if(weakness.begin(), weakness.end(), is_within) <= count / 2) {
    bottleneck_ = median(std::move(weakness));
  }
}

double Backbone::thinning(const Edge& edge) const {
  const double around = std::min(densest_[edge.first], densest_[edge.second]);
  return median_densest_ > 0 ? std::max(1.0, around / (kChanceWeakness * median_densest_)) : 1;
}

void Backbone::set_length(const Candidate& edge, double length) {
  admitted_.weights[graph_.starts[edge.first] + edge.slot_in_first] = length;
  admitted_.weights[graph_.starts[edge.second] + edge.slot_in_second] = length;
}

void Backbone::start(const Choice& chosen) {
  refused_ = workers_.collect<Candidate>(
      size_of(edges_), grain_for(16), [&](Index first, Index last, auto& list) {
        for (Index e = first; e < last; ++e) {
          const bool trusted = tree_[e] || chosen(edges_[e]);
          set_length(edges_[e], trusted ? edges_[e].length : kInf);
          if (!trusted) list.push_back(edges_[e]);
        }
      });
  admit([](const Candidate&) { return false; });
}

// The result does not depend on the order of admission. So a pass uses new edges at once, and
// checks only edges with an end that has gained an edge since the previous pass.
std::vector<Edge> Backbone::admit(const Choice& chosen) {
  std::vector<Edge> added;
  std::vector<Node> gained_in(graph_.size);
  std::vector<Node> linked_to(graph_.size, kNoNode);
  Node marked = kNoNode;
  const auto closes_triangle = [&](const Edge& edge) {
    if (std::exchange(marked, edge.first) != edge.first) {
      for (Index at = graph_.starts[marked]; at < graph_.starts[marked + 1]; ++at) {
        if (admitted_.weights[at] != kInf) linked_to[graph_.targets[at]] = marked;
      }
    }
    for (Index at = graph_.starts[edge.second]; at < graph_.starts[edge.second + 1]; ++at) {
      if (linked_to[graph_.targets[at]] == marked && admitted_.weights[at] != kInf) return true;
    }
    return false;
  };
  for (Node pass = 0;; ++pass, marked = kNoNode) {
    Index kept = 0;
    for (Index e = 0; e < size_of(refused_); ++e) {
      if (e % 16384 == 0) workers_.poll();
      const Candidate edge = refused_[e];
      const bool changed = std::max(gained_in[edge.first], gained_in[edge.second]) >= pass - 1;
      if (pass == 0 ? chosen(edge) : changed && closes_triangle(edge)) {
        set_length(edge, edge.length);
        gained_in[edge.first] = gained_in[edge.second] = pass;
        added.push_back(edge);
      } else {
        refused_[kept++] = edge;
      }
    }
    if (pass > 0 && kept == size_of(refused_)) return added;
    refused_.resize(kept);
  }
}

Graph Backbone::subgraph() const {
  Graph graph{{0}, {}, {}, 0};
  graph.indices.reserve(graph_.starts[graph_.size]);
  graph.weights.reserve(graph_.starts[graph_.size]);
  for (Index row = 0; row < graph_.size; ++row) {
    const Node node = graph_.node_of_row[row];
    for (Index at = graph_.starts[node]; at < graph_.starts[node + 1]; ++at) {
      if (admitted_.weights[at] == kInf) continue;
      graph.indices.push_back(graph_.row_of_node[graph_.targets[at]]);
      graph.weights.push_back(admitted_.weights[at]);
    }
    graph.indptr.push_back(size_of(graph.indices));
  }
  return graph;
}

}  // namespace uncrease::detail::repair

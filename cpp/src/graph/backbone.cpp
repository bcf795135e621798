#include "graph/backbone.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "graph/components.hpp"
#include "numeric/arrays.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {
namespace {

// Wide radii betray outliers and the tails of noise. On a thinly sampled fold every radius is
// wide, and only its length betrays an edge. With 3, a usual edge owes half its weakness to each.
constexpr double kLengthWeight = 3;
// Where a sheet or a loop is about to fall apart by chance, many places are nearly as weak as the
// weakest. So edges up to a little past the binding level belong to the data.
constexpr double kSure = 1.15;
// A bottleneck that stands out from the next by more than this is one gap, not the data's level.
constexpr double kStandsOut = 1.1;

Index degree(const CompactGraph& graph, Index node) {
  return graph.starts[node + 1] - graph.starts[node];
}

bool leads(const CompactGraph& graph, Index a, Index b) {
  return std::pair(degree(graph, a), a) > std::pair(degree(graph, b), b);
}

}  // namespace

Backbone::Backbone(const CompactGraph& graph, const Density& density, Index k, Workers& workers)
    : graph_(graph), workers_(workers), admitted_(graph) {
  const Index entries = graph.starts[graph.size];
  admitted_.weights = Buffer<double>(entries);
  workers.for_ranges(entries, grain_for(1), [&](Index first, Index last, Index) {
    std::fill_n(&admitted_.weights[first], last - first, kFar);
  });
  densest_.assign(graph.size, kFar);
  weigh(density.radii);
  usual_densest_ = at_rank(densest_, graph.size / 2);
  const std::vector<bool> tree = span(density, k);
  zip_up(
      [&](Index e, const Candidate& edge) { return tree[e] || edge.weakness <= kSure * binding_; },
      nullptr);
  refused_.shrink_to_fit();
}

// An edge is weak if it is long, lies where rows are sparse, and has few triangles.
void Backbone::weigh(const Vector& radii) {
  const Index n = graph_.size;
  Indices firsts(n + 1);
  Vector node_radii(n);
  workers_.for_ranges(n, 1024, [&](Index from, Index to, Index) {
    for (Index a = from; a < to; ++a) {
      node_radii[a] = radii[graph_.row_of_node[a]];
      for (Index at = graph_.starts[a]; at < graph_.starts[a + 1]; ++at) {
        firsts[a + 1] += leads(graph_, a, graph_.targets[at]) ? 1 : 0;
      }
    }
  });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  resize_large(refused_, firsts[n], &workers_);

  const Index mean_degree = graph_.starts[n] / n;
  std::vector<std::vector<unsigned char>> marks(workers_.count());
  workers_.for_ranges(
      n, grain_for(mean_degree * mean_degree), [&](Index from, Index to, Index worker) {
        marks[worker].resize(n);
        unsigned char* beside = marks[worker].data();
        for (auto a = static_cast<Node>(from); a < to; ++a) {
          const Node* own = &graph_.targets[graph_.starts[a]];
          const Index count = degree(graph_, a);
          for (Index i = 0; i < count; ++i) {
            beside[own[i]] = 1;
            densest_[a] = std::min(densest_[a], node_radii[own[i]]);
          }
          for (Node i = 0, found = 0; i < count; ++i) {
            const Node b = own[i];
            if (!leads(graph_, a, b)) continue;
            const Node* theirs = &graph_.targets[graph_.starts[b]];
            int shared = 0;
            Node back = 0;
            for (Node j = 0; j < degree(graph_, b); ++j) {
              shared += beside[theirs[j]];
              back = theirs[j] == a ? j : back;
            }
            const double length = graph_.weights[graph_.starts[a] + i];
            const double spans = (node_radii[a] + node_radii[b]) + kLengthWeight * length;
            refused_[firsts[a] + found++] = {
                {a, b, length}, spans / std::sqrt(shared + 1.0), i, back};
          }
          for (Index i = 0; i < count; ++i) beside[own[i]] = 0;
        }
      });
}

// Kruskal's algorithm, a band of weakness at a time: most edges of the later bands lie within a
// component by then, and need no sorting. Ties go to the lowest rows.
std::vector<bool> Backbone::span(const Density& density, Index k) {
  const Index count = size_of(refused_);
  Vector weakness;
  resize_large(weakness, count, &workers_);
  workers_.for_ranges(count, grain_for(4), [&](Index first, Index last, Index) {
    for (Index e = first; e < last; ++e) weakness[e] = refused_[e].weakness;
  });
  Vector sample;
  for (Index e = 0; e < count; e += 1 + count / 1024) sample.push_back(weakness[e]);
  std::sort(sample.begin(), sample.end());
  Vector bounds{-1};
  for (const Index part : {16, 8, 4, 2}) bounds.push_back(sample[size_of(sample) / part]);
  bounds.push_back(kFar);

  using Ranked = std::pair<double, Index>;
  const auto rows = [this](Index e) -> std::pair<Node, Node> {
    return std::minmax(graph_.row_of_node[refused_[e].first],
                       graph_.row_of_node[refused_[e].second]);
  };
  const auto stronger = [&](const Ranked& a, const Ranked& b) {
    return a.first != b.first ? a.first < b.first : rows(a.second) < rows(b.second);
  };
  Components components(graph_.size);
  std::vector<Node> dense_rows(graph_.size);  // of each component, at its root
  for (const Index row : density.rows_up_to(Density::Kind::dense))
    dense_rows[graph_.node_of_row[row]] = 1;
  std::vector<bool> tree(count);
  std::array<double, 2> bottlenecks{};  // the last two
  for (Index band = 1; band < size_of(bounds); ++band) {
    const std::vector<Node> labels = components.labels();
    auto ranked =
        workers_.collect<Ranked>(count, grain_for(16), [&](Index first, Index last, auto& list) {
          for (Index e = first; e < last; ++e) {
            // Few edges are apart in the later bands, so that is asked first.
            if (labels[refused_[e].first] != labels[refused_[e].second] &&
                weakness[e] <= bounds[band] && weakness[e] > bounds[band - 1]) {
              list.emplace_back(weakness[e], e);
            }
          }
        });
    std::sort(ranked.begin(), ranked.end(), stronger);
    for (const auto& [level, e] : ranked) {
      const Edge& edge = refused_[e];
      const Node a = components.root(edge.first);
      const Node b = components.root(edge.second);
      if (!components.join(a, b)) continue;
      tree[e] = true;
      if (std::min(dense_rows[a], dense_rows[b]) >= 2 * k) bottlenecks = {bottlenecks[1], level};
      dense_rows[std::min(a, b)] = dense_rows[a] + dense_rows[b];
    }
  }
  binding_ = std::min(bottlenecks[1], kStandsOut * bottlenecks[0]);
  const auto binds = [this](double level) { return level <= binding_; };
  if (std::count_if(weakness.begin(), weakness.end(), binds) <= count / 2) {  // below the median
    binding_ = at_rank(std::move(weakness), count / 2);
  }
  return tree;
}

double Backbone::thinning(const Edge& edge) const {
  const double around = std::min(densest_[edge.first], densest_[edge.second]);
  return usual_densest_ > 0 ? std::max(1.0, around / (kSure * usual_densest_)) : 1;
}

bool Backbone::is_linked(Index at) const { return admitted_.weights[at] != kFar; }

// The result does not depend on the order, so each pass uses what it has admitted itself, and
// looks only at edges with an end that has gained one since the pass before.
template <class Chosen>
void Backbone::zip_up(const Chosen& chosen, std::vector<Edge>* added) {
  std::vector<Index> gained_in(graph_.size, -1);
  Index pass = 0;
  const auto admit_where = [&](const auto& qualifies) {
    Index kept = 0;
    for (Index e = 0; e < size_of(refused_); ++e) {
      if (e % 16384 == 0) workers_.poll();
      const Candidate edge = refused_[e];
      if (!qualifies(e, edge)) {
        refused_[kept++] = edge;
        continue;
      }
      admitted_.weights[graph_.starts[edge.first] + edge.slot_in_first] = edge.length;
      admitted_.weights[graph_.starts[edge.second] + edge.slot_in_second] = edge.length;
      gained_in[edge.first] = gained_in[edge.second] = pass;
      if (added != nullptr) added->push_back(edge);
    }
    const bool any = kept < size_of(refused_);
    refused_.resize(kept);
    ++pass;
    return any;
  };

  std::vector<Node> linked_to(graph_.size, kNoNode);
  Node marked = kNoNode;
  const auto closes_triangle = [&](Index /*e*/, const Edge& edge) {
    if (std::max(gained_in[edge.first], gained_in[edge.second]) < pass - 1) return false;
    if (std::exchange(marked, edge.first) != edge.first) {
      for (Index at = graph_.starts[marked]; at < graph_.starts[marked + 1]; ++at) {
        if (is_linked(at)) linked_to[graph_.targets[at]] = marked;
      }
    }
    for (Index at = graph_.starts[edge.second]; at < graph_.starts[edge.second + 1]; ++at) {
      if (linked_to[graph_.targets[at]] == marked && is_linked(at)) return true;
    }
    return false;
  };
  admit_where(chosen);
  while (admit_where(closes_triangle)) marked = kNoNode;
}

std::vector<Edge> Backbone::admit(const std::vector<bool>& chosen) {
  std::vector<Edge> added;
  zip_up([&](Index e, const Edge& /*edge*/) { return chosen[e]; }, &added);
  return added;
}

}  // namespace uncrease::detail

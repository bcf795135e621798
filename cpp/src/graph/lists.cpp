#include "graph/lists.hpp"

#include "graph/copies.hpp"
#include "search/approximate/search.hpp"
#include "search/choose.hpp"

namespace uncrease::detail {
namespace {

// An exact search for so many rows takes half as long as an approximate one for all of them.
constexpr Index kMostRefilled = 2048;

void refill(SampleView X, const Lists& lists, const Indices& nodes, Workers& workers) {
  const Neighbors found =
      lists.points->nearest_to("X", take_cells(X, take(distinct_rows(lists.originals), nodes)),
                               lists.nearest.k + 1, workers);
  for (Index i = 0; i < found.rows; ++i) {
    for (Index from = 0, rank = 0; rank < lists.nearest.k; ++from) {
      if (found.at(i, from).index != nodes[i])
        lists.nearest.set(nodes[i], rank++, found.at(i, from));
    }
  }
}

}  // namespace

Neighbors Lists::first(Index k) const {
  if (k == nearest.k) return nearest;
  Neighbors found(nearest.rows, k);
  for (Index row = 0; row < found.rows; ++row) {
    for (Index rank = 0; rank < k; ++rank) found.set(row, rank, nearest.at(row, rank));
  }
  return found;
}

Lists search_lists(SampleView X, const Space& space, Indices originals,
                   std::shared_ptr<const SearchIndex> points, Index k, NeighborSearch neighbors,
                   Workers& workers) {
  const Index n = points->size();
  k = std::min(k, n - 1);
  if (k == 0) return {std::move(originals), std::move(points), {1, 0}};
  const bool asked = neighbors == NeighborSearch::approximate;
  const bool tried =
      asked || (neighbors == NeighborSearch::automatic && is_large_and_wide(n, X.cols));
  if (tried && space.kind != Space::Kind::precomputed) {
    const Rows all("X", X, space, workers);
    const Rows rows = n < X.rows ? all.subset(distinct_rows(originals)) : all;
    const Index width = std::min(std::max(k, kUsualNeighbors), n - 1);
    if (const auto found = approximate_neighbors(*points, rows, width, asked))
      return {std::move(originals), std::move(points), found->lists, found->recall};
  }
  workers.stage("neighbours");
  const Neighbors nearest = points->nearest_others(k, workers);
  return {std::move(originals), std::move(points), nearest};
}

Lists among(SampleView X, const Lists& lists, const Indices& kept, Index k, Workers& workers) {
  const Neighbors& all = lists.nearest;
  std::vector<Node> numbers(all.rows, kNoNode);
  for (Node number = 0; number < size_of(kept); ++number) numbers[kept[number]] = number;
  const auto stays = [&](Node node) { return numbers[node] != kNoNode; };
  Vector lengths;
  for (const Index node : kept) {
    const Node* list = all.indices.data() + node * all.k;
    lengths.push_back(static_cast<double>(std::count_if(list, list + all.k, stays)));
  }
  auto width = static_cast<Index>(at_rank(lengths, 0));
  if (width < k && lists.recall)
    width = static_cast<Index>(at_rank(lengths, std::min(kMostRefilled, size_of(kept) - 1)));
  const Neighbors nearest(size_of(kept), width);
  Indices short_lists;
  for (Index row = 0; row < nearest.rows; ++row) {
    Index rank = 0;
    for (Index from = 0; from < all.k && rank < width; ++from) {
      const auto [rdist, other] = all.at(kept[row], from);
      if (stays(other)) nearest.set(row, rank++, {rdist, numbers[other]});
    }
    if (rank < width) short_lists.push_back(row);
  }
  Indices originals = lists.originals;
  const Indices nodes = nodes_of_rows(originals);
  for (Index row = 0; row < size_of(nodes); ++row) {
    if (originals[row] >= 0 && !stays(static_cast<Node>(nodes[row]))) originals[row] = -1;
  }
  Lists rest{std::move(originals), lists.points->subset(kept), nearest, lists.recall};
  if (!short_lists.empty()) refill(X, rest, short_lists, workers);
  return rest;
}

Neighbors with_copies(const Lists& lists, Index k, Workers& workers) {
  const Indices nodes = nodes_of_rows(lists.originals);
  const Index n = lists.points->size();
  if (size_of(nodes) == n) return lists.first(k);
  std::vector<std::vector<Node>> members(n);
  for (Node row = 0; row < size_of(nodes); ++row) members[nodes[row]].push_back(row);
  Neighbors found(size_of(nodes), k);
  workers.for_ranges(n, grain_for(32 * (k + 1)), [&](Index first, Index last, Index) {
    std::vector<Neighbor> best;
    for (Index node = first; node < last; ++node) {
      best.clear();
      const auto offer = [&](Neighbor group) {
        const std::vector<Node>& rows = members[group.index];
        for (Index i = 0; i < std::min(k + 1, size_of(rows)); ++i)
          best.push_back({group.rdist, rows[i]});
      };
      offer({0, static_cast<Node>(node)});
      for (Index rank = 0; rank < std::min(k, lists.nearest.k); ++rank)
        offer(lists.nearest.at(node, rank));
      std::sort(best.begin(), best.end());
      for (const Node row : members[node]) {
        for (Index from = 0, rank = 0; rank < k; ++from) {
          if (best[from].index != row) found.set(row, rank++, best[from]);
        }
      }
    }
  });
  return found;
}

}  // namespace uncrease::detail

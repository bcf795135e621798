// Complete dense rows of a flat metric, and the choice among the searches for them.
#include <numeric>
#include <optional>

#include "numeric/arrays.hpp"
#include "numeric/lazy.hpp"
#include "search/all_pairs.hpp"
#include "search/bridge_bounds.hpp"
#include "search/brute_force.hpp"
#include "search/cell_search.hpp"
#include "search/filters/dense_filter.hpp"
#include "search/index.hpp"
#include "search/nearest.hpp"
#include "search/tree_search.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kFewDimensions = 8;   // up to here the tree always wins
constexpr Index kFewQueries = 16;     // up to here neither search repays its set-up
constexpr Index kManyQueries = 8000;  // from here a tree built in vain adds under a tenth

class FlatIndex final : public MetricIndex {
 public:
  FlatIndex(const Rows& rows, Origin origin)
      : MetricIndex(std::move(origin)), points_(rows.read(0, rows.size(), storage_)) {}

  FlatIndex(const FlatIndex& whole, const Indices& rows)
      : MetricIndex(whole.origin_),
        storage_(take_rows(whole.points_, rows).values),
        points_{storage_.data(), size_of(rows), whole.points_.cols} {}

  [[nodiscard]] Index size() const override { return points_.rows; }

  [[nodiscard]] bool identical(Index a, Index b) const override {
    return std::equal(points_.row(a), points_.row(a + 1), points_.row(b));
  }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<FlatIndex>(*this, rows);
  }

  [[nodiscard]] Rdists rdists(Workers& workers) const override {
    return [points = points_, kernel = norm(workers).listed](Index row, const Node* listed,
                                                             Index count, double* out) {
      kernel(points.row(row), 0, points.data, listed, count, points.cols, out);
    };
  }

  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const override {
    // Estimates are shared between both ends of a pair, so the shortlist makes half as many.
    if (prefers_tree(size(), size() / 2, [&] { return within(workers).nearest_cost(k); })) {
      return within(workers).nearest(k);
    }
    const DenseFilter estimated = shortlist(workers);
    if (estimated.separates(k)) return estimated.nearest_others(k);
    return nearest_of_all_pairs(points_, k, norm(workers), workers);
  }

  [[nodiscard]] Neighbors nearest_in_cells(const Probes& probes, Index k,
                                           Workers& workers) const override {
    if (!can_estimate()) return SearchIndex::nearest_in_cells(probes, k, workers);
    return search_cells(points_, probes, k, workers);
  }

  [[nodiscard]] BridgeSearch bridge_search(const ComponentLabels& parts,
                                           Workers& workers) const override {
    std::optional<BridgeBounds> bounds;
    if (can_estimate() && BridgeBounds::pays(parts.count, size())) {
      bounds.emplace(points_, parts, workers);
    }
    return [this, &workers, bounds = std::move(bounds),
            shortest = BridgeCandidates()](ComponentLabels labelled) mutable {
      if (bounds) bounds->narrow(labelled);
      Index seekers = 0;
      for (Index row = 0; row < size(); ++row) seekers += labelled.needs_bridge(row) ? 1 : 0;
      if (prefers_tree(seekers, seekers, [&] { return within(workers).bridges_cost(labelled); })) {
        return within(workers).shortest_bridges(labelled);
      }
      return shortlist(workers).shortest_bridges(labelled, shortest);
    };
  }

 private:
  [[nodiscard]] Neighbors nearest_to_rows(const Rows& rows, Index k) const override {
    if (rows.has_missing() || rows.source.is_sparse) return nearest_of(points_, rows, k);
    Workers& workers = rows.workers;
    Vector storage;
    const MatrixView queries = rows.read(0, rows.size(), storage);
    // An index is built once the queries of all calls together would have repaid it.
    const Index served = queries_served_ += queries.rows;
    if (served <= kFewQueries) return compare_with_all(queries, k, workers);
    std::optional<KdTree> packets;
    const auto search = [&] {
      if (!packets) packets.emplace(queries, workers);
      return TreeSearch{tree(workers), *packets, norm(workers), workers};
    };
    // Trying the tree on a small batch would cost as much as searching, so the points stand in.
    const auto tree_cost = [&] {
      if (queries.rows >= kManyQueries) return search().nearest_cost(k);
      return own_cost_.get([&] { return within(workers).nearest_cost(std::min(k, size() - 1)); });
    };
    if (prefers_tree(served, size(), tree_cost)) return search().nearest(k);
    return shortlist(workers).nearest(rows, k);
  }

  [[nodiscard]] const DistanceKernels::Norm& norm(Workers& workers) const {
    return *metric(false, workers)->traits.norm;
  }

  [[nodiscard]] bool can_estimate() const {
    return origin_.traits.euclidean_rdists && points_.cols > kFewDimensions && size() > 1;
  }

  const KdTree& tree(Workers& workers) const {
    return tree_.get([&] { return KdTree(points_, workers); });
  }

  TreeSearch within(Workers& workers) const {
    return {tree(workers), tree(workers), norm(workers), workers};
  }

  DenseFilter shortlist(Workers& workers) const {
    return {points_, estimates_.get([&] { return Estimates(points_, {}, false, workers); }),
            workers};
  }

  // In many dimensions a tree pays only on clustered or thin data, so a few leaves are tried.
  // One exact key costs as much as about eight estimates.
  template <class TreeCost>
  bool prefers_tree(Index queries, Index estimates_per_query,
                    const TreeCost& rdists_per_query) const {
    if (!can_estimate()) return true;
    if (!tree_.built() && queries < kManyQueries) return false;
    return 8 * rdists_per_query() < static_cast<double>(estimates_per_query);
  }

  Neighbors compare_with_all(MatrixView queries, Index k, Workers& workers) const {
    std::vector<Node> all(size());
    std::iota(all.begin(), all.end(), 0);
    const auto fill = [&, listed = norm(workers).listed](Index q, double* rdists, Vector&) {
      listed(queries.row(q), 0, points_.data, all.data(), size(), points_.cols, rdists);
    };
    return scan(queries.rows, size(), k, 4 * points_.cols, workers, fill, any_point);
  }

  Vector storage_;
  MatrixView points_;
  // These choose among searches that give the same bits.
  Lazy<KdTree> tree_;
  Lazy<Estimates> estimates_;
  Lazy<double> own_cost_;
  mutable std::atomic<Index> queries_served_{0};
};

}  // namespace

std::unique_ptr<MetricIndex> make_flat_index(const Rows& rows, MetricIndex::Origin origin) {
  return std::make_unique<FlatIndex>(rows, std::move(origin));
}

}  // namespace uncrease::detail

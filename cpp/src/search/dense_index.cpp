// The index of dense rows in a flat metric. It runs the method that search/choose selects, and all
// of them give the bits of brute force.
#include <numeric>
#include <optional>

#include "numeric/lazy.hpp"
#include "search/bridge_bounds.hpp"
#include "search/filters/dense_filter.hpp"
#include "search/index.hpp"
#include "search/nearest.hpp"
#include "search/tree_search.hpp"

namespace uncrease::detail {
namespace {

class DenseIndex final : public MetricIndex {
 public:
  DenseIndex(const Rows& rows, Origin origin)
      : MetricIndex(std::move(origin)), points_(rows.read(0, rows.size(), storage_)) {}

  DenseIndex(const DenseIndex& whole, const Indices& rows)
      : MetricIndex(whole.origin_),
        storage_(take_rows(whole.points_, rows).values),
        points_{storage_.data(), size_of(rows), whole.points_.cols} {}

  [[nodiscard]] Index size() const override { return points_.rows; }

  [[nodiscard]] bool identical(Index a, Index b) const override {
    return std::equal(points_.row(a), points_.row(a + 1), points_.row(b));
  }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<DenseIndex>(*this, rows);
  }

  [[nodiscard]] Rdists rdists(Workers& workers) const override {
    const std::shared_ptr<const Metric> own = metric(origin_.has_missing, workers);
    const auto kernel = has_kernels() ? own->traits.norm->listed : nullptr;
    return [X = points_, own, kernel](Index row, const Node* listed, Index count, double* out) {
      if (kernel != nullptr) return kernel(X.row(row), 0, X.data, listed, count, X.cols, out);
      for (Index i = 0; i < count; ++i)
        out[i] = own->rdist(X.row(row), X.row(listed[i]), X.cols, X.cols);
    };
  }

  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const override {
    // The filter estimates each pair once for both of its ends, and so half as many distances.
    const auto tree_share = [&] { return 2 * within(workers).nearest_share(k); };
    switch (choose(size(), workers, tree_share, [&] { return filter(workers).passing_share(k); })) {
      case SearchMethod::kd_tree:
        return within(workers).nearest(k);
      case SearchMethod::float32:
        return filter(workers).nearest_others(k, workers);
      default:
        if (const auto* own = metric(origin_.has_missing, workers)->traits.norm)
          return brute_force_pairs(points_, k, *own, origin_.has_missing, workers);
        return compare_all(points_, k, other_point, workers);
    }
  }

  [[nodiscard]] Neighbors nearest_in_probes(const InvertedFile& lists, Index /*k*/,
                                            Workers& workers) const override {
    return lists.search(points_, workers);
  }

  [[nodiscard]] BridgeSearch bridge_search(const ComponentLabels& first,
                                           Workers& workers) const override {
    std::optional<BridgeBounds> bounds;
    if (has_kernels() && should_bound_bridges(origin_.traits, points_, first.count, workers)) {
      bounds.emplace(points_, first, workers);
    }
    return [this, &workers, bounds = std::move(bounds),
            candidates = BridgeCandidates()](ComponentLabels components) mutable {
      if (bounds) bounds->narrow(components);
      const Index queries = std::count(components.searching.begin(), components.searching.end(), 1);
      // The tree's trial averages over all rows, and not only over those that search.
      const SearchMethod method = choose(queries, workers, [&] {
        return within(workers).bridges_share(components) * static_cast<double>(size()) /
               static_cast<double>(queries);
      });
      if (method == SearchMethod::kd_tree) return within(workers).shortest_bridges(components);
      return candidates.find(components, [&](const Indices& rows, const auto& allows) {
        const Matrix own = take_rows(points_, rows);
        if (method == SearchMethod::brute_force) return compare_all(own, 1, allows, workers);
        const auto read = [&](Index from, Index to, Vector&) { return row_range(own, from, to); };
        return filter(workers).search(own.rows, read, 1, allows, workers);
      });
    };
  }

 private:
  [[nodiscard]] Neighbors nearest_to_rows(const Rows& rows, Index k) const override {
    Workers& workers = rows.workers;
    if (origin_.has_missing) {
      if (const auto* own = metric(true, workers)->traits.norm)
        return brute_force_with_missing(points_, rows, k, *own);
      return brute_force(*metric(true, workers), points_, rows, k);
    }
    if (rows.has_missing() || rows.source.is_sparse) return nearest_of(points_, rows, k);
    Vector storage;
    const MatrixView queries = rows.read(0, rows.size(), storage);
    std::optional<KdTree> query_tree;
    const auto search = [&] {
      if (!query_tree) query_tree.emplace(queries, workers);
      return TreeSearch{tree(workers), *query_tree, norm(workers), workers};
    };
    // Trying the tree on a small batch would cost as much as the search, so the points are tried.
    const auto tree_share = [&] {
      if (queries.rows >= kManyQueries) return search().nearest_share(k);
      return own_share_.get([&] { return within(workers).nearest_share(std::min(k, size() - 1)); });
    };
    switch (choose(queries_served_ += queries.rows, workers, tree_share)) {
      case SearchMethod::kd_tree:
        return search().nearest(k);
      case SearchMethod::float32:
        return filter(workers).nearest(rows, k);
      default:
        return compare_all(queries, k, any_point, workers);
    }
  }

  SearchMethod choose(Index queries, const Workers& workers, std::function<double()> tree_share,
                      std::function<double()> filter_share = {}) const {
    return choose_for_dense_index({origin_.traits, origin_.has_missing, points_, queries,
                                   tree_.built(), std::move(tree_share), std::move(filter_share)},
                                  workers);
  }

  template <class Allows>
  Neighbors compare_all(MatrixView queries, Index k, const Allows& allows, Workers& workers) const {
    if (!has_kernels() || should_pack(queries.rows)) {
      const auto query_at = [&](Index query, Vector&) { return queries.row(query); };
      return brute_force(*metric(origin_.has_missing, workers), points_, queries.rows, query_at, k,
                         allows, workers);
    }
    std::vector<Node> all(size());
    std::iota(all.begin(), all.end(), 0);
    const auto fill = [&, listed = norm(workers).listed](Index q, double* rdists, Vector&) {
      listed(queries.row(q), 0, points_.data, all.data(), size(), points_.cols, rdists);
    };
    return brute_force(queries.rows, size(), k, 4 * points_.cols, workers, fill, allows);
  }

  [[nodiscard]] bool has_kernels() const {
    return !origin_.has_missing && origin_.traits.norm != nullptr;
  }
  const DistanceKernels::Norm& norm(Workers& workers) const {
    return *metric(false, workers)->traits.norm;
  }
  const KdTree& tree(Workers& workers) const {
    return tree_.get([&] { return KdTree(points_, workers); });
  }
  TreeSearch within(Workers& workers) const {
    return {tree(workers), tree(workers), norm(workers), workers};
  }
  const DenseFilter& filter(Workers& workers) const {
    return filter_.get(
        [&] { return DenseFilter(points_, workers, {}, false, origin_.traits.manhattan_rdists); });
  }

  Vector storage_;
  MatrixView points_;
  Lazy<KdTree> tree_;
  Lazy<DenseFilter> filter_;
  Lazy<double> own_share_;
  mutable std::atomic<Index> queries_served_{0};
};

}  // namespace

std::unique_ptr<MetricIndex> make_dense_index(const Rows& rows, MetricIndex::Origin origin) {
  return std::make_unique<DenseIndex>(rows, std::move(origin));
}

}  // namespace uncrease::detail

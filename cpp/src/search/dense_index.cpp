// The index of dense rows in a flat metric. It runs the method that search/choose selects, and all
// of them give the bits of brute force.
#include <numeric>
#include <optional>

#include "numeric/lazy.hpp"
#include "search/bridge_bounds.hpp"
#include "search/dense_points.hpp"
#include "search/filters/dense_filter.hpp"
#include "search/index.hpp"
#include "search/nearest.hpp"
#include "search/tree_search.hpp"

namespace uncrease::detail {
namespace {

class DenseIndex final : public MetricIndex {
 public:
  DenseIndex(DensePoints points, Origin origin)
      : MetricIndex(std::move(origin)), points_(std::move(points)) {}

  [[nodiscard]] Index size() const override { return points_.size(); }

  [[nodiscard]] bool identical(Index a, Index b) const override { return points_.equal(a, b); }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<DenseIndex>(points_.subset(rows), origin_);
  }

  [[nodiscard]] Rdists rdists(Workers& workers) const override {
    const std::shared_ptr<const Metric> own = metric(origin_.has_missing, workers);
    if (has_kernels()) {
      return
          [this, norm = own->traits.norm](Index row, const Node* listed, Index count, double* out) {
            points_.rdists(*norm, row, listed, count, out);
          };
    }
    return [X = points_.all(), own](Index row, const Node* listed, Index count, double* out) {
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
          return brute_force_pairs(points_.all(), k, *own, origin_.has_missing, workers);
        return compare_all(points_.all(), k, other_point, workers);
    }
  }

  [[nodiscard]] BridgeSearch bridge_search(const ComponentLabels& first,
                                           Workers& workers) const override {
    std::optional<BridgeBounds> bounds;
    if (has_kernels() &&
        should_bound_bridges(origin_.traits, points_.all(), first.count, workers)) {
      bounds.emplace(points_.all(), first, workers);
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
        const Matrix own = take_rows(points_.all(), rows);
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
        return brute_force_with_missing(points_.all(), rows, k, *own);
      return brute_force(*metric(true, workers), points_.all(), rows, k);
    }
    const Index served = queries_served_ += rows.size();
    if (served == rows.size() && points_.is_narrow() &&
        should_read_in_pieces(served, size(), rows.dims())) {
      const auto read = [&](Index from, Index to, Vector& room) {
        return points_.read(from, to, room);
      };
      return nearest_among_many(size(), read, rows, k);
    }
    if (rows.has_missing() || rows.source.is_sparse) return nearest_of(points_.all(), rows, k);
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
    switch (choose(served, workers, tree_share)) {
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
    return choose_for_dense_index({origin_.traits, origin_.has_missing, points_.all(), queries,
                                   tree_.built(), std::move(tree_share), std::move(filter_share)},
                                  workers);
  }

  template <class Allows>
  Neighbors compare_all(MatrixView queries, Index k, const Allows& allows, Workers& workers) const {
    if (!has_kernels() || should_pack(queries.rows)) {
      const auto query_at = [&](Index query, Vector&) { return queries.row(query); };
      return brute_force(*metric(origin_.has_missing, workers), points_.all(), queries.rows,
                         query_at, k, allows, workers);
    }
    std::vector<Node> all(size());
    std::iota(all.begin(), all.end(), 0);
    const auto fill = [&, listed = norm(workers).listed](Index q, double* rdists, Vector&) {
      listed(queries.row(q), 0, points_.all().data, all.data(), size(), queries.cols, rdists);
    };
    return brute_force(queries.rows, size(), k, 4 * queries.cols, workers, fill, allows);
  }

  [[nodiscard]] bool has_kernels() const {
    return !origin_.has_missing && origin_.traits.norm != nullptr;
  }
  const DistanceKernels::Norm& norm(Workers& workers) const {
    return *metric(false, workers)->traits.norm;
  }
  const KdTree& tree(Workers& workers) const {
    return tree_.get([&] { return KdTree(points_.all(), workers); });
  }
  TreeSearch within(Workers& workers) const {
    return {tree(workers), tree(workers), norm(workers), workers};
  }
  const DenseFilter& filter(Workers& workers) const {
    return filter_.get([&] {
      return DenseFilter(points_.all(), workers, {}, false, origin_.traits.manhattan_rdists);
    });
  }

  DensePoints points_;
  Lazy<KdTree> tree_;
  Lazy<DenseFilter> filter_;
  Lazy<double> own_share_;
  mutable std::atomic<Index> queries_served_{0};
};

}  // namespace

std::unique_ptr<MetricIndex> make_dense_index(const Rows& rows, MetricIndex::Origin origin) {
  return std::make_unique<DenseIndex>(DensePoints(rows), std::move(origin));
}

}  // namespace uncrease::detail

// Euclidean, cosine and Manhattan distances, and the choice of search for them.
#include <cmath>
#include <numeric>
#include <optional>

#include "numeric/checks.hpp"
#include "numeric/lazy.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "spaces/all_pairs.hpp"
#include "spaces/exit_bounds.hpp"
#include "spaces/point_set.hpp"
#include "spaces/shortlist.hpp"
#include "spaces/tree_search.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kFewDimensions = 8;   // up to here the tree always wins
constexpr Index kFewQueries = 16;     // up to here neither search repays its set-up
constexpr Index kManyQueries = 8000;  // from here a tree built in vain adds under a tenth

// 1 - cos is half the squared distance between unit rows.
Matrix unit_rows(const char* name, MatrixView X) {
  Matrix rows = copy_of(X);
  for (Index r = 0; r < X.rows; ++r) {
    double* row = rows.row(r);
    const double scale = unit_scale(largest_magnitude(row, X.cols));
    for (Index f = 0; f < X.cols; ++f) row[f] *= scale;
    const double norm = std::sqrt(dot(row, row, X.cols));
    if (norm == 0) refuse("row ", r, " of ", name, " is all zeros, so it has no cosine distance");
    for (Index f = 0; f < X.cols; ++f) row[f] /= norm;
  }
  return rows;
}

class FlatPoints final : public PointSet {
 public:
  FlatPoints(const char* name, MatrixView X, Space::Kind kind) : kind_(kind) {
    const double largest = check_finite(name, X);
    scale_ = kind == Space::Kind::cosine ? 1 : safe_scale(largest);
    points_ = prepare(name, X, storage_);
  }

  FlatPoints(const FlatPoints& whole, const Indices& rows)
      : kind_(whole.kind_),
        scale_(whole.scale_),
        storage_(take_rows(whole.points_, rows)),
        points_(storage_) {}

  [[nodiscard]] Index size() const override { return points_.rows; }
  [[nodiscard]] double scale() const override { return scale_; }

  [[nodiscard]] double length(double key) const override {
    if (kind_ == Space::Kind::euclidean) return std::sqrt(key);
    return kind_ == Space::Kind::cosine ? key / 2 : key;
  }

  [[nodiscard]] bool identical(Index a, Index b) const override {
    return std::equal(points_.row(a), points_.row(a + 1), points_.row(b));
  }

  [[nodiscard]] std::unique_ptr<PointSet> subset(const Indices& rows) const override {
    return std::make_unique<FlatPoints>(*this, rows);
  }

  [[nodiscard]] Keys keys(Workers& workers) const override {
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
    const Shortlist estimated = shortlist(workers);
    if (estimated.separates(k)) return estimated.nearest_others(k);
    return nearest_of_all_pairs(points_, k, norm(workers), workers);
  }

  [[nodiscard]] Neighbors nearest_to(const char* name, MatrixView X, Index k,
                                     Workers& workers) const override {
    const double largest = check_finite(name, X);
    check_columns(name, X, points_.cols);
    if (kind_ != Space::Kind::cosine) check_reach(name, largest, scale_);
    Matrix storage;
    const MatrixView queries = prepare(name, X, storage);
    // An index is built once the queries of all calls together would have repaid it.
    const Index served = queries_served_ += queries.rows;
    if (served <= kFewQueries || queries.rows == 0) return compare_with_all(queries, k, workers);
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
    return shortlist(workers).nearest({queries}, k);
  }

  [[nodiscard]] ExitSearch exit_search(const Islands& parts, Workers& workers) const override {
    std::optional<ExitBounds> bounds;
    if (can_estimate() && ExitBounds::pays(parts.count, size())) {
      bounds.emplace(points_, parts, workers);
    }
    return [this, &workers, bounds = std::move(bounds)](Islands islands) {
      if (bounds) bounds->narrow(islands);
      Index seekers = 0;
      for (Index row = 0; row < size(); ++row) seekers += islands.seeks_exit(row) ? 1 : 0;
      if (prefers_tree(seekers, seekers, [&] { return within(workers).exits_cost(islands); })) {
        return within(workers).shortest_exits(islands);
      }
      return shortlist(workers).shortest_exits(islands);
    };
  }

 private:
  MatrixView prepare(const char* name, MatrixView X, Matrix& storage) const {
    if (kind_ == Space::Kind::cosine) return storage = unit_rows(name, X);
    if (scale_ == 1) return X;
    return storage = scaled_copy(X, scale_);
  }

  [[nodiscard]] const DistanceKernels::Norm& norm(const Workers& workers) const {
    const auto& kernels = workers.kernels<DistanceKernels>();
    return kind_ == Space::Kind::manhattan ? kernels.absolute : kernels.squared;
  }

  [[nodiscard]] bool can_estimate() const {
    return kind_ != Space::Kind::manhattan && points_.cols > kFewDimensions && size() > 1;
  }

  const KdTree& tree(Workers& workers) const {
    return tree_.get([&] { return KdTree(points_, workers); });
  }

  TreeSearch within(Workers& workers) const {
    return {tree(workers), tree(workers), norm(workers), workers};
  }

  Shortlist shortlist(Workers& workers) const {
    return {points_, estimates_.get([&] { return Estimates(points_, {}, workers); }), workers};
  }

  // In many dimensions a tree pays only on clustered or thin data, so a few leaves are tried.
  // One exact key costs as much as about eight estimates.
  template <class TreeCost>
  bool prefers_tree(Index queries, Index estimates_per_query,
                    const TreeCost& keys_per_query) const {
    if (!can_estimate()) return true;
    if (!tree_.built() && queries < kManyQueries) return false;
    return 8 * keys_per_query() < static_cast<double>(estimates_per_query);
  }

  Neighbors compare_with_all(MatrixView queries, Index k, Workers& workers) const {
    Neighbors found(queries.rows, k);
    std::vector<Node> all(size());
    std::iota(all.begin(), all.end(), 0);
    const Index grain = grain_for(size() * points_.cols);
    workers.for_ranges(queries.rows, grain, [&](Index first, Index last, Index) {
      Vector keys(size());
      BestK best(k);
      for (Index q = first; q < last; ++q) {
        norm(workers).listed(queries.row(q), 0, points_.data, all.data(), size(), points_.cols,
                             keys.data());
        for (const Node point : all) best.offer({keys[point], point});
        found.take(q, best);
      }
    });
    return found;
  }

  Space::Kind kind_;
  double scale_ = 1;
  Matrix storage_;
  MatrixView points_;
  // These choose among searches that give the same bits.
  Lazy<KdTree> tree_;
  Lazy<Estimates> estimates_;
  Lazy<double> own_cost_;
  mutable std::atomic<Index> queries_served_{0};
};

}  // namespace

std::unique_ptr<PointSet> make_flat_points(const char* name, MatrixView X, Space::Kind kind) {
  return std::make_unique<FlatPoints>(name, X, kind);
}

}  // namespace uncrease::detail

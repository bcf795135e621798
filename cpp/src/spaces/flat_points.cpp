// Euclidean, cosine and Manhattan distances, and the choice of search for them.
#include <cmath>
#include <numeric>
#include <optional>

#include "numeric/checks.hpp"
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
  FlatPoints(const char* name, MatrixView X, Space::Kind kind, Workers& workers)
      : kind_(kind),
        workers_(workers),
        norm_(kind == Space::Kind::manhattan ? workers.kernels<DistanceKernels>().absolute
                                             : workers.kernels<DistanceKernels>().squared) {
    const double largest = check_finite(name, X);
    scale_ = kind == Space::Kind::cosine ? 1 : safe_scale(largest);
    points_ = prepare(name, X, storage_);
  }

  [[nodiscard]] Index size() const override { return points_.rows; }
  [[nodiscard]] double scale() const override { return scale_; }

  [[nodiscard]] double length(double key) const override {
    if (kind_ == Space::Kind::euclidean) return std::sqrt(key);
    return kind_ == Space::Kind::cosine ? key / 2 : key;
  }

  void keys(Index row, const Node* listed, Index count, double* out) const override {
    norm_.listed(points_.row(row), 0, points_.data, listed, count, points_.cols, out);
  }

  [[nodiscard]] bool identical(Index a, Index b) const override {
    return std::equal(points_.row(a), points_.row(a + 1), points_.row(b));
  }

  Neighbors nearest_others(Index k) override {
    // Estimates are shared between both ends of a pair, so the shortlist makes half as many.
    if (prefers_tree(size(), size() / 2, [&] { return within().nearest_cost(k); })) {
      return within().nearest(k);
    }
    const Shortlist shortlist(points_, workers_);
    if (shortlist.separates(k)) return shortlist.nearest_others(k);
    return nearest_of_all_pairs(points_, k, norm_, workers_);
  }

  Neighbors nearest_to(const char* name, MatrixView X, Index k) override {
    const double largest = check_finite(name, X);
    check_columns(name, X, points_.cols);
    if (kind_ != Space::Kind::cosine) check_reach(name, largest, scale_);
    Matrix storage;
    const MatrixView queries = prepare(name, X, storage);
    if (queries.rows <= kFewQueries) return compare_with_all(queries, k);
    std::optional<KdTree> packets;
    const auto search = [&] {
      if (!packets) packets.emplace(queries, workers_);
      return TreeSearch{tree(), *packets, norm_, workers_};
    };
    if (prefers_tree(queries.rows, size(), [&] { return search().nearest_cost(k); })) {
      return search().nearest(k);
    }
    return Shortlist(points_, workers_).nearest({queries}, k);
  }

  std::vector<Link> shortest_exits(const Islands& all) override {
    Islands islands = all;
    if (!exit_bounds_ && can_estimate() && ExitBounds::pays(islands.count, size())) {
      exit_bounds_.emplace(points_, islands, workers_);
    }
    if (exit_bounds_) exit_bounds_->narrow(islands);
    Index seekers = 0;
    for (Index row = 0; row < size(); ++row) seekers += islands.seeks_exit(row) ? 1 : 0;
    if (prefers_tree(seekers, seekers, [&] { return within().exits_cost(islands); })) {
      return within().shortest_exits(islands);
    }
    return Shortlist(points_, workers_).shortest_exits(islands);
  }

 private:
  MatrixView prepare(const char* name, MatrixView X, Matrix& storage) const {
    if (kind_ == Space::Kind::cosine) return storage = unit_rows(name, X);
    if (scale_ == 1) return X;
    return storage = scaled_copy(X, scale_);
  }

  [[nodiscard]] bool can_estimate() const {
    return kind_ != Space::Kind::manhattan && points_.cols > kFewDimensions;
  }

  const KdTree& tree() {
    if (!tree_) tree_.emplace(points_, workers_);
    return *tree_;
  }

  TreeSearch within() { return {tree(), tree(), norm_, workers_}; }

  // In many dimensions a tree pays only on clustered or thin data, so a few leaves are tried.
  // One exact key costs as much as about eight estimates.
  template <class TreeCost>
  bool prefers_tree(Index queries, Index estimates_per_query, const TreeCost& keys_per_query) {
    if (!can_estimate()) return true;
    if (!tree_ && queries < kManyQueries) return false;
    return 8 * keys_per_query() < static_cast<double>(estimates_per_query);
  }

  [[nodiscard]] Neighbors compare_with_all(MatrixView queries, Index k) const {
    Neighbors found(queries.rows, k);
    std::vector<Node> all(size());
    std::iota(all.begin(), all.end(), 0);
    const Index grain = grain_for(size() * points_.cols);
    workers_.for_ranges(queries.rows, grain, [&](Index first, Index last, Index) {
      Vector keys(size());
      BestK best(k);
      for (Index q = first; q < last; ++q) {
        norm_.listed(queries.row(q), 0, points_.data, all.data(), size(), points_.cols,
                     keys.data());
        for (const Node point : all) best.offer({keys[point], point});
        found.take(q, best);
      }
    });
    return found;
  }

  Space::Kind kind_;
  Workers& workers_;
  const DistanceKernels::Norm& norm_;
  double scale_ = 1;
  Matrix storage_;
  MatrixView points_;
  std::optional<KdTree> tree_;
  std::optional<ExitBounds> exit_bounds_;
};

}  // namespace

std::unique_ptr<PointSet> make_flat_points(const char* name, MatrixView X, Space::Kind kind,
                                           Workers& workers) {
  return std::make_unique<FlatPoints>(name, X, kind, workers);
}

}  // namespace uncrease::detail

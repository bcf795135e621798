// The index of points on a manifold. Each point has a Euclidean proxy, and the distances between
// proxies bound the geodesic distances from below. A k-d tree of the proxies rules points out, and
// geodesic distances decide among the rest, so the bits are those of brute force.
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/lazy.hpp"
#include "search/index.hpp"
#include "search/tree_search.hpp"
#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {
namespace {

struct Proxies {
  KdTree tree;
  Vector row_slacks;
  Vector box_slacks;
};

// Binds the encoded points to the geometry and the workers of one call.
class ManifoldSearch {
 public:
  ManifoldSearch(MatrixView encoded, const Lazy<Proxies>& proxies, const Space& space,
                 Workers& workers)
      : geometry(make_geometry(space, workers)), encoded_(encoded), own_(proxies) {}

  // The point that sorts first is the base, so that distances are exactly symmetric. Equal points
  // get exactly 0.
  void rdists_from(const double* encoded_point, const Node* listed, Index count,
                   double* out) const {
    const Index size = encoded_.cols;
    Matrix bases(count, size);
    Matrix others(count, size);
    for (Index i = 0; i < count; ++i) {
      const double* other = encoded_.row(listed[i]);
      const bool swap =
          std::lexicographical_compare(other, other + size, encoded_point, encoded_point + size);
      std::copy_n(swap ? other : encoded_point, size, bases.row(i));
      std::copy_n(swap ? encoded_point : other, size, others.row(i));
    }
    const Vector squares = geometry->squared_distances({bases, others});
    for (Index i = 0; i < count; ++i) {
      out[i] =
          std::equal(encoded_point, encoded_point + size, encoded_.row(listed[i])) ? 0 : squares[i];
    }
  }

  [[nodiscard]] Neighbors nearest_others(Index k) const {
    return search(own(), refine(encoded_, own())).nearest(k);
  }

  [[nodiscard]] Neighbors nearest_to(MatrixView encoded, Index k) const {
    const Proxies proxies = make_proxies(encoded);
    return search(proxies, refine(encoded, proxies)).nearest(k);
  }

  [[nodiscard]] std::vector<Link> shortest_bridges(const ComponentLabels& components) const {
    return search(own(), refine(encoded_, own())).shortest_bridges(components);
  }

  const std::shared_ptr<const Geometry> geometry;

 private:
  // Of a few rows, the one from which the others are measured most accurately.
  [[nodiscard]] MatrixView base_point() const {
    constexpr Index kTrials = 7;
    const Index n = encoded_.rows;
    Neighbor best;
    for (Index i = 0; i < kTrials; ++i) {
      Neighbor trial{0, static_cast<Node>(i * n / kTrials)};
      for (Index j = 0; j < kTrials; ++j) {
        trial.rdist += geometry->rounding(encoded_.row(trial.index), encoded_.row(j * n / kTrials));
      }
      best = std::min(best, trial);
    }
    return row_range(encoded_, best.index, best.index + 1);
  }

  [[nodiscard]] Proxies make_proxies(MatrixView encoded) const {
    const MatrixView base = base_point();
    const double shared = geometry->rounding(base.data, base.data);
    Matrix proxies(encoded.rows, geometry->proxies(base, base).cols);
    Vector slacks(encoded.rows);
    Workers& workers = geometry->workers;
    workers.for_ranges(encoded.rows, geometry->grain(), [&](Index first, Index last, Index) {
      const Matrix part = geometry->proxies(base, row_range(encoded, first, last));
      std::copy(part.values.begin(), part.values.end(), proxies.row(first));
      // A point's rounding error enters both its proxy and the distance. The base's enters the
      // proxy.
      for (Index r = first; r < last; ++r) {
        slacks[r] = 2 * geometry->rounding(base.data, encoded.row(r)) + shared;
      }
    });
    KdTree tree(proxies, workers);
    Vector by_box = tree.fold(slacks, [](double a, double b) { return std::max(a, b); });
    return {std::move(tree), std::move(slacks), std::move(by_box)};
  }

  [[nodiscard]] const Proxies& own() const {
    return own_.get([this] { return make_proxies(encoded_); });
  }

  [[nodiscard]] Refinement refine(MatrixView encoded, const Proxies& queries) const {
    return {[this, encoded](Node query, const Node* listed, Index count, double* out) {
              rdists_from(encoded.row(query), listed, count, out);
            },
            [this, &queries](Node query, double rdist) {
              return geometry->max_proxy_distance(std::sqrt(rdist)) * (1 + 1e-9) +
                     queries.row_slacks[query];
            },
            own().box_slacks};
  }

  [[nodiscard]] TreeSearch search(const Proxies& queries, const Refinement& refinement) const {
    Workers& workers = geometry->workers;
    return {own().tree, queries.tree, workers.kernels<DistanceKernels>().squared, workers,
            &refinement};
  }

  MatrixView encoded_;
  const Lazy<Proxies>& own_;
};

class ManifoldIndex final : public MetricIndex {
 public:
  ManifoldIndex(Matrix encoded, Origin origin)
      : MetricIndex(std::move(origin)), encoded_(std::move(encoded)) {}

  [[nodiscard]] Index size() const override { return encoded_.rows; }

  [[nodiscard]] bool identical(Index a, Index b) const override {
    return std::equal(encoded_.row(a), encoded_.row(a + 1), encoded_.row(b));
  }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<ManifoldIndex>(take_rows(encoded_, rows), origin_);
  }

  [[nodiscard]] Rdists rdists(Workers& workers) const override {
    return [this, search = bind(workers)](Index row, const Node* listed, Index count, double* out) {
      search.rdists_from(encoded_.row(row), listed, count, out);
    };
  }

  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const override {
    if (workers.search_method() == SearchMethod::brute_force)
      return SearchIndex::nearest_others(k, workers);
    return bind(workers).nearest_others(k);
  }

  [[nodiscard]] BridgeSearch bridge_search(const ComponentLabels& /*first*/,
                                           Workers& workers) const override {
    return [search = bind(workers)](const ComponentLabels& components) {
      return search.shortest_bridges(components);
    };
  }

 private:
  ManifoldSearch bind(Workers& workers) const {
    return {encoded_, proxies_, origin_.space, workers};
  }

  [[nodiscard]] Neighbors nearest_to_rows(const Rows& rows, Index k) const override {
    return bind(rows.workers).nearest_to(rows.take(first_indices(rows.size())), k);
  }

  Matrix encoded_;
  Lazy<Proxies> proxies_;
};

}  // namespace

std::unique_ptr<MetricIndex> make_manifold_index(const Rows& rows, MetricIndex::Origin origin) {
  return std::make_unique<ManifoldIndex>(rows.take(first_indices(rows.size())), std::move(origin));
}

}  // namespace uncrease::detail

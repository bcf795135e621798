// Points on a manifold. A k-d tree over their Euclidean shadows bounds the distances from below,
// so that few geodesic distances need computing.
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/lazy.hpp"
#include "spaces/manifolds/geometry.hpp"
#include "spaces/search_index.hpp"
#include "spaces/tree_search.hpp"

namespace uncrease::detail {
namespace {

struct Shadows {
  KdTree tree;
  Vector row_slacks;
  Vector cell_slacks;
};

// The frames of a set, with the geometry and the workers of one call.
class FrameSearch {
 public:
  FrameSearch(MatrixView frames, const Lazy<Shadows>& shadows, const Space& space, Workers& workers)
      : geometry(make_geometry(space, workers)), frames_(frames), own_(shadows) {}

  // The frame that sorts first is the base, so that a pair has one key. Equal frames have key 0.
  void keys_from(const double* frame, const Node* listed, Index count, double* out) const {
    const Index size = frames_.cols;
    Matrix bases(count, size);
    Matrix others(count, size);
    for (Index i = 0; i < count; ++i) {
      const double* other = frames_.row(listed[i]);
      const bool swap = std::lexicographical_compare(other, other + size, frame, frame + size);
      std::copy_n(swap ? other : frame, size, bases.row(i));
      std::copy_n(swap ? frame : other, size, others.row(i));
    }
    const Vector squares = geometry->squared_distances({bases, others});
    for (Index i = 0; i < count; ++i) {
      out[i] = std::equal(frame, frame + size, frames_.row(listed[i])) ? 0 : squares[i];
    }
  }

  [[nodiscard]] Neighbors nearest_others(Index k) const {
    return search(own(), refine(frames_, own())).nearest(k);
  }

  [[nodiscard]] Neighbors nearest_to(MatrixView frames, Index k) const {
    const Shadows shadows = cast_shadows(frames);
    return search(shadows, refine(frames, shadows)).nearest(k);
  }

  [[nodiscard]] std::vector<Link> shortest_exits(const Islands& islands) const {
    return search(own(), refine(frames_, own())).shortest_exits(islands);
  }

  const std::shared_ptr<const Geometry> geometry;

 private:
  // Of a few rows, the one from which the others are measured most accurately.
  [[nodiscard]] MatrixView anchor() const {
    constexpr Index kTrials = 7;
    const Index n = frames_.rows;
    Neighbor best;
    for (Index i = 0; i < kTrials; ++i) {
      Neighbor trial{0, static_cast<Node>(i * n / kTrials)};
      for (Index j = 0; j < kTrials; ++j) {
        trial.key += geometry->rounding(frames_.row(trial.index), frames_.row(j * n / kTrials));
      }
      best = std::min(best, trial);
    }
    return row_range(frames_, best.index, best.index + 1);
  }

  [[nodiscard]] Shadows cast_shadows(MatrixView frames) const {
    const MatrixView base = anchor();
    const double shared = geometry->rounding(base.data, base.data);
    Matrix shadows(frames.rows, geometry->shadows(base, base).cols);
    Vector slacks(frames.rows);
    Workers& workers = geometry->workers;
    workers.for_ranges(frames.rows, geometry->grain(), [&](Index first, Index last, Index) {
      const Matrix part = geometry->shadows(base, row_range(frames, first, last));
      std::copy(part.values.begin(), part.values.end(), shadows.row(first));
      // A point's rounding enters its shadow and the distance, and the anchor's its shadow.
      for (Index r = first; r < last; ++r) {
        slacks[r] = 2 * geometry->rounding(base.data, frames.row(r)) + shared;
      }
    });
    KdTree tree(shadows, workers);
    Vector by_cell = tree.fold(slacks, [](double a, double b) { return std::max(a, b); });
    return {std::move(tree), std::move(slacks), std::move(by_cell)};
  }

  [[nodiscard]] const Shadows& own() const {
    return own_.get([this] { return cast_shadows(frames_); });
  }

  [[nodiscard]] Refinement refine(MatrixView frames, const Shadows& queries) const {
    return {[this, frames](Node query, const Node* listed, Index count, double* out) {
              keys_from(frames.row(query), listed, count, out);
            },
            [this, &queries](Node query, double key) {
              return geometry->longest_shadow(std::sqrt(key)) * (1 + 1e-9) +
                     queries.row_slacks[query];
            },
            own().cell_slacks};
  }

  [[nodiscard]] TreeSearch search(const Shadows& queries, const Refinement& refinement) const {
    Workers& workers = geometry->workers;
    return {own().tree, queries.tree, workers.kernels<DistanceKernels>().squared, workers,
            &refinement};
  }

  MatrixView frames_;
  const Lazy<Shadows>& own_;
};

class ManifoldIndex final : public MetricIndex {
 public:
  ManifoldIndex(Matrix frames, Origin origin)
      : MetricIndex(std::move(origin)), frames_(std::move(frames)) {}

  [[nodiscard]] Index size() const override { return frames_.rows; }

  [[nodiscard]] bool identical(Index a, Index b) const override {
    return std::equal(frames_.row(a), frames_.row(a + 1), frames_.row(b));
  }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<ManifoldIndex>(take_rows(frames_, rows), origin_);
  }

  [[nodiscard]] Keys keys(Workers& workers) const override {
    return [this, search = bind(workers)](Index row, const Node* listed, Index count, double* out) {
      search.keys_from(frames_.row(row), listed, count, out);
    };
  }

  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const override {
    return bind(workers).nearest_others(k);
  }

  [[nodiscard]] ExitSearch exit_search(const Islands& /*parts*/, Workers& workers) const override {
    return
        [search = bind(workers)](const Islands& islands) { return search.shortest_exits(islands); };
  }

 private:
  FrameSearch bind(Workers& workers) const { return {frames_, shadows_, origin_.space, workers}; }

  [[nodiscard]] Neighbors nearest_to_rows(const Rows& rows, Index k) const override {
    return bind(rows.workers).nearest_to(rows.take(first_indices(rows.size())), k);
  }

  Matrix frames_;
  Lazy<Shadows> shadows_;
};

}  // namespace

std::unique_ptr<MetricIndex> make_manifold_index(const Rows& rows, MetricIndex::Origin origin) {
  return std::make_unique<ManifoldIndex>(rows.take(first_indices(rows.size())), std::move(origin));
}

}  // namespace uncrease::detail

// Points on a manifold. A k-d tree over their Euclidean shadows bounds the distances from below,
// so that few geodesic distances need computing.
#include <cmath>
#include <optional>

#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"
#include "spaces/point_set.hpp"
#include "spaces/tree_search.hpp"

namespace uncrease::detail {
namespace {

class ManifoldPoints final : public PointSet {
 public:
  ManifoldPoints(const char* name, MatrixView X, const Space& space, Workers& workers)
      : workers_(workers), geometry_(make_geometry(space, workers)) {
    geometry_->check_points(name, X);
    frames_ = geometry_->frames_of(X);
  }

  [[nodiscard]] Index size() const override { return frames_.rows; }
  [[nodiscard]] double length(double key) const override { return std::sqrt(key); }

  void keys(Index row, const Node* listed, Index count, double* out) const override {
    keys_from(frames_.row(row), listed, count, out);
  }

  [[nodiscard]] bool identical(Index a, Index b) const override {
    return std::equal(frames_.row(a), frames_.row(a + 1), frames_.row(b));
  }

  Neighbors nearest_others(Index k) override {
    const Refinement refinement = refine(frames_, own());
    return search(own(), refinement).nearest(k);
  }

  Neighbors nearest_to(const char* name, MatrixView queries, Index k) override {
    geometry_->check_points(name, queries);
    if (queries.rows == 0) return {0, k};
    const Matrix frames = geometry_->frames_of(queries);
    const Shadows shadows = cast_shadows(frames);
    const Refinement refinement = refine(frames, shadows);
    return search(shadows, refinement).nearest(k);
  }

  std::vector<Link> shortest_exits(const Islands& islands) override {
    const Refinement refinement = refine(frames_, own());
    return search(own(), refinement).shortest_exits(islands);
  }

 private:
  struct Shadows {
    KdTree tree;
    Vector row_slacks;
    Vector cell_slacks;
  };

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
    const Vector squares = geometry_->squared_distances({bases, others});
    for (Index i = 0; i < count; ++i) {
      out[i] = std::equal(frame, frame + size, frames_.row(listed[i])) ? 0 : squares[i];
    }
  }

  // Of a few rows, the one from which the others are measured most accurately.
  [[nodiscard]] MatrixView anchor() const {
    constexpr Index kTrials = 7;
    Neighbor best;
    for (Index i = 0; i < kTrials; ++i) {
      Neighbor trial{0, static_cast<Node>(i * size() / kTrials)};
      for (Index j = 0; j < kTrials; ++j) {
        trial.key +=
            geometry_->rounding(frames_.row(trial.index), frames_.row(j * size() / kTrials));
      }
      best = std::min(best, trial);
    }
    return row_range(frames_, best.index, best.index + 1);
  }

  [[nodiscard]] Shadows cast_shadows(MatrixView frames) const {
    const MatrixView base = anchor();
    const double shared = geometry_->rounding(base.data, base.data);
    Matrix shadows(frames.rows, geometry_->shadows(base, base).cols);
    Vector slacks(frames.rows);
    workers_.for_ranges(frames.rows, geometry_->grain(), [&](Index first, Index last, Index) {
      const Matrix part = geometry_->shadows(base, row_range(frames, first, last));
      std::copy(part.values.begin(), part.values.end(), shadows.row(first));
      // A point's rounding enters its shadow and the distance, and the anchor's its shadow.
      for (Index r = first; r < last; ++r) {
        slacks[r] = 2 * geometry_->rounding(base.data, frames.row(r)) + shared;
      }
    });
    KdTree tree(shadows, workers_);
    Vector by_cell = tree.fold(slacks, [](double a, double b) { return std::max(a, b); });
    return {std::move(tree), std::move(slacks), std::move(by_cell)};
  }

  const Shadows& own() {
    if (!own_) own_ = cast_shadows(frames_);
    return *own_;
  }

  Refinement refine(MatrixView frames, const Shadows& queries) {
    return {[this, frames](Node query, const Node* listed, Index count, double* out) {
              keys_from(frames.row(query), listed, count, out);
            },
            [this, &queries](Node query, double key) {
              return geometry_->longest_shadow(std::sqrt(key)) * (1 + 1e-9) +
                     queries.row_slacks[query];
            },
            own().cell_slacks};
  }

  TreeSearch search(const Shadows& queries, const Refinement& refinement) {
    return {own().tree, queries.tree, workers_.kernels<DistanceKernels>().squared, workers_,
            &refinement};
  }

  Workers& workers_;
  std::unique_ptr<Geometry> geometry_;
  Matrix frames_;
  std::optional<Shadows> own_;
};

}  // namespace

std::unique_ptr<PointSet> make_manifold_points(const char* name, MatrixView X, const Space& space,
                                               Workers& workers) {
  return std::make_unique<ManifoldPoints>(name, X, space, workers);
}

}  // namespace uncrease::detail

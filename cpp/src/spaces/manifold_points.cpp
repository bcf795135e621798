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
    double rounding;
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

  [[nodiscard]] Shadows cast_shadows(MatrixView frames) const {
    const MatrixView anchor = row_range(frames_, 0, 1);
    Matrix shadows(frames.rows, geometry_->shadows(anchor, anchor).cols);
    Vector rounding(frames.rows);
    workers_.for_ranges(frames.rows, geometry_->grain(), [&](Index first, Index last, Index) {
      const Matrix part = geometry_->shadows(anchor, row_range(frames, first, last));
      std::copy(part.values.begin(), part.values.end(), shadows.row(first));
      for (Index r = first; r < last; ++r) rounding[r] = geometry_->rounding(frames.row(r));
    });
    return {KdTree(shadows, workers_), largest_magnitude(rounding.data(), frames.rows)};
  }

  const Shadows& own() {
    if (!own_) own_ = cast_shadows(frames_);
    return *own_;
  }

  // Both shadows rest on the anchor, and the distance on both points.
  Refinement refine(MatrixView frames, const Shadows& queries) {
    return {[this, frames](Node query, const Node* listed, Index count, double* out) {
              keys_from(frames.row(query), listed, count, out);
            },
            4 * own().rounding + 2 * queries.rounding};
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

#include "spaces/manifolds/geometry.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/samples.hpp"

namespace uncrease::detail {

Matrix Geometry::encode(MatrixView points) const {
  Matrix encoded(points.rows, shape.encoded_size);
  for (Index r = 0; r < points.rows; ++r) {
    if (r % 64 == 63 || shape.point_size > 4096) workers.poll();
    encode_row(points.row(r), encoded.row(r));
  }
  return encoded;
}

Matrix Geometry::decode(MatrixView encoded) const {
  Matrix points(encoded.rows, shape.point_size);
  for (Index r = 0; r < encoded.rows; ++r) to_point(encoded.row(r), points.row(r));
  return points;
}

void Geometry::check_size(const char* name, SampleView X) const {
  if (X.cols != shape.point_size) {
    refuse(name, " has ", X.cols, " values per sample, but a point of ", shape.name, " has ",
           shape.point_size);
  }
}

void Geometry::check_points(const char* name, SampleView X) const {
  check_finite(name, X);
  check_size(name, X);
  workers.for_ranges(X.rows, grain(), [&](Index first, Index last, Index) {
    Vector scratch;
    const MatrixView points = dense_rows(X, first, last, scratch);
    for (Index r = 0; r < points.rows; ++r) {
      const std::string reason = defect(points.row(r));
      if (!reason.empty()) {
        refuse("sample ", first + r, " of ", name, " is not a point of ", shape.name, ": ", reason);
      }
    }
  });
}

Matrix Geometry::logs_from(MatrixView base, MatrixView encoded) const {
  Matrix all(encoded.rows, shape.tangent_size);
  workers.for_ranges(encoded.rows, grain(), [&](Index first, Index last, Index) {
    const Matrix part = logs({base, row_range(encoded, first, last)});
    std::copy(part.values.begin(), part.values.end(), all.row(first));
  });
  return all;
}

Index Geometry::grain() const { return 8 * grain_for(400 * shape.point_size); }

std::unique_ptr<Geometry> make_geometry(const Space& space, Workers& workers) {
  constexpr Index kLargestSide = 2048;  // one such point takes 32 MiB
  constexpr Index kLargestPoint = kLargestSide * kLargestSide;
  using Kind = Space::Kind;
  if (space.kind == Kind::rotations) {
    check_range("n", space.n, 2, kLargestSide);
    return make_rotations(space.n, workers);
  }
  if (space.kind == Kind::spd) {
    check_range("n", space.n, 1, kLargestSide);
    return make_spd(space.n, workers);
  }
  if (space.kind == Kind::grassmannian) {
    check_range("n", space.n, 1, kLargestPoint);
    check_range("k", space.k, 1, std::min(space.n, kLargestPoint / space.n));
    return make_grassmannian(space.n, space.k, workers);
  }
  if (space.kind == Kind::poincare) {
    check_range("d", space.n, 1, kLargestPoint);
    return make_poincare(space.n, workers);
  }
  if (space.kind == Kind::sphere) {
    check_range("p", space.n, 2, kLargestPoint);
    return make_sphere(space.n, workers);
  }
  if (space.kind != Kind::euclidean || space.n == 0) refuse("the space must be a manifold");
  check_range("p", space.n, 1);
  return make_flat(space.n, workers);
}

}  // namespace uncrease::detail

bool uncrease::Space::is_manifold() const {
  return kind == Kind::rotations || kind == Kind::spd || kind == Kind::grassmannian ||
         kind == Kind::poincare || kind == Kind::sphere;
}

// The public manifold functions, which validate and encode their input in blocks of rows.
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/random.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"
#include "uncrease/manifolds.hpp"

namespace uncrease {
namespace detail {
namespace {

// Stacks block(pairs, first), a matrix with `cols` columns, over the paired rows of p and q.
template <class Block>
Matrix map_pairs(const Geometry& geometry, MatrixView p, const char* name, MatrixView q, Index cols,
                 const Block& block) {
  if (p.rows != q.rows && p.rows != 1 && q.rows != 1) {
    refuse("p has ", p.rows, " samples and ", name, " has ", q.rows,
           ", but they need equally many, or one");
  }
  Matrix result(Pairs{p, q}.count(), cols);
  geometry.workers.for_ranges(result.rows, geometry.grain(), [&](Index first, Index last, Index) {
    const auto part = [&](MatrixView all) {
      return all.rows == 1 ? all : row_range(all, first, last);
    };
    const Matrix bases = geometry.encode(part(p));
    const Matrix values = block(Pairs{bases, part(q)}, first);
    std::copy_n(values.row(0), (last - first) * cols, result.row(first));
  });
  unscale(result.values, 1);
  return result;
}

template <class Block>
Matrix map_points(const Geometry& geometry, MatrixView p, MatrixView q, Index cols,
                  const Block& block) {
  geometry.check_points("p", p);
  geometry.check_points("q", q);
  return map_pairs(geometry, p, "q", q, cols, [&](Pairs pairs, Index) {
    return block(Pairs{pairs.bases, geometry.encode(pairs.others)});
  });
}

template <class Block>
Matrix map_tangents(const Geometry& geometry, MatrixView p, MatrixView v, Index cols,
                    const Block& block) {
  geometry.check_points("p", p);
  check_finite("v", v);
  geometry.check_size("v", v);
  const double longest = geometry.shape.longest_step;
  // The base point is only accurate to a tolerance, so its tangent space is too.
  const double slack = kOffManifold * std::sqrt(static_cast<double>(v.cols));
  return map_pairs(geometry, p, "v", v, cols, [&](Pairs pairs, Index first) {
    Matrix coordinates(pairs.count(), geometry.shape.tangent_size);
    for (Index i = 0; i < coordinates.rows; ++i) {
      const double dropped =
          geometry.to_coordinates(pairs.base(i), pairs.other(i), coordinates.row(i));
      const double noise = 1e-12 * largest_magnitude(Pairs{p, v}.base(first + i), p.cols);
      if (dropped > slack * largest_magnitude(pairs.other(i), v.cols) + noise) {
        refuse("sample ", first + i, " of v is not a tangent of ", geometry.shape.name,
               " at its base point; log() shows the form");
      }
      if (!(squared_norm(coordinates.row(i), coordinates.cols) <= longest * longest)) {
        refuse("sample ", first + i, " of v is longer than the limit of ", longest);
      }
    }
    return block(Pairs{pairs.bases, coordinates}, first);
  });
}

// Computes exp, and rejects results that float64 cannot distinguish from the boundary.
Matrix checked_exps(const Geometry& geometry, Pairs steps, Index first) {
  const Matrix encoded = geometry.exps(steps);
  Matrix points = geometry.decode(encoded);
  if (geometry.shape.bending == 0) return points;
  unscale(points.values, 1);
  const Vector reached = geometry.squared_distances({steps.bases, encoded});
  for (Index i = 0; i < points.rows; ++i) {
    const double length = std::sqrt(squared_norm(steps.other(i), steps.others.cols));
    if (std::abs(std::sqrt(reached[i]) - length) > 0.1 || !geometry.defect(points.row(i)).empty()) {
      refuse("sample ", first + i, " of v leads too near the boundary of ", geometry.shape.name,
             " for float64");
    }
  }
  return points;
}

Matrix square_roots(const Vector& squares) {
  Matrix roots(size_of(squares), 1);
  for (Index i = 0; i < roots.rows; ++i) roots.values[i] = std::sqrt(squares[i]);
  return roots;
}

Matrix project_rows(const Geometry& geometry, MatrixView X) {
  Matrix points(X.rows, X.cols);
  geometry.workers.for_ranges(X.rows, geometry.grain(), [&](Index first, Index last, Index) {
    for (Index r = first; r < last; ++r) {
      if (!geometry.project(X.row(r), points.row(r))) {
        refuse("sample ", r, " of X has no single nearest point on ", geometry.shape.name,
               ": its rank is too low");
      }
    }
  });
  unscale(points.values, 1);
  return points;
}

}  // namespace
}  // namespace detail

using detail::Pairs;

Vector manifold_distance(const Space& space, MatrixView p, MatrixView q,
                         const Execution& execution) {
  detail::Workers workers(execution);
  const auto geometry = detail::make_geometry(space, workers);
  const auto distances = [&](Pairs encoded) {
    return detail::square_roots(geometry->squared_distances(encoded));
  };
  return detail::map_points(*geometry, p, q, 1, distances).values;
}

Matrix manifold_log(const Space& space, MatrixView p, MatrixView q, const Execution& execution) {
  detail::Workers workers(execution);
  const auto geometry = detail::make_geometry(space, workers);
  return detail::map_points(*geometry, p, q, p.cols, [&](Pairs encoded) {
    const Matrix coordinates = geometry->logs(encoded);
    Matrix tangents(coordinates.rows, p.cols);
    for (Index i = 0; i < tangents.rows; ++i) {
      geometry->to_tangent(encoded.base(i), coordinates.row(i), tangents.row(i));
    }
    return tangents;
  });
}

Matrix manifold_exp(const Space& space, MatrixView p, MatrixView v, const Execution& execution) {
  detail::Workers workers(execution);
  const auto geometry = detail::make_geometry(space, workers);
  return detail::map_tangents(*geometry, p, v, p.cols, [&](Pairs steps, Index first) {
    return detail::checked_exps(*geometry, steps, first);
  });
}

Vector manifold_norm(const Space& space, MatrixView p, MatrixView v, const Execution& execution) {
  detail::Workers workers(execution);
  const auto geometry = detail::make_geometry(space, workers);
  const auto norms = [](Pairs steps, Index) {
    Vector squares(steps.others.rows);
    for (Index i = 0; i < steps.others.rows; ++i) {
      squares[i] = detail::squared_norm(steps.others.row(i), steps.others.cols);
    }
    return detail::square_roots(squares);
  };
  return detail::map_tangents(*geometry, p, v, 1, norms).values;
}

Matrix manifold_project(const Space& space, MatrixView X, const Execution& execution) {
  detail::Workers workers(execution);
  const auto geometry = detail::make_geometry(space, workers);
  detail::check_finite("X", X);
  geometry->check_size("X", X);
  return detail::project_rows(*geometry, X);
}

Indices manifold_belongs(const Space& space, MatrixView X, const Execution& execution) {
  detail::Workers workers(execution);
  const auto geometry = detail::make_geometry(space, workers);
  detail::check_shape("X", X);
  geometry->check_size("X", X);
  Indices belongs(X.rows);
  workers.for_ranges(X.rows, geometry->grain(), [&](Index first, Index last, Index) {
    for (Index r = first; r < last; ++r) {
      const bool finite =
          std::all_of(X.row(r), X.row(r + 1), [](double x) { return std::isfinite(x); });
      belongs[r] = finite && geometry->defect(X.row(r)).empty() ? 1 : 0;
    }
  });
  return belongs;
}

Matrix manifold_random_points(const Space& space, Index count, std::uint64_t seed,
                              const Execution& execution) {
  detail::Workers workers(execution);
  const auto geometry = detail::make_geometry(space, workers);
  const auto& shape = geometry->shape;
  detail::check_range("count", count, 0, detail::kMaxCount / shape.point_size);
  // Projected normal draws are uniform on a compact manifold, and stay normal in flat space.
  if (shape.bending == 0) {
    const Vector draws = random_normal(seed, 0, count * shape.point_size);
    return detail::project_rows(*geometry, {draws.data(), count, shape.point_size});
  }
  Vector draws = random_normal(seed, 0, count * shape.tangent_size);
  for (double& draw : draws) draw /= std::sqrt(static_cast<double>(space.n));
  const Matrix origin =
      space.kind == Space::Kind::spd ? detail::identity(space.n) : Matrix(1, space.n);
  return detail::map_pairs(
      *geometry, {origin.row(0), 1, shape.point_size}, "v",
      {draws.data(), count, shape.tangent_size}, shape.point_size,
      [&](Pairs steps, Index) { return geometry->decode(geometry->exps(steps)); });
}

}  // namespace uncrease

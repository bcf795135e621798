// The interface that each manifold implements.
//
// Computations use encoded points, such as a quaternion or a Cholesky factor. Tangents are given by
// coordinates whose Euclidean norm is their length.
#pragma once

#include <cmath>
#include <memory>
#include <string>

#include "numeric/scaling.hpp"
#include "numeric/workers.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

/// The tolerance on a point's entries: five decimals, or float32 after a few operations.
inline constexpr double kOffManifold = 1e-5;

/// Pairs the rows of two matrices. A single row is broadcast against all rows of the other.
struct Pairs {
  MatrixView bases;
  MatrixView others;

  [[nodiscard]] Index count() const { return bases.rows == 1 ? others.rows : bases.rows; }
  [[nodiscard]] const double* base(Index i) const { return bases.row(bases.rows == 1 ? 0 : i); }
  [[nodiscard]] const double* other(Index i) const { return others.row(others.rows == 1 ? 0 : i); }
};

class Geometry {
 public:
  struct Shape {
    std::string name;
    Index point_size;
    Index encoded_size;
    Index tangent_size;
    double bending = 0;  ///< minus the least sectional curvature, or 0 if that is not negative
    double longest_step = 1e5;  ///< keeps angles within the domain of portable_sincos
  };

  Geometry(Shape sizes, Workers& pool) : shape(std::move(sizes)), workers(pool) {}
  virtual ~Geometry() = default;
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  Geometry(Geometry&&) = delete;
  Geometry& operator=(Geometry&&) = delete;

  /// Explains why finite values are not a valid point, or returns an empty string if they are.
  [[nodiscard]] virtual std::string defect(const double* point) const = 0;
  /// Returns false if there is no single nearest point.
  virtual bool project(const double* values, double* point) const = 0;
  virtual void encode_row(const double* point, double* encoded_point) const = 0;
  virtual void to_point(const double* encoded_point, double* point) const = 0;

  [[nodiscard]] virtual Vector squared_distances(Pairs encoded) const = 0;
  [[nodiscard]] virtual Matrix logs(Pairs encoded) const = 0;
  /// Returns the encoded points reached from the bases along the tangent coordinates.
  [[nodiscard]] virtual Matrix exps(Pairs steps) const = 0;

  virtual void to_tangent(const double* encoded_point, const double* coordinates,
                          double* tangent) const = 0;
  /// Drops any component that is not tangent, and returns that component's largest entry.
  virtual double to_coordinates(const double* encoded_point, const double* tangent,
                                double* coordinates) const = 0;

  /// Maps points to Euclidean proxies whose distances are lower bounds on the geodesic ones. Where
  /// the curvature is nowhere positive, the logs at any anchor have this property.
  [[nodiscard]] virtual Matrix proxies(MatrixView anchor, MatrixView encoded) const {
    return logs({anchor, encoded});
  }
  /// An upper bound on the distance between the proxies of two points at this geodesic distance.
  [[nodiscard]] virtual double max_proxy_distance(double distance) const { return distance; }
  /// Bounds the rounding error that a point adds to a distance or to its proxy at this anchor.
  [[nodiscard]] virtual double rounding(const double* /*anchor*/,
                                        const double* /*encoded_point*/) const {
    return 1e-9;
  }

  [[nodiscard]] Matrix encode(MatrixView points) const;
  [[nodiscard]] Matrix decode(MatrixView encoded) const;
  /// Throws if a row is not a valid point. `name` is the matrix's name in error messages.
  void check_points(const char* name, SampleView X) const;
  void check_size(const char* name, SampleView X) const;
  /// Computes the logs of many encoded points at one base, on all threads.
  [[nodiscard]] Matrix logs_from(MatrixView base, MatrixView encoded) const;
  /// The number of pairs per parallel task.
  [[nodiscard]] Index grain() const;

  const Shape shape;
  Workers& workers;
};

/// Returns the factor by which a sample damps a step towards the mean. Under negative curvature,
/// distant samples make a full step overshoot by up to x coth x, with x = distance * sqrt(bending).
/// Damping within a factor 2 of that is stable, so near samples need none.
inline double step_damping(double bending, double square) {
  return bending > 0 ? std::max(1.0, 0.6 * std::sqrt(1 + bending * square)) : 1;
}

std::unique_ptr<Geometry> make_geometry(const Space& space, Workers& workers);

std::unique_ptr<Geometry> make_rotations(Index n, Workers& workers);
std::unique_ptr<Geometry> make_spd(Index n, Workers& workers);
std::unique_ptr<Geometry> make_grassmannian(Index n, Index k, Workers& workers);
std::unique_ptr<Geometry> make_poincare(Index n, Workers& workers);
std::unique_ptr<Geometry> make_sphere(Index n, Workers& workers);
std::unique_ptr<Geometry> make_flat(Index n, Workers& workers);

}  // namespace uncrease::detail

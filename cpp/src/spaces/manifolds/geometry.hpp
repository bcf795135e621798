// What each manifold supplies.
//
// Computations run on frames: points in the form that suits them, such as a quaternion or a
// Cholesky factor. Tangents are given by coordinates whose Euclidean norm is their length.
#pragma once

#include <cmath>
#include <memory>
#include <string>

#include "numeric/scaling.hpp"
#include "numeric/workers.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

/// How far a point's entries may be off: five decimals, or float32 after a few operations.
inline constexpr double kOffManifold = 1e-5;

/// Rows of two matrices in step. A single row is paired with every row of the other matrix.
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
    double longest_step = 1e5;
  };

  Geometry(Shape sizes, Workers& pool) : shape(std::move(sizes)), workers(pool) {}
  virtual ~Geometry() = default;
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  Geometry(Geometry&&) = delete;
  Geometry& operator=(Geometry&&) = delete;

  /// Why finite values are not a point; empty if they are.
  [[nodiscard]] virtual std::string defect(const double* point) const = 0;
  /// Returns false if there is no single nearest point.
  virtual bool project(const double* values, double* point) const = 0;
  virtual void encode_row(const double* point, double* encoded_point) const = 0;
  virtual void to_point(const double* encoded_point, double* point) const = 0;

  [[nodiscard]] virtual Vector squared_distances(Pairs encoded) const = 0;
  [[nodiscard]] virtual Matrix logs(Pairs encoded) const = 0;
  /// The frames reached from the bases along the coordinates.
  [[nodiscard]] virtual Matrix exps(Pairs steps) const = 0;

  virtual void to_tangent(const double* encoded_point, const double* coordinates,
                          double* tangent) const = 0;
  /// Returns the largest entry of the part that is not tangent, which is dropped.
  virtual double to_coordinates(const double* encoded_point, const double* tangent,
                                double* coordinates) const = 0;

  /// Euclidean stand-ins, no farther apart than the points. Where the curvature is nowhere
  /// positive, the logs at any anchor are such.
  [[nodiscard]] virtual Matrix shadows(MatrixView anchor, MatrixView encoded) const {
    return logs({anchor, encoded});
  }
  /// The farthest that the shadows of two points at this distance can lie apart.
  [[nodiscard]] virtual double longest_shadow(double distance) const { return distance; }
  /// A bound on the rounding error that a frame adds to a distance or a shadow, in a set with this
  /// anchor.
  [[nodiscard]] virtual double rounding(const double* /*anchor*/,
                                        const double* /*encoded_point*/) const {
    return 1e-9;
  }

  [[nodiscard]] Matrix encode(MatrixView points) const;
  [[nodiscard]] Matrix decode(MatrixView encoded) const;
  /// Refuses rows that are not points. Errors call the matrix `name`.
  void check_points(const char* name, SampleView X) const;
  void check_size(const char* name, SampleView X) const;
  /// The logs of many frames at one base, on all threads.
  [[nodiscard]] Matrix logs_from(MatrixView base, MatrixView encoded) const;
  /// How many pairs make a task.
  [[nodiscard]] Index grain() const;

  const Shape shape;
  Workers& workers;
};

/// The factor by which a sample shortens a step towards the mean. Where the curvature is negative,
/// far samples make a full step to the tangent mean overshoot, by up to x coth x for x = distance *
/// sqrt(bending). Steps stay stable while they are cut to within twice that, and near samples are
/// not cut at all.
inline double stiffness(double bending, double square) {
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

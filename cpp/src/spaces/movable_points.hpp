// Prototypes that training moves, in flat space or on a manifold: all that Neural Gas knows of
// them.
#pragma once

#include <memory>

#include "numeric/buffer.hpp"
#include "numeric/workers.hpp"
#include "spaces/distance_kernels.hpp"
#include "spaces/step_kernels.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

class MovablePoints {
 public:
  MovablePoints() = default;
  virtual ~MovablePoints() = default;
  MovablePoints(const MovablePoints&) = delete;
  MovablePoints& operator=(const MovablePoints&) = delete;
  MovablePoints(MovablePoints&&) = delete;
  MovablePoints& operator=(MovablePoints&&) = delete;

  [[nodiscard]] virtual Index size() const = 0;
  [[nodiscard]] virtual Index tangent_size() const = 0;
  /// Minus the least curvature, or 0.
  [[nodiscard]] virtual double bending() const { return 0; }
  /// Roughly the operations in one distance.
  [[nodiscard]] virtual Index cost() const = 0;
  [[nodiscard]] virtual Matrix points() const = 0;

  /// Rows in the form that the other methods take, in `scratch` if that differs.
  virtual MatrixView prepare(MatrixView rows, Matrix& scratch) const = 0;
  /// Writes whole panels: `out` needs room for padded(size()), and the padding gets infinity.
  virtual void squared_distances(const double* sample, double* out) const = 0;
  /// Moves each listed point the share rates[i] of the way to the sample.
  virtual void pull(const double* sample, const Node* listed, const Vector& rates) = 0;
  /// Adds weights[i] times the log at point k of samples[rows[i]] to `sum`, in order.
  virtual void add_logs(Index k, MatrixView samples, const Indices& rows, const Vector& weights,
                        double* sum) const = 0;
  /// Moves each listed point along its row of `steps`.
  virtual void move(const Indices& listed, MatrixView steps) = 0;
};

/// Euclidean prototypes, stored as panels.
class FlatPrototypes final : public MovablePoints {
 public:
  FlatPrototypes(MatrixView points, Workers& workers);

  [[nodiscard]] Index size() const override { return size_; }
  [[nodiscard]] Index tangent_size() const override { return dims_; }
  [[nodiscard]] Index cost() const override { return dims_; }
  [[nodiscard]] Matrix points() const override;
  MatrixView prepare(MatrixView rows, Matrix& /*scratch*/) const override { return rows; }
  void squared_distances(const double* sample, double* out) const override;
  void pull(const double* sample, const Node* listed, const Vector& rates) override;
  void add_logs(Index k, MatrixView samples, const Indices& rows, const Vector& weights,
                double* sum) const override;
  void move(const Indices& listed, MatrixView steps) override;

  /// `rates` has one entry per point, and zeros up to padded(size()).
  void pull_all(const double* sample, const double* rates);
  [[nodiscard]] Vector point(Index k) const;
  void append(const double* point);
  void erase(Index k);

 private:
  [[nodiscard]] double* column(Index k) const {
    return &panels_[(k - k % kPanel) * dims_ + k % kPanel];
  }

  Index size_ = 0;
  Index dims_;
  Buffer<double> panels_;
  Vector rates_;  // zeros between calls; its size is the capacity
  const DistanceKernels::Norm& norm_;
  const StepKernels& steps_;
};

std::unique_ptr<MovablePoints> make_movable(MatrixView points, const Space& space,
                                            Workers& workers);

}  // namespace uncrease::detail

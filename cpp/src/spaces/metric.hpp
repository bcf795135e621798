// The interface of a metric: its distance, and the step from a point towards a sample.
//
// Metrics work on encoded points, such as unit vectors or Cholesky factors, and compare them by a
// reduced distance (rdist), which grows with the distance and is cheaper to compute.
#pragma once

#include <cmath>
#include <memory>

#include "numeric/workers.hpp"
#include "spaces/distance_kernels.hpp"
#include "spaces/neighbor.hpp"
#include "spaces/packed_points.hpp"
#include "spaces/step_kernels.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

/// The rdist of two rows that share no observed column. It is finite, but exceeds every other.
inline constexpr double kNoSharedColumns = 0x1p1000;

/// Scales an rdist over `shared` observed columns up to all `dims` columns.
inline double scaled_up(double rdist, Index dims, double shared) {
  return shared > 0 ? rdist * (static_cast<double>(dims) / shared) : kNoSharedColumns;
}

struct MetricTraits {
  bool flat = true;               ///< encoding keeps the columns, and zeros stay zeros
  bool plain = true;              ///< encoding leaves a row unchanged
  bool squared = false;           ///< an rdist is the square of the distance
  bool scales = true;             ///< distances are in proportion to the data
  bool euclidean_rdists = false;  ///< without missing values, rdists are squared Euclidean
  bool manhattan_rdists = false;  ///< without missing values, rdists are sums of |differences|
  bool straight = true;           ///< steps are differences, so a batch step gives the mean
  double bending = 0;             ///< minus the least curvature, or 0
  double per_rdist = 1;           ///< distance / rdist, if the rdist is not squared
  /// The SIMD kernels that sum the terms of an rdist, or null. They speed up every search.
  const DistanceKernels::Norm* norm = nullptr;

  [[nodiscard]] double length(double rdist) const {
    return squared ? std::sqrt(rdist) : rdist * per_rdist;
  }
};

/// A metric borrows the workers of one call.
class Metric {
 public:
  Metric() = default;
  virtual ~Metric() = default;
  Metric(const Metric&) = delete;
  Metric& operator=(const Metric&) = delete;
  Metric(Metric&&) = delete;
  Metric& operator=(Metric&&) = delete;

  /// Rejects rows that are not valid points of the space.
  virtual void check(const char* /*name*/, SampleView /*X*/) const {}
  [[nodiscard]] virtual Index encoded_size(Index cols) const { return cols; }
  [[nodiscard]] virtual Index tangent_size(Index encoded_size) const { return encoded_size; }
  /// A flat metric works in place, and may be given just the stored cells of a sparse row.
  virtual void encode_row(const double* /*cells*/, Index /*count*/,
                          double* /*encoded_point*/) const {}
  [[nodiscard]] virtual Matrix decode(MatrixView encoded) const = 0;

  /// The rdist of two points of `dims` entries. `count` is smaller if shared zeros are left out.
  [[nodiscard]] virtual double rdist(const double* a, const double* b, Index count,
                                     Index dims) const = 0;
  /// Writes the rdists to all points into `out`, and infinity up to padded(encoded.size()).
  virtual void rdists(const double* sample, const PackedPoints& encoded, double* out) const = 0;
  /// The same for several samples, with a row of `out` for each.
  virtual void all_rdists(MatrixView samples, const PackedPoints& encoded, Matrix& out) const {
    for (Index r = 0; r < samples.rows; ++r) rdists(samples.row(r), encoded, out.row(r));
  }

  /// Adds weights[i] times the step from `base` to samples[rows[i]] to `sum`, in order.
  virtual void add_logs(const double* base, MatrixView samples, const Indices& rows,
                        const Vector& weights, double* sum) const = 0;
  /// Moves each listed point along its own row of `steps`.
  virtual void exps(Matrix& encoded, const Indices& listed, MatrixView steps) const = 0;
  /// Moves point k the fraction rates[k] of the way to the sample. The rates must be padded with
  /// zeros up to padded(encoded.size()).
  virtual void pull(const PackedPoints& encoded, const double* sample,
                    const double* rates) const = 0;

  /// Returns the factor to apply to a point's cells when they impute a row's missing values.
  [[nodiscard]] virtual double fill_factor(const Vector& /*row*/, const Vector& /*point*/) const {
    return 1;
  }

  [[nodiscard]] PackedPoints arrange(MatrixView encoded) const {
    return {encoded, traits.norm != nullptr ? kPanel : 1};
  }
  /// Returns the distance between rows a and b of `encoded`, in scaled units.
  [[nodiscard]] double distance(MatrixView encoded, Index a, Index b) const {
    return traits.length(rdist(encoded.row(a), encoded.row(b), encoded.cols, encoded.cols));
  }
  /// Moves one encoded point the fraction `share` of the way to the sample.
  void move(double* encoded_point, const double* sample, Index dims, double share) const;
  [[nodiscard]] Neighbor nearest_other(const PackedPoints& encoded, Index k) const;
  /// Estimates the number of operations in one rdist.
  [[nodiscard]] Index cost(Index dims) const { return traits.flat ? dims : 50 * dims; }

  MetricTraits traits;
};

/// A distance that is accumulated from the coordinate differences, in column order.
class FlatMetric : public Metric {
 public:
  /// If `missing` is true, encoded points may hold NaN.
  FlatMetric(bool missing, const Workers& workers);

  /// Accumulates one difference. Its sign must not matter, and a zero must change nothing.
  [[nodiscard]] virtual double fold(double rdist, double difference) const = 0;

  [[nodiscard]] Matrix decode(MatrixView encoded) const override;
  [[nodiscard]] double rdist(const double* a, const double* b, Index count,
                             Index dims) const override;
  void rdists(const double* sample, const PackedPoints& encoded, double* out) const override;
  void add_logs(const double* base, MatrixView samples, const Indices& rows, const Vector& weights,
                double* sum) const override;
  void exps(Matrix& encoded, const Indices& listed, MatrixView steps) const override;
  void pull(const PackedPoints& encoded, const double* sample, const double* rates) const override;

 protected:
  bool missing_;
  const DistanceKernels& distances_;

 private:
  const StepKernels& steps_;
};

std::unique_ptr<Metric> make_metric(const Space& space, Workers& workers);
std::unique_ptr<Metric> make_manifold_metric(const Space& space, Workers& workers);

/// The space whose distances add up along a path. 1 - cos is a squared length.
Space path_space(Space space);

}  // namespace uncrease::detail

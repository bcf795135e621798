// What graphs and prototypes know of a space: its distance, and the step towards a sample.
//
// Computations run on frames: rows in the form that suits the metric, such as unit vectors or
// Cholesky factors. Frames are compared by a key that grows with their distance.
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

/// The key of two rows that share no observed column: above every other, and finite.
inline constexpr double kUnrelated = 0x1p1000;

struct MetricTraits {
  bool flat = true;               ///< a frame has one entry per column, and zeros stay zeros
  bool plain = true;              ///< a row is its own frame
  bool squared = false;           ///< a key is the square of the distance
  bool scales = true;             ///< distances are in proportion to the data
  bool euclidean_rdists = false;  ///< keys of complete frames are squared Euclidean distances
  bool straight = true;           ///< a step is a difference, so a batch step leads to the mean
  double bending = 0;             ///< minus the least curvature, or 0
  double per_rdist = 1;           ///< the distance over the key, unless that is squared
  /// Kernels that add up the key's terms, if there are any. They make every search faster.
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

  /// Refuses rows that are no points of the space.
  virtual void check(const char* /*name*/, SampleView /*X*/) const {}
  [[nodiscard]] virtual Index encoded_size(Index cols) const { return cols; }
  [[nodiscard]] virtual Index tangent_size(Index encoded_size) const { return encoded_size; }
  /// A flat metric works in place, and may be given just the stored cells of a sparse row.
  virtual void encode_row(const double* /*cells*/, Index /*count*/,
                          double* /*encoded_point*/) const {}
  [[nodiscard]] virtual Matrix decode(MatrixView encoded) const = 0;

  /// The key between two frames of `dims` entries, given `count` that include all but shared zeros.
  [[nodiscard]] virtual double rdist(const double* a, const double* b, Index count,
                                     Index dims) const = 0;
  /// Writes whole panels: `out` needs room for padded(frames.size()), and the padding gets
  /// infinity.
  virtual void rdists(const double* sample, const PackedPoints& encoded, double* out) const = 0;
  /// The same for several samples, with a row of `out` for each.
  virtual void all_rdists(MatrixView samples, const PackedPoints& encoded, Matrix& out) const {
    for (Index r = 0; r < samples.rows; ++r) rdists(samples.row(r), encoded, out.row(r));
  }

  /// Adds weights[i] times the step from `base` to samples[rows[i]] to `sum`, in order.
  virtual void add_logs(const double* base, MatrixView samples, const Indices& rows,
                        const Vector& weights, double* sum) const = 0;
  /// Moves each listed frame along its own row of `steps`.
  virtual void exps(Matrix& encoded, const Indices& listed, MatrixView steps) const = 0;
  /// Moves each frame the share rates[k] of the way to the sample. The rates end in zeros up to
  /// padded(frames.size()).
  virtual void pull(const PackedPoints& encoded, const double* sample,
                    const double* rates) const = 0;

  /// The factor by which a point's cells stand in for the missing ones of a row.
  [[nodiscard]] virtual double fill_factor(const Vector& /*row*/, const Vector& /*point*/) const {
    return 1;
  }

  [[nodiscard]] PackedPoints arrange(MatrixView encoded) const {
    return {encoded, traits.norm != nullptr ? kPanel : 1};
  }
  /// The distance between two of these frames, times their scale.
  [[nodiscard]] double distance(MatrixView encoded, Index a, Index b) const {
    return traits.length(rdist(encoded.row(a), encoded.row(b), encoded.cols, encoded.cols));
  }
  /// Moves one frame this share of the way to the sample.
  void move(double* encoded_point, const double* sample, Index dims, double share) const;
  [[nodiscard]] Neighbor nearest_other(const PackedPoints& encoded, Index k) const;
  /// Roughly the operations in one key.
  [[nodiscard]] Index cost(Index dims) const { return traits.flat ? dims : 50 * dims; }

  MetricTraits traits;
};

/// A distance that is folded up from the differences, in the order of the columns.
class FlatMetric : public Metric {
 public:
  /// With `gaps`, frames may hold NaN.
  FlatMetric(bool missing, const Workers& workers);

  /// The key so far, after one more difference. One of 0 must change nothing, nor must its sign.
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

}  // namespace uncrease::detail

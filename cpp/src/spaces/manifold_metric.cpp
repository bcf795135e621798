// The metric of a manifold: geodesic distance, and steps by its log and exp maps.
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "spaces/manifolds/geometry.hpp"
#include "spaces/metric.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail {
namespace {

class ManifoldMetric final : public Metric {
 public:
  ManifoldMetric(const Space& space, Workers& workers) : geometry_(make_geometry(space, workers)) {
    traits.flat = traits.plain = traits.scales = traits.straight = false;
    traits.squared = true;
    traits.bending = geometry_->shape.bending;
  }

  void check(const char* name, SampleView X) const override {
    if (X.is_sparse) refuse(name, " is sparse, but points of ", shape().name, " must be dense");
    geometry_->check_points(name, X);
  }

  [[nodiscard]] Index encoded_size(Index cols) const override {
    return cols == shape().point_size ? shape().encoded_size : -1;
  }
  [[nodiscard]] Index tangent_size(Index /*encoded_size*/) const override {
    return shape().tangent_size;
  }

  void encode_row(const double* cells, Index count, double* encoded_point) const override {
    if (count > 256) geometry_->workers.poll();
    geometry_->encode_row(cells, encoded_point);
  }

  [[nodiscard]] Matrix decode(MatrixView encoded) const override {
    return geometry_->decode(encoded);
  }

  [[nodiscard]] double rdist(const double* a, const double* b, Index /*count*/,
                             Index dims) const override {
    geometry_->workers.poll();
    return geometry_->squared_distances({{a, 1, dims}, {b, 1, dims}})[0];
  }

  void rdists(const double* sample, const PackedPoints& encoded, double* out) const override {
    const MatrixView bases{encoded.at(0), encoded.size(), encoded.dims()};
    const Vector squares = checked_rdists({bases, {sample, 1, bases.cols}});
    std::fill(std::copy(squares.begin(), squares.end(), out), out + padded(bases.rows), kInf);
  }

  // Pairs are batched into SIMD lanes, so batch along whichever side has more points.
  void all_rdists(MatrixView samples, const PackedPoints& encoded, Matrix& out) const override {
    if (samples.rows <= encoded.size()) {
      Metric::all_rdists(samples, encoded, out);
      return;
    }
    std::fill(out.values.begin(), out.values.end(), kInf);
    for (Index k = 0; k < encoded.size(); ++k) {
      const Vector squares = checked_rdists({{encoded.at(k), 1, encoded.dims()}, samples});
      for (Index r = 0; r < samples.rows; ++r) out(r, k) = squares[r];
    }
  }

  void add_logs(const double* base, MatrixView samples, const Indices& rows, const Vector& weights,
                double* sum) const override {
    const Matrix logs = geometry_->logs_from({base, 1, samples.cols}, take_rows(samples, rows));
    for (Index i = 0; i < logs.rows; ++i) {
      for (Index c = 0; c < logs.cols; ++c) sum[c] += weights[i] * logs(i, c);
    }
  }

  void exps(Matrix& encoded, const Indices& listed, MatrixView steps) const override {
    const Matrix moved = geometry_->exps({take_rows(encoded, listed), take_rows(steps, listed)});
    for (Index i = 0; i < moved.rows; ++i) {
      std::copy_n(moved.row(i), moved.cols, encoded.row(listed[i]));
    }
  }

  void pull(const PackedPoints& encoded, const double* sample, const double* rates) const override {
    Indices moving;
    for (Index k = 0; k < encoded.size(); ++k) {
      if (rates[k] != 0) moving.push_back(k);
    }
    const Matrix bases = encoded.take(moving);
    Matrix steps = geometry_->logs({bases, {sample, 1, bases.cols}});
    for (Index i = 0; i < steps.rows; ++i) {
      for (Index c = 0; c < steps.cols; ++c) steps(i, c) *= rates[moving[i]];
    }
    const Matrix moved = geometry_->exps({bases, steps});
    for (Index i = 0; i < moved.rows; ++i) encoded.put(moving[i], moved.row(i));
  }

 private:
  [[nodiscard]] const Geometry::Shape& shape() const { return geometry_->shape; }

  [[nodiscard]] Vector checked_rdists(Pairs encoded) const {
    geometry_->workers.poll();
    Vector squares = geometry_->squared_distances(encoded);
    for (const double square : squares) {
      if (!std::isfinite(square))
        refuse("the encoded points are not valid points of ", shape().name);
    }
    return squares;
  }

  std::unique_ptr<Geometry> geometry_;
};

}  // namespace

std::unique_ptr<Metric> make_manifold_metric(const Space& space, Workers& workers) {
  return std::make_unique<ManifoldMetric>(space, workers);
}

}  // namespace uncrease::detail

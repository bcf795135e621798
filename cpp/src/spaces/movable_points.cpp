#include "spaces/movable_points.hpp"

#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "spaces/manifolds/geometry.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {

FlatPrototypes::FlatPrototypes(MatrixView points, Workers& workers)
    : dims_(points.cols),
      norm_(workers.kernels<DistanceKernels>().squared),
      steps_(workers.kernels<StepKernels>()) {
  for (Index k = 0; k < points.rows; ++k) append(points.row(k));
}

void FlatPrototypes::append(const double* point) {
  if (size_ == size_of(rates_)) {
    rates_.resize(std::max(kPanel, 2 * size_));
    const Buffer<double> larger(size_of(rates_) * dims_);
    std::fill(std::copy_n(panels_.data(), size_ * dims_, larger.data()),
              larger.data() + size_of(rates_) * dims_, 0.0);
    panels_ = larger;
  }
  // Without any -0.0, a pull at rate 0 changes no bit, so it can be skipped or not.
  for (Index f = 0; f < dims_; ++f) column(size_)[f * kPanel] = point[f] + 0.0;
  ++size_;
}

void FlatPrototypes::erase(Index k) {
  for (--size_; k < size_; ++k) {
    for (Index f = 0; f < dims_; ++f) column(k)[f * kPanel] = column(k + 1)[f * kPanel];
  }
}

Vector FlatPrototypes::point(Index k) const {
  Vector values(dims_);
  for (Index f = 0; f < dims_; ++f) values[f] = column(k)[f * kPanel];
  return values;
}

Matrix FlatPrototypes::points() const {
  Matrix all(size_, dims_);
  for (Index k = 0; k < size_; ++k) std::copy_n(point(k).data(), dims_, all.row(k));
  return all;
}

void FlatPrototypes::squared_distances(const double* sample, double* out) const {
  for (Index first = 0; first < size_; first += kPanel) {
    // Half a panel costs as much as less of it would: the ordered additions wait for each other.
    const Index count = size_ - first > kPanel / 2 ? kPanel : kPanel / 2;
    norm_.panel(sample, column(first), kPanel, count, dims_, 0, out + first);
  }
  std::fill(out + size_, out + padded(size_), kFar);
}

void FlatPrototypes::pull_all(const double* sample, const double* rates) {
  steps_.pull(sample, rates, size_, dims_, panels_.data());
}

void FlatPrototypes::pull(const double* sample, const Node* listed, const Vector& rates) {
  for (Index i = 0; i < size_of(rates); ++i) rates_[listed[i]] = rates[i];
  pull_all(sample, rates_.data());
  for (Index i = 0; i < size_of(rates); ++i) rates_[listed[i]] = 0;
}

void FlatPrototypes::add_logs(Index k, MatrixView samples, const Indices& rows,
                              const Vector& weights, double* sum) const {
  const Vector w = point(k);
  for (Index i = 0; i < size_of(rows); ++i) {
    const double* x = samples.row(rows[i]);
    const double weight = weights[i];
    for (Index f = 0; f < dims_; ++f) sum[f] += weight * (x[f] - w[f]);
  }
}

void FlatPrototypes::move(const Indices& listed, MatrixView steps) {
  for (Index i = 0; i < steps.rows; ++i) {
    for (Index f = 0; f < dims_; ++f) column(listed[i])[f * kPanel] += steps(i, f);
  }
}

namespace {

class ManifoldPrototypes final : public MovablePoints {
 public:
  ManifoldPrototypes(MatrixView points, const Space& space, Workers& workers)
      : geometry_(make_geometry(space, workers)), frames_(geometry_->frames_of(points)) {}

  [[nodiscard]] Index size() const override { return frames_.rows; }
  [[nodiscard]] Index tangent_size() const override { return geometry_->shape.tangent_size; }
  [[nodiscard]] double bending() const override { return geometry_->shape.bending; }
  [[nodiscard]] Index cost() const override { return 50 * frames_.cols; }
  [[nodiscard]] Matrix points() const override { return geometry_->points_of(frames_); }

  MatrixView prepare(MatrixView rows, Matrix& scratch) const override {
    return scratch = geometry_->frames_of(rows);
  }

  void squared_distances(const double* sample, double* out) const override {
    geometry_->workers.poll();
    const Vector squares = geometry_->squared_distances({frames_, {sample, 1, frames_.cols}});
    std::fill(std::copy(squares.begin(), squares.end(), out), out + padded(size()), kFar);
  }

  void pull(const double* sample, const Node* listed, const Vector& rates) override {
    const Indices rows(listed, listed + rates.size());
    Matrix steps = geometry_->logs({take_rows(frames_, rows), {sample, 1, frames_.cols}});
    for (Index i = 0; i < steps.rows; ++i) {
      for (Index c = 0; c < steps.cols; ++c) steps(i, c) *= rates[i];
    }
    move(rows, steps);
  }

  void add_logs(Index k, MatrixView samples, const Indices& rows, const Vector& weights,
                double* sum) const override {
    const Matrix logs = geometry_->logs({row_range(frames_, k, k + 1), take_rows(samples, rows)});
    for (Index i = 0; i < logs.rows; ++i) {
      for (Index c = 0; c < logs.cols; ++c) sum[c] += weights[i] * logs(i, c);
    }
  }

  void move(const Indices& listed, MatrixView steps) override {
    const Matrix moved = geometry_->exps({take_rows(frames_, listed), steps});
    for (Index i = 0; i < moved.rows; ++i) {
      std::copy_n(moved.row(i), moved.cols, frames_.row(listed[i]));
    }
  }

 private:
  std::unique_ptr<Geometry> geometry_;
  Matrix frames_;
};

}  // namespace

std::unique_ptr<MovablePoints> make_movable(MatrixView points, const Space& space,
                                            Workers& workers) {
  if (space.is_manifold()) return std::make_unique<ManifoldPrototypes>(points, space, workers);
  return std::make_unique<FlatPrototypes>(points, workers);
}

}  // namespace uncrease::detail

// The flat metrics, and the metric of each space. docs/development.md shows how to add one.
#include <array>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/samples.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "spaces/metric.hpp"

namespace uncrease::detail {
namespace {

class Euclidean : public FlatMetric {
 public:
  Euclidean(bool missing, const Workers& workers) : FlatMetric(missing, workers) {
    traits.squared = traits.euclidean_rdists = true;
    traits.norm = missing ? &distances_.squared_observed : &distances_.squared;
  }

  [[nodiscard]] double fold(double rdist, double difference) const override {
    return rdist + difference * difference;
  }
};

class Manhattan final : public FlatMetric {
 public:
  Manhattan(bool missing, const Workers& workers) : FlatMetric(missing, workers) {
    traits.manhattan_rdists = true;
    traits.norm = missing ? &distances_.absolute_observed : &distances_.absolute;
  }

  [[nodiscard]] double fold(double rdist, double difference) const override {
    return rdist + std::abs(difference);
  }
};

// Returns a row's power-of-two scale, and the norm of its scaled observed cells.
std::pair<double, double> observed_norm(const double* cells, Index count) {
  const double scale = unit_scale(largest_magnitude(cells, count));  // this ignores NaN
  double square = 0;
  for (Index i = 0; i < count; ++i) {
    const double cell = std::isnan(cells[i]) ? 0 : cells[i] * scale;
    square += cell * cell;
  }
  return {scale, std::sqrt(square)};
}

// The cosine distance 1 - cos, which is half the squared distance between unit vectors.
//
// A row with missing values has no known norm, so only its observed columns are compared: the angle
// is measured there, and a step aims at the row rescaled to the point's norm there.
class Cosine : public Euclidean {
 public:
  Cosine(bool missing, const Workers& workers) : Euclidean(missing, workers) {
    traits.plain = traits.squared = traits.scales = false;
    traits.straight = !missing;
    traits.per_rdist = 0.5;
    if (missing) traits.norm = nullptr;
  }

  void check(const char* name, SampleView X) const override {
    Vector scratch;
    for (Index r = 0; r < X.rows; ++r) {
      const Cells row = cells_of(X, r, scratch);
      if (std::none_of(row.values, row.values + row.count,
                       [](double x) { return std::abs(x) > 0; })) {
        refuse("row ", r, " of ", name, " is all zeros, so it has no cosine distance");
      }
    }
  }

  void encode_row(const double* cells, Index count, double* encoded_point) const override {
    const auto [scale, norm] = observed_norm(cells, count);
    if (norm == 0) return;
    for (Index i = 0; i < count; ++i) encoded_point[i] = cells[i] * scale / norm;
  }

  [[nodiscard]] double rdist(const double* a, const double* b, Index count,
                             Index dims) const override {
    double complete = 0;
    std::array<double, 3> sums{};
    Index shared = dims;
    for (Index i = 0; i < count; ++i) {
      const bool skipped = std::isnan(a[i] + b[i]);
      const double x = skipped ? 0 : a[i];
      const double y = skipped ? 0 : b[i];
      shared -= skipped ? 1 : 0;
      complete += (x - y) * (x - y);
      sums = {sums[0] + x * y, sums[1] + x * x, sums[2] + y * y};
    }
    if (shared == dims) return complete;
    if (shared == 0) return kNoSharedColumns;
    const double lengths = std::sqrt(sums[1]) * std::sqrt(sums[2]);
    return std::max(2 - 2 * (lengths > 0 ? sums[0] / lengths : 0), 0.0);
  }

  void add_logs(const double* base, MatrixView samples, const Indices& rows, const Vector& weights,
                double* sum) const override {
    if (!missing_) {
      FlatMetric::add_logs(base, samples, rows, weights, sum);
      return;
    }
    for (Index i = 0; i < size_of(rows); ++i) {
      const double* x = samples.row(rows[i]);
      double square = 0;
      for (Index f = 0; f < samples.cols; ++f) square += std::isnan(x[f]) ? 0 : base[f] * base[f];
      const double length = count_missing(x, samples.cols) > 0 ? std::sqrt(square) : 1;
      for (Index f = 0; f < samples.cols; ++f) {
        const double step = x[f] * length - base[f];
        sum[f] += weights[i] * (std::isnan(step) ? 0 : step);
      }
    }
  }

  void exps(Matrix& encoded, const Indices& listed, MatrixView steps) const override {
    FlatMetric::exps(encoded, listed, steps);
    for (const Index k : listed) {
      double* encoded_point = encoded.row(k);
      const double factor =
          to_unit(squared_norm(encoded_point, encoded.cols), encoded_point, encoded.cols, 1);
      for (Index f = 0; f < encoded.cols; ++f) encoded_point[f] *= factor;
    }
  }

  void pull(const PackedPoints& encoded, const double* sample, const double* rates) const override {
    FlatMetric::pull(encoded, sample, rates);
    if (missing_) return;  // that path has normalised the points in exps()
    const Index dims = encoded.dims();
    const Vector origin(dims);
    for (Index first = 0; first < encoded.size(); first += kPanel, rates += kPanel) {
      if (std::all_of(rates, rates + kPanel, [](double rate) { return rate == 0; })) continue;
      double* panel = encoded.at(first);
      std::array<double, kPanel> factors;
      traits.norm->panel(origin.data(), panel, kPanel, kPanel, dims, 0, factors.data());
      for (Index i = 0; i < kPanel; ++i) {
        factors[i] = rates[i] == 0 ? 1 : to_unit(factors[i], panel + i, dims, kPanel);
      }
      for (Index f = 0; f < dims; ++f) {
        for (Index i = 0; i < kPanel; ++i) panel[f * kPanel + i] *= factors[i];
      }
    }
  }

  [[nodiscard]] double fill_factor(const Vector& row, const Vector& whole) const override {
    Vector point = whole;
    for (Index f = 0; f < size_of(row); ++f) point[f] = std::isnan(row[f]) ? 0 : point[f];
    const auto [row_scale, row_norm] = observed_norm(row.data(), size_of(row));
    const auto [scale, norm] = observed_norm(point.data(), size_of(row));
    return norm > 0 ? row_norm / norm * (scale / row_scale) : 0;
  }

 private:
  // Returns the factor that normalises a point. If opposite rows have cancelled, every direction is
  // equally good, so the point is set to the first axis.
  static double to_unit(double square, double* encoded_point, Index dims, Index step) {
    if (square > 0x1p-900) return 1 / std::sqrt(square);
    for (Index f = 0; f < dims; ++f) encoded_point[f * step] = f == 0 ? 1 : 0;
    return 1;
  }
};

// The distance between unit vectors. It finds the cosine's neighbours, but is a length.
class Chord final : public Cosine {
 public:
  Chord(bool missing, const Workers& workers) : Cosine(missing, workers) { traits.squared = true; }
};

}  // namespace

Space path_space(Space space) {
  if (space.kind == Space::Kind::cosine) space.kind.name = "chord";
  return space;
}

std::unique_ptr<Metric> make_metric(const Space& space, Workers& workers) {
  const std::string& name = space.kind.name;
  const bool missing = space.ignore_missing;
  if (name == "euclidean") return std::make_unique<Euclidean>(missing, workers);
  if (name == "cosine") return std::make_unique<Cosine>(missing, workers);
  if (name == "chord") return std::make_unique<Chord>(missing, workers);
  if (name == "manhattan") return std::make_unique<Manhattan>(missing, workers);
  if (space.is_manifold()) return make_manifold_metric(space, workers);
  refuse("'", name, "' is neither a flat metric nor a manifold");
}

}  // namespace uncrease::detail

#include "spaces/metric.hpp"

#include <array>

#include "numeric/arrays.hpp"
#include "numeric/samples.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail {

void Metric::move(double* encoded_point, const double* sample, Index dims, double share) const {
  if (share == 0) return;
  Matrix own = copy_of({encoded_point, 1, dims});
  Matrix step(1, tangent_size(dims));
  add_logs(encoded_point, {sample, 1, dims}, {0}, {share}, step.row(0));
  exps(own, {0}, step);
  std::copy_n(own.row(0), dims, encoded_point);
}

Neighbor Metric::nearest_other(const PackedPoints& encoded, Index k) const {
  Vector all(padded(encoded.size()));
  rdists(encoded.take({k}).row(0), encoded, all.data());
  all[k] = kInf;
  const auto least = std::min_element(all.begin(), all.end());
  return {*least, static_cast<Node>(least - all.begin())};
}

FlatMetric::FlatMetric(bool missing, const Workers& workers)
    : missing_(missing),
      distances_(workers.kernels<DistanceKernels>()),
      steps_(workers.kernels<StepKernels>()) {}

Matrix FlatMetric::decode(MatrixView encoded) const { return copy_of(encoded); }

double FlatMetric::rdist(const double* a, const double* b, Index count, Index dims) const {
  double total = 0;
  Index shared = dims;
  for (Index i = 0; i < count; ++i) {
    if (std::isnan(a[i] - b[i])) {
      --shared;
    } else {
      total = fold(total, a[i] - b[i]);
    }
  }
  return scaled_up(total, dims, static_cast<double>(shared));
}

void FlatMetric::rdists(const double* sample, const PackedPoints& encoded, double* out) const {
  const Index size = encoded.size();
  const Index dims = encoded.dims();
  if (traits.norm == nullptr) {
    for (Index k = 0; k < size; ++k) out[k] = rdist(sample, encoded.at(k), dims, dims);
  } else {
    const Index observed = missing_ ? dims - count_missing(sample, dims) : dims;
    for (Index first = 0; first < size; first += kPanel) {
      // Fewer points than half a panel would be no faster, as addition latency sets the time.
      const Index count = size - first > kPanel / 2 ? kPanel : kPanel / 2;
      double* own = out + first;
      traits.norm->panel(sample, encoded.at(first), kPanel, count, dims, 0, own);
      if (encoded.has_missing()) {
        std::array<double, kPanel> shared;
        distances_.observed(sample, encoded.at(first), kPanel, count, dims, 0, shared.data());
        for (Index i = 0; i < count; ++i) own[i] = scaled_up(own[i], dims, shared[i]);
      } else if (observed < dims) {
        const double factor = scaled_up(1, dims, static_cast<double>(observed));
        for (Index i = 0; i < count; ++i) own[i] *= factor;
      }
    }
  }
  std::fill(out + size, out + padded(size), kInf);
}

void FlatMetric::add_logs(const double* base, MatrixView samples, const Indices& rows,
                          const Vector& weights, double* sum) const {
  for (Index i = 0; i < size_of(rows); ++i) {
    const double* x = samples.row(rows[i]);
    const double weight = weights[i];
    if (missing_) {
      for (Index f = 0; f < samples.cols; ++f) {
        const double step = x[f] - base[f];
        sum[f] += weight * (std::isnan(step) ? 0 : step);
      }
    } else {
      for (Index f = 0; f < samples.cols; ++f) sum[f] += weight * (x[f] - base[f]);
    }
  }
}

void FlatMetric::exps(Matrix& encoded, const Indices& listed, MatrixView steps) const {
  for (const Index k : listed) {
    for (Index f = 0; f < encoded.cols; ++f) encoded(k, f) += steps(k, f);
  }
}

void FlatMetric::pull(const PackedPoints& encoded, const double* sample,
                      const double* rates) const {
  const Index dims = encoded.dims();
  if (traits.norm != nullptr) {
    (missing_ ? steps_.pull_observed : steps_.pull)(sample, rates, encoded.size(), dims,
                                                    encoded.at(0));
    return;
  }
  for (Index k = 0; k < encoded.size(); ++k) move(encoded.at(k), sample, dims, rates[k]);
}

}  // namespace uncrease::detail

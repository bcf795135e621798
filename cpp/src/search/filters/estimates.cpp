#include "search/filters/estimates.hpp"

#include <array>
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/scaling.hpp"

namespace uncrease::detail {
namespace {

constexpr float kQuantizedLength = 32000;  // keeps an entry in 16 bits, and a product in 32

double median_of(double a, double b, double c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

// In each column, the median of three medians of three rows. That is central enough, and three
// outliers do not move it.
Vector robust_centre(MatrixView points) {
  std::array<const double*, 9> rows{};
  for (Index i = 0; i < 9; ++i) rows[i] = points.row(i * points.rows / 9);
  Vector centre(points.cols);
  for (Index f = 0; f < points.cols; ++f) {
    const auto of = [&](Index i) { return median_of(rows[i][f], rows[i + 3][f], rows[i + 6][f]); };
    centre[f] = median_of(of(0), of(1), of(2));
  }
  return centre;
}

struct Sums {
  float plain = 0;
  float absolute = 0;
};

Sums sums_of(const float* values, Index count) {
  Sums sums;
  for (Index i = 0; i < count; ++i) {
    sums.plain += values[i];
    sums.absolute += std::abs(values[i]);
  }
  return sums;
}

double largest_deviation(MatrixView points, const Vector& centre, const Vector& offsets) {
  Vector largest(points.cols);
  for (Index r = 0; r < points.rows; ++r) {
    const double* point = points.row(r);
    for (Index f = 0; f < points.cols; ++f) {
      largest[f] = std::max(largest[f], std::abs(point[f] - centre[f]));
    }
  }
  for (const double offset : offsets) largest[0] = std::max(largest[0], std::sqrt(offset));
  return *std::max_element(largest.begin(), largest.end());
}

}  // namespace

Estimates::Estimates(MatrixView all, const Vector& offsets, bool missing, bool manhattan,
                     bool quantized, Workers& workers)
    : points(all),
      kernels(workers.kernels<EstimateKernels>()),
      exact(manhattan ? workers.kernels<DistanceKernels>().absolute
            : missing ? workers.kernels<DistanceKernels>().squared_observed
                      : workers.kernels<DistanceKernels>().squared),
      int16_(workers.kernels<Int16Kernels>()),
      dims_(points.cols),
      manhattan_(manhattan),
      quantized_(quantized),
      words_(quantized ? (dims_ + 1) / 2 : dims_),
      centre_(robust_centre(points)),
      error_(error_of(dims_, quantized) + static_cast<float>(missing ? dims_ + 4 : 0) * 0x1.1p-24F),
      packed_(padded(points.rows) * words_),
      norms_(padded(points.rows), kNoLimit),
      units_(quantized ? norms_.size() : 0),
      squares_(missing ? dims_ : 0, padded(points.rows)) {
  scale_ = scale_for(largest_deviation(points, centre_, offsets));
  const Index group = kernels.group;
  const Index grain = kPanel * grain_for(kPanel * dims_);
  workers.for_ranges(size_of(norms_), grain, [&](Index first, Index last, Index) {
    std::vector<float> row(dims_);
    for (Index r = first; r < last; ++r) {
      const bool real = r < points.rows;
      if (real) {
        norms_[r] = kernels.narrow(points.row(r), centre_.data(), scale_, dims_, row.data());
        if (manhattan_) norms_[r] = -sums_of(row.data(), dims_).plain / 2;
        if (!offsets.empty()) norms_[r] += static_cast<float>(offsets[r] * scale_ * scale_);
      }
      float* out = &packed_[(r - r % group) * words_ + r % group];
      if (quantized_) {  // padding holds zeros, with the unit 0
        const float unit =
            quantize(real ? points.row(r) : centre_.data(), real ? norms_[r] : 0, group, out);
        units_[r] = real ? -2 * unit : 0;
        continue;
      }
      for (Index f = 0; f < dims_; ++f) out[f * group] = manhattan_ ? row[f] : -2 * row[f];
      for (Index f = 0; f < squares_.rows; ++f) squares_(f, r) = row[f] * row[f];
    }
  });
  for (Index f = 0; f < squares_.rows; ++f) {
    largest_squares_.push_back(*std::max_element(squares_.row(f), squares_.row(f + 1)));
  }
}

// The extra 16 and the factor 17/16 cover the roundings in limit() and the terms of second order.
float Estimates::error_of(Index dims, bool quantized) {
  const float rounding =
      quantized ? std::sqrt(static_cast<float>(dims)) / kQuantizedLength * 0x1.1p0F : 0;
  return static_cast<float>(3 * dims + 32) * 0x1.1p-24F + rounding;
}

// A norm that may have underflowed is raised. The error of that is within a query's least margin.
float Estimates::quantize(const double* row, float norm, Index step, float* out) const {
  const float unit = std::sqrt(std::max(norm, 0x1p-100F)) / kQuantizedLength;
  int16_.round(row, centre_.data(), scale_ / unit, dims_, step, out);
  return unit;
}

float Estimates::fill_missing(const double* row, Vector& filled, Queries& queries) const {
  // Without branches, since missing values come at random.
  Index count = queries.missing_starts.back();
  for (Index f = 0; f < dims_; ++f) {
    queries.missing[count] = static_cast<Node>(f);
    count += std::isnan(row[f]) ? 1 : 0;
  }
  filled.assign(row, row + dims_);
  float squares = 0;
  for (Index at = queries.missing_starts.back(); at < count; ++at) {
    filled[queries.missing[at]] = centre_[queries.missing[at]];
    squares += largest_squares_[queries.missing[at]];
  }
  queries.missing_starts.push_back(count);
  return squares;
}

void Estimates::prepare(MatrixView rows, Queries& queries) const {
  const Index count = padded(rows.rows, EstimateKernels::kRows);
  queries.values.resize(count * words_ + dims_ -
                        words_);  // a row's floats come before its integers
  queries.units.resize(quantized_ ? count : 0);
  queries.norms.resize(count);
  queries.margins.resize(count);
  const bool missing = squares_.rows > 0;
  queries.missing_starts.assign(missing ? 1 : 0, 0);
  queries.missing.resize(missing ? count * dims_ : 0);
  Vector filled;
  for (Index r = 0; r < rows.rows; ++r) {
    const float lost = missing ? fill_missing(rows.row(r), filled, queries) : 0;
    const double* row = missing ? filled.data() : rows.row(r);
    float* values = &queries.values[r * words_];
    queries.norms[r] = kernels.narrow(row, centre_.data(), scale_, dims_, values);
    float size = queries.norms[r];
    if (manhattan_) {
      const Sums sums = sums_of(values, dims_);
      queries.norms[r] = -sums.plain / 2;
      size = sums.absolute;
    }
    queries.margins[r] = margin_of(error_, size, dims_) + 2 * error_ * lost;
    if (size > 0x1p110F || error_ > kLargestError) {  // no bound holds, so every point passes
      std::fill_n(values, dims_, 0.0F);
      row = centre_.data();
      queries.norms[r] = 0;
      queries.margins[r] = kNoLimit;
    }
    if (quantized_) queries.units[r] = quantize(row, queries.norms[r], 1, values);
  }
  // Floats that are left in the padding would overflow the sums, if read as integers.
  if (quantized_)
    std::fill(queries.values.begin() + rows.rows * words_, queries.values.end(), 0.0F);
}

void Estimates::fill(const Queries& queries, Index first_query, Index rows, Index first_point,
                     Index cols, std::vector<float>& tile) const {
  const Index with_missing = squares_.rows > 0 ? rows : 0;
  rows = padded(rows, EstimateKernels::kRows);
  cols = padded(cols);
  tile.resize(std::max<std::size_t>(tile.size(), rows * cols));
  if (quantized_) {
    kernels.estimate_quantized(&queries.values[first_query * words_], &queries.norms[first_query],
                               &queries.units[first_query], rows, &packed_[first_point * words_],
                               &norms_[first_point], &units_[first_point], cols, words_,
                               tile.data());
    return;
  }
  const auto estimate = manhattan_ ? kernels.estimate_by_larger : kernels.estimate;
  estimate(&queries.values[first_query * dims_], &queries.norms[first_query], rows,
           &packed_[first_point * dims_], &norms_[first_point], cols, dims_, tile.data());
  for (Index r = 0; r < with_missing; ++r) {
    const Index* starts = &queries.missing_starts[first_query + r];
    for (Index at = starts[0]; at < starts[1]; ++at) {
      kernels.subtract(squares_.row(queries.missing[at]) + first_point, cols, &tile[r * cols]);
    }
  }
}

}  // namespace uncrease::detail

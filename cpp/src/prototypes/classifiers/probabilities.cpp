#include "prototypes/classifiers/probabilities.hpp"

#include <cmath>

#include "numeric/elementary.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {

constexpr double kLeastPower = 0x1p-4;  // the ends of the search interval
constexpr double kMostPower = 0x1p10;
constexpr double kMinRatio = 0x1p-50;  // keeps the logarithm finite when a distance is 0
constexpr double kMinLog = -700.0;     // keeps exp() from underflowing
constexpr Index kBisections = 10;      // bisection steps, which find the exponent to within 1%

Matrix log_ratios(Matrix nearest) {
  for (Index r = 0; r < nearest.rows; ++r) {
    double* row = nearest.row(r);
    const double least = *std::min_element(row, row + nearest.cols);
    for (Index c = 0; c < nearest.cols; ++c) {
      row[c] = portable_log(std::max(row[c] > 0 ? least / row[c] : 1, kMinRatio));
    }
  }
  return nearest;
}

void to_probabilities(double* logs, Index classes, double sharpness) {
  for (Index c = 0; c < classes; ++c)
    logs[c] = portable_exp(std::max(sharpness * logs[c], kMinLog));
  const double total = ordered_sum(logs, classes);
  for (Index c = 0; c < classes; ++c) logs[c] /= total;
}

double fit_sharpness(Matrix nearest, const Indices& labels, Workers& workers) {
  const Matrix logs = log_ratios(std::move(nearest));
  const Index classes = logs.cols;
  double low = kLeastPower;
  double high = kMostPower;
  Vector slopes(logs.rows);
  for (Index i = 0; i < kBisections; ++i) {
    const double middle = std::sqrt(low * high);
    workers.for_ranges(logs.rows, grain_for(50 * classes), [&](Index first, Index last, Index) {
      Vector odds;
      for (Index r = first; r < last; ++r) {
        const double own = logs(r, labels[r]);
        const double mean = ordered_sum(logs.row(r), classes) / static_cast<double>(classes);
        const double target = own + (mean - own) / static_cast<double>(logs.rows + 2);
        odds.assign(logs.row(r), logs.row(r + 1));
        to_probabilities(odds.data(), classes, middle);
        slopes[r] = dot(odds.data(), logs.row(r), classes) - target;
      }
    });
    (blocked_sum(slopes) > 0 ? high : low) = middle;
  }
  return std::sqrt(low * high);
}

}  // namespace uncrease::detail

#include "prototypes/engine/schedule.hpp"

#include <algorithm>

#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"

namespace uncrease {
namespace detail {

constexpr double kCutOff = 14.0;     // see decay()
constexpr double kLastRate = 0.01;   // the default final online rate
constexpr Index kMinStrides = 1024;  // keeps the schedule smooth, if there are that many steps
constexpr Index kMaxStride = 256;    // steps that share one costly table of weights

double decay(double x) { return x > kCutOff ? 0 : portable_exp(-x); }

Vector rank_weights(double lambda, Index count) {
  Vector weights;
  for (Index rank = 0; rank < count; ++rank) {
    const double weight = decay(static_cast<double>(rank) / lambda);
    if (weight == 0) break;
    weights.push_back(weight);
  }
  return weights;
}

double Schedule::at(Index step, Index last_step) const {
  if (step == 0 || first == last) return first;
  if (step == last_step) return last;
  const double progress = static_cast<double>(step) / static_cast<double>(last_step);
  const double start = portable_log(first);
  return portable_exp(start + progress * (portable_log(last) - start));
}

Schedule learning_rates(std::optional<double> first, std::optional<double> last,
                        Algorithm algorithm, double fallback) {
  if (first) check_rate("lr_init", *first);
  if (last) check_rate("lr_final", *last);
  const bool online = algorithm == Algorithm::online;
  const double start = first.value_or(online ? std::max(fallback, last.value_or(0)) : 1);
  return {start, last.value_or(online ? std::min(kLastRate, start) : start)};
}

Schedule widths(const char* first_name, std::optional<double> first, double fallback,
                const char* last_name, double last) {
  if (first) check_positive(first_name, *first);
  check_positive(last_name, last);
  return {first.value_or(std::max(fallback, last)), last};
}

Strides::Strides(Index steps)
    : length_(std::clamp<Index>(steps / kMinStrides, 1, kMaxStride)),
      last_((steps - 1) / length_) {}

}  // namespace detail

double schedule_value(double first, double last, Index step, Index last_step) {
  detail::check_positive("first", first);
  detail::check_positive("last", last);
  detail::check_range("step", step, 0, last_step);
  return detail::Schedule{first, last}.at(step, last_step);
}

}  // namespace uncrease

// Learning rates and neighbourhood widths over the course of training.
#pragma once

#include <optional>

#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

inline constexpr double kFirstRate = 0.5;  // the default online rate, for an unordered start

/// Returns exp(-x), or 0 beyond x = 14, where it is 8e-7. This cuts off every neighbourhood.
double decay(double x);

/// exp(-rank / lambda) for the ranks below `count` whose weight is not cut off.
Vector rank_weights(double lambda, Index count);

/// Decays geometrically from `first` to `last`.
struct Schedule {
  double first;
  double last;

  [[nodiscard]] double at(Index step, Index last_step) const;
  [[nodiscard]] Schedule ended() const { return {last, last}; }
};

/// Validates the first and last rate, and fills in the algorithm's defaults.
Schedule learning_rates(std::optional<double> first, std::optional<double> last,
                        Algorithm algorithm, double fallback = kFirstRate);
/// Validates both widths. If the first is omitted, it is the larger of `fallback` and `last`.
Schedule widths(const char* first_name, std::optional<double> first, double fallback,
                const char* last_name, double last);

/// Divides online training into strides of steps that share one rate and one neighbourhood.
class Strides {
 public:
  explicit Strides(Index steps);

  [[nodiscard]] bool begins(Index step) const { return step % length_ == 0; }
  [[nodiscard]] double value(const Schedule& schedule, Index step) const {
    return schedule.at(step / length_, last_);
  }

 private:
  Index length_;
  Index last_;
};

}  // namespace uncrease::detail

// Learning rates and neighbourhood widths over the course of training.
#pragma once

#include <optional>

#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

inline constexpr double kFirstRate = 0.5;  // online, from a start that has yet to find its place

/// exp(-x), or 0 past x = 14, where it is 8e-7: the cut-off of every neighbourhood weight.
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

/// Checks both ends, and fills in the defaults of the algorithm.
Schedule learning_rates(std::optional<double> first, std::optional<double> last,
                        Algorithm algorithm, double fallback = kFirstRate);
/// A missing first value is the larger of `fallback` and `last`.
Schedule widths(const char* first_name, std::optional<double> first, double fallback,
                const char* last_name, double last);

/// Online training changes its rates once per stride: at least 1,024 times, or at every step.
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

// All the rows of a fit, whether they are at hand or lie elsewhere.
#pragma once

#include <memory>

#include "prototypes/engine/epoch.hpp"
#include "uncrease/remote.hpp"

namespace uncrease::detail {

/// Borrows what it is made from.
class Population {
 public:
  Population(const Rows& all) : rows_(&all) {}
  /// Checks as training_rows does. Only a batch fit can do without the rows.
  Population(const RemoteRows& source, MatrixView start, const Space& space, Algorithm algorithm,
             Workers& workers);

  /// Those at hand: all, or one that has the metric and the scale of all.
  [[nodiscard]] const Rows& rows() const { return *rows_; }
  /// The number of rows whose weight is not zero.
  [[nodiscard]] Index counted() const;
  /// The rows at these places among them, valid as long as this or a copy of it.
  [[nodiscard]] Rows draw(const Indices& places) const;
  /// Each column's mean frame, if there are gaps to fill; else zeros.
  [[nodiscard]] Vector means() const;
  /// `search` is over rows(). Only rows at hand give `labels`.
  Statistics gather_statistics(const EpochState& state, const WinnerSearch& search,
                               Indices* labels) const;

 private:
  struct Remote;

  const Rows* rows_;
  std::shared_ptr<Remote> remote_;
};

}  // namespace uncrease::detail

// One interface to all the rows of a fit, whether they are in memory or remote.
#pragma once

#include <memory>

#include "prototypes/engine/epoch.hpp"
#include "uncrease/remote.hpp"

namespace uncrease::detail {

/// Borrows the rows or the RemoteRows that it is constructed from.
class Population {
 public:
  Population(const Rows& all) : rows_(&all) {}
  /// Remote rows, validated as in training_rows. Only a batch fit can use them.
  Population(const RemoteRows& source, MatrixView start, const Space& space, Algorithm algorithm,
             Workers& workers);

  /// The rows in memory: all, or for a remote fit one row with the metric and scale of all.
  [[nodiscard]] const Rows& rows() const { return *rows_; }
  /// The number of rows of nonzero weight.
  [[nodiscard]] Index counted() const;
  /// The least weight above zero, and the greatest.
  [[nodiscard]] std::pair<double, double> weight_range() const;
  /// The rows at these positions among the counted ones. Valid while this or a copy of it exists.
  [[nodiscard]] Rows draw(const Indices& places) const;
  /// Returns the column means of the encoded rows if values are missing, and otherwise zeros.
  [[nodiscard]] Vector means() const;
  /// `search` must be over rows(). A remote fit leaves `labels` untouched.
  Statistics gather_statistics(const EpochState& state, const WinnerSearch& search,
                               Indices* labels) const;

 private:
  struct Remote;

  const Rows* rows_;
  std::shared_ptr<Remote> remote_;
};

}  // namespace uncrease::detail

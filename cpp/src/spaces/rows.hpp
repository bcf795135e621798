// Checked samples with their weights and gaps, read as frames a block at a time.
#pragma once

#include <optional>

#include "numeric/bits.hpp"
#include "numeric/samples.hpp"
#include "spaces/boundary.hpp"

namespace uncrease::detail {

/// Borrows the samples and the workers.
class Rows {
 public:
  /// Errors call the samples `label`. They must have `cols` columns, if that is above 0. Complete
  /// rows whose `largest` is known from an earlier check are not scanned again.
  Rows(const char* label, SampleView X, const Space& space, Workers& pool, Index cols = 0,
       std::optional<double> known = {});

  [[nodiscard]] Index size() const {
    return chosen_ ? static_cast<Index>(chosen_->size()) : source.rows;
  }
  /// The entries of a frame.
  [[nodiscard]] Index dims() const { return dims_; }
  [[nodiscard]] const Metric& metric() const { return *boundary.metric; }
  [[nodiscard]] const MetricTraits& traits() const { return boundary.metric->traits; }
  [[nodiscard]] bool has_missing() const { return boundary.space.ignore_missing; }
  [[nodiscard]] Index missing(Index row) const { return missing_.empty() ? 0 : missing_[row]; }
  [[nodiscard]] double weight(Index row) const { return weights_.empty() ? 1 : weights_[row]; }

  /// Takes the power of two that suits data of this magnitude.
  void suit(double magnitude);
  /// Takes a model's power of two, and requires that the rows are within reach of it.
  void rescale(double scale);

  /// The frames of rows [first, last), in `scratch` unless the source serves as it is.
  MatrixView read(Index first, Index last, Vector& scratch) const;
  void copy(Index row, double* encoded_point) const {
    if (source.is_sparse || !boundary.is_plain()) {
      convert(row, encoded_point);
    } else if (source.floats != nullptr) {
      std::copy_n(source.floats + place(row) * dims_, dims_, encoded_point);
    } else {
      std::copy_n(source.doubles + place(row) * dims_, dims_, encoded_point);
    }
  }
  /// Whether the source's rows are frames as they stand.
  [[nodiscard]] bool is_plain() const {
    return !source.is_sparse && source.floats == nullptr && boundary.is_plain();
  }
  /// A frame, which is put into `room` unless the rows are plain.
  const double* encoded_point(Index row, double* room) const {
    if (is_plain()) return source.doubles + place(row) * dims_;
    copy(row, room);
    return room;
  }
  [[nodiscard]] Matrix take(const Indices& rows) const;
  /// A frame, without the cells that a sparse row does not store.
  Cells cells(Index row, Vector& scratch) const;
  [[nodiscard]] Matrix as_given(const Indices& rows) const;
  /// The factor by which the cells of a point, in the user's units, stand in for a row's gaps.
  [[nodiscard]] double fill_factor(Index row, const double* point) const;
  /// Asks the cache for a row that will be read soon.
  void prefetch_row(Index row) const {
    if (source.is_sparse) return;
    const auto fetch = [&](const auto* cells) {
      const auto* first = cells + place(row) * source.cols;
      const Index last = std::min<Index>(source.cols, 64) - 1;
      for (Index at = 0; at < last; at += 64 / sizeof *cells) prefetch(first + at);
      prefetch(first + last);
    };
    source.floats != nullptr ? fetch(source.floats) : fetch(source.doubles);
  }

  /// Multiplies the weights.
  void reweigh(Vector factors);
  void check_some_weight() const;
  /// The weighted mean of one value per row.
  [[nodiscard]] double mean(Vector values) const;
  /// The rows whose weight is not zero.
  [[nodiscard]] Indices counted() const;
  /// The rows that have gaps, or those that have none.
  [[nodiscard]] Indices with_missing(bool wanted) const;
  [[nodiscard]] Rows subset(const Indices& rows) const;

  const char* name;
  SampleView source;
  Workers& workers;
  Boundary boundary;
  double largest = 0;  ///< the largest magnitude after the division

 private:
  template <class Make>
  void encode_blocks(Index count, const Make& make) const;
  [[nodiscard]] Index place(Index row) const { return chosen_ ? (*chosen_)[row] : row; }
  Cells flat_cells(Index row, Vector& scratch) const;
  void convert(Index row, double* encoded_point) const;
  void scan_cells();
  [[noreturn]] void refuse_cell(double given, Index row, Index column) const;

  Index dims_ = 0;
  Vector weights_;                 // none if there are no weights
  std::vector<Node> missing_;      // none if there are no gaps
  std::optional<Indices> chosen_;  // the rows of the source, if not all
};

}  // namespace uncrease::detail

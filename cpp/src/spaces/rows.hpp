// Validated samples with their weights and missing values, read in blocks as encoded points.
#pragma once

#include <optional>

#include "numeric/bits.hpp"
#include "numeric/samples.hpp"
#include "spaces/boundary.hpp"

namespace uncrease::detail {

/// Borrows the samples and the workers.
class Rows {
 public:
  /// `label` names the samples in errors. They must have `cols` columns, if that is above 0. If
  /// `known` gives `largest` from an earlier check of complete rows, they are not scanned again.
  Rows(const char* label, SampleView X, const Space& space, Workers& pool, Index cols = 0,
       std::optional<double> known = {});

  [[nodiscard]] Index size() const {
    return chosen_ ? static_cast<Index>(chosen_->size()) : source.rows;
  }
  /// A row's number in the source.
  [[nodiscard]] Index place(Index row) const { return chosen_ ? (*chosen_)[row] : row; }
  /// The number of entries in an encoded point.
  [[nodiscard]] Index dims() const { return dims_; }
  [[nodiscard]] const Metric& metric() const { return *boundary.metric; }
  [[nodiscard]] const MetricTraits& traits() const { return boundary.metric->traits; }
  [[nodiscard]] bool has_missing() const { return boundary.space.ignore_missing; }
  [[nodiscard]] Index missing(Index row) const { return missing_.empty() ? 0 : missing_[row]; }
  [[nodiscard]] double weight(Index row) const { return weights_.empty() ? 1 : weights_[row]; }

  /// Chooses the power-of-two scale for data of this magnitude.
  void choose_scale(double magnitude);
  /// Adopts a model's scale, and requires that squared distances stay finite under it.
  void rescale(double scale);

  /// Returns rows [first, last) encoded, using `scratch` unless the source needs no conversion.
  MatrixView read(Index first, Index last, Vector& scratch) const;
  void copy(Index row, double* encoded_point) const {
    if (source.is_sparse || !boundary.is_plain()) {
      convert(row, encoded_point);
    } else if (source.floats != nullptr) {
      std::copy_n(source.floats + place(row) * source.stride, dims_, encoded_point);
    } else {
      std::copy_n(source.doubles + place(row) * source.stride, dims_, encoded_point);
    }
  }
  /// Whether the source's rows can be used as encoded points without conversion.
  [[nodiscard]] bool is_plain() const {
    return !source.is_sparse && source.floats == nullptr && boundary.is_plain();
  }
  /// Whether they are float32, and need only be widened.
  [[nodiscard]] bool is_plain_float32() const {
    return source.floats != nullptr && boundary.is_plain();
  }
  /// Returns an encoded point, which is written to `buffer` unless is_plain().
  const double* encoded_point(Index row, double* buffer) const {
    if (is_plain()) return source.doubles + place(row) * source.stride;
    copy(row, buffer);
    return buffer;
  }
  [[nodiscard]] Matrix take(const Indices& rows) const;
  /// Returns an encoded point, without the cells that a sparse row does not store.
  Cells cells(Index row, Vector& scratch) const;
  [[nodiscard]] Matrix as_given(const Indices& rows) const;
  /// Returns Metric::fill_factor for a row and for a point in the user's units.
  [[nodiscard]] double fill_factor(Index row, const double* point) const;
  void prefetch_row(Index row) const {
    if (source.is_sparse) return;
    const auto fetch = [&](const auto* cells) {
      const auto* first = cells + place(row) * source.stride;
      const Index last = std::min<Index>(source.cols, 64) - 1;
      for (Index at = 0; at < last; at += 64 / sizeof *cells) prefetch(first + at);
      prefetch(first + last);
    };
    source.floats != nullptr ? fetch(source.floats) : fetch(source.doubles);
  }

  /// Multiplies each row's weight by its factor.
  void reweight(Vector factors);
  void check_some_weight() const;
  /// The weighted mean of one value per row.
  [[nodiscard]] double mean(Vector values) const;
  /// The rows whose weight is not zero.
  [[nodiscard]] Indices counted() const;
  /// Lists the rows with missing values if `wanted` is true, and otherwise the complete rows.
  [[nodiscard]] Indices with_missing(bool wanted) const;
  [[nodiscard]] Rows subset(const Indices& rows) const;
  /// Switches to the faster metric for complete rows, if none of these has a missing value.
  void drop_missing_if_complete();

  const char* name;
  SampleView source;
  Workers& workers;
  Boundary boundary;
  double largest = 0;  ///< the largest magnitude after the division

 private:
  template <class Make>
  void encode_blocks(Index count, const Make& make) const;
  Cells flat_cells(Index row, Vector& scratch) const;
  void convert(Index row, double* encoded_point) const;
  void scan_cells();
  [[noreturn]] void refuse_cell(double given, Index row, Index column) const;

  Index dims_ = 0;
  Vector weights_;                 // empty if the rows are unweighted
  std::vector<Node> missing_;      // missing values per row; empty if there are none
  std::optional<Indices> chosen_;  // the source rows of a subset
};

}  // namespace uncrease::detail

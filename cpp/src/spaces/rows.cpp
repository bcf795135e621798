#include "spaces/rows.hpp"

#include <cstring>

#include "numeric/arrays.hpp"
#include "numeric/buffer.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

// The greatest ratio between two cells of data that is scaled down. Within it, the squares of
// their differences do not underflow, and the square of the ratio does not overflow.
constexpr double kWidestRange = 1e150;

// Refuses a cell so large that scaling it down would erase the distances between other rows.
void check_cell_range(SampleView X, const Boundary& boundary, double largest) {
  bool too_wide = false;
  std::string culprit;
  Vector scratch;
  Vector divided;
  for (Index row = 0; row < X.rows; ++row) {
    const Cells given = cells_of(X, row, scratch);
    divided.assign(given.values, given.values + given.count);
    boundary.divide(divided.data(), given.columns, given.count);
    for (Index i = 0; i < given.count; ++i) {
      const double size = std::abs(divided[i]);
      too_wide = too_wide || (size > 0 && size < largest / kWidestRange);
      if (culprit.empty() && size == largest) {
        culprit = text(given.values[i], " at row ", row, ", column ", given.column(i));
      }
    }
  }
  if (too_wide) {
    refuse("X holds ", culprit, ", which is past the limit of ", kWidestRange,
           " times its smallest nonzero cell; if that marks a missing value, replace it with NaN");
  }
}

Space checked_space(const char* name, SampleView X, const Space& space, Index cols) {
  check_structure(name, X);
  if (cols == 0) cols = space.n;
  if (cols != 0 && !space.is_manifold()) check_columns(name, X, cols);
  check_space(space, X.cols);
  return space;
}

}  // namespace

Rows::Rows(const char* label, SampleView X, const Space& space, Workers& pool, Index cols,
           std::optional<double> known)
    : name(label),
      source(X),
      workers(pool),
      boundary(checked_space(label, X, space, cols), 1, pool) {
  largest = known.value_or(0);
  if (!known) scan_cells();
  for (Index row = 0; row < size_of(missing_); ++row) {
    if (missing_[row] == X.cols) refuse("row ", row, " of ", name, " has no observed cell");
  }
  metric().check(name, X);
  dims_ = metric().encoded_size(X.cols);
  if (X.is_weighted) weights_ = check_weights(X.weights, X.weight_count, X.rows);
  drop_missing_if_complete();
  choose_scale(largest);
  // Samples called X that come without `cols` are the data of a fit, which one scale must suit.
  const bool sets_scale = std::strcmp(name, "X") == 0 && cols == 0;
  if (sets_scale && boundary.scale < 1) check_cell_range(X, boundary, largest);
}

void Rows::drop_missing_if_complete() {
  const auto is_zero = [](Node count) { return count == 0; };
  if (!has_missing() || !std::all_of(missing_.begin(), missing_.end(), is_zero)) return;
  missing_ = {};
  boundary.space.ignore_missing = false;
  boundary.metric = make_metric(boundary.space, workers);
}

// Rejects non-finite cells. Finds the largest divided magnitude and the NaNs per row.
void Rows::scan_cells() {
  if (!source.is_sparse && !boundary.space.divisors) {
    const Index grain = 8 * grain_for(source.cols);
    Vector parts((source.rows + grain - 1) / grain);
    workers.for_ranges(source.rows, grain, [&](Index first, Index last, Index) {
      parts[first / grain] = largest_or_infinity(source, first, last);
    });
    largest = largest_magnitude(parts.data(), size_of(parts));
    if (std::isfinite(largest)) return;
  }
  missing_.resize(source.rows);
  Vector magnitudes(workers.count());
  const Index grain = grain_for(source.is_sparse ? source.stored / (source.rows + 1) : source.cols);
  workers.for_ranges(source.rows, grain, [&](Index first, Index last, Index worker) {
    Vector scratch;
    Vector divided;
    double most = 0;
    for (Index row = first; row < last; ++row) {
      const Cells given = cells_of(source, row, scratch);
      divided.assign(given.values, given.values + given.count);
      boundary.divide(divided.data(), given.columns, given.count);
      most = std::max(most, largest_magnitude(divided.data(), given.count));
      missing_[row] = static_cast<Node>(count_missing(given.values, given.count));
      if (std::isfinite(most) && (missing_[row] == 0 || has_missing())) continue;
      for (Index i = 0; i < given.count; ++i) {
        if (std::isinf(divided[i]) || (std::isnan(divided[i]) && !has_missing())) {
          refuse_cell(given.values[i], row, given.column(i));
        }
      }
    }
    magnitudes[worker] = std::max(magnitudes[worker], most);
  });
  largest = largest_magnitude(magnitudes.data(), size_of(magnitudes));
  if (!has_missing()) missing_ = {};
}

void Rows::refuse_cell(double given, Index row, Index column) const {
  const std::string where = text("at row ", row, ", column ", column);
  if (std::isnan(given)) {
    const bool skips = std::strcmp(name, "X") == 0 && traits().flat;
    refuse(name, " contains NaN ", where,
           skips ? "; models that take missing='ignore' can skip such cells" : "");
  }
  if (std::isinf(given)) refuse(name, " contains infinity ", where);
  refuse(name, " overflows float64 ", where, " when it is divided by its scale");
}

void Rows::choose_scale(double magnitude) { rescale(traits().scales ? safe_scale(magnitude) : 1); }

void Rows::rescale(double scale) {
  if (traits().scales) check_scaled_range(name, largest, scale);
  boundary.scale = scale;
}

// Encoding on a manifold needs a factorisation, which is worth threads. Flat rows are only copied.
template <class Make>
void Rows::encode_blocks(Index count, const Make& make) const {
  const auto range = [&](Index first, Index last, Index) {
    for (Index i = first; i < last; ++i) make(i);
  };
  if (traits().flat) {
    range(0, count, 0);
  } else {
    workers.for_ranges(count, grain_for(metric().cost(dims_) / 4), range);
  }
}

MatrixView Rows::read(Index first, Index last, Vector& scratch) const {
  if (boundary.is_plain() && !chosen_) return dense_rows(source, first, last, scratch);
  scratch.resize((last - first) * dims_);
  encode_blocks(last - first, [&](Index i) { copy(first + i, scratch.data() + i * dims_); });
  return {scratch.data(), last - first, dims_};
}

void Rows::convert(Index row, double* encoded_point) const {
  Vector scratch;
  if (source.is_sparse) {
    const Cells stored = flat_cells(row, scratch);
    std::fill_n(encoded_point, dims_, 0.0);
    for (Index i = 0; i < stored.count; ++i) encoded_point[stored.columns[i]] = stored.values[i];
  } else if (traits().flat) {
    copy_row(source, place(row), encoded_point);
    boundary.encode_row(encoded_point, nullptr, dims_);
  } else {
    metric().encode_row(cells_of(source, place(row), scratch).values, source.cols, encoded_point);
  }
}

Matrix Rows::take(const Indices& rows) const {
  Matrix result = large_matrix(size_of(rows), dims_);
  encode_blocks(result.rows, [&](Index r) { copy(rows[r], result.row(r)); });
  return result;
}

Cells Rows::cells(Index row, Vector& scratch) const {
  if (!traits().flat) return {read(row, row + 1, scratch).data, nullptr, dims_};
  return flat_cells(row, scratch);
}

Cells Rows::flat_cells(Index row, Vector& scratch) const {
  const Cells given = cells_of(source, place(row), scratch);
  if (boundary.is_plain()) return given;
  if (source.floats == nullptr) scratch.assign(given.values, given.values + given.count);
  boundary.encode_row(scratch.data(), given.columns, given.count);
  return {scratch.data(), given.columns, given.count};
}

Matrix Rows::as_given(const Indices& rows) const {
  return dense_rows(source, chosen_ ? detail::take(*chosen_, rows) : rows);
}

double Rows::fill_factor(Index row, const double* point) const {
  Vector own = as_given({row}).values;
  Vector other(point, point + source.cols);
  boundary.divide(own.data(), nullptr, source.cols);
  boundary.divide(other.data(), nullptr, source.cols);
  return metric().fill_factor(own, other);
}

void Rows::reweight(Vector factors) {
  for (Index r = 0; r < size(); ++r) factors[r] *= weight(r);
  weights_ = check_weights(factors.data(), size(), size());
  source.is_weighted = true;
}

void Rows::check_some_weight() const {
  if (source.is_weighted) detail::check_some_weight(weights_);
}

double Rows::mean(Vector values) const {
  if (!source.is_weighted) return blocked_mean(values);
  check_some_weight();
  for (Index r = 0; r < size(); ++r) values[r] *= weights_[r];
  return blocked_sum(values) / blocked_sum(weights_);
}

Indices Rows::counted() const {
  Indices rows = first_indices(size());
  const auto weightless = [this](Index row) { return weight(row) == 0; };
  rows.erase(std::remove_if(rows.begin(), rows.end(), weightless), rows.end());
  return rows;
}

Indices Rows::with_missing(bool wanted) const {
  Indices rows;
  for (Index row = 0; row < size(); ++row) {
    if ((missing(row) > 0) == wanted) rows.push_back(row);
  }
  return rows;
}

Rows Rows::subset(const Indices& rows) const {
  Rows part = *this;
  part.chosen_ = chosen_ ? detail::take(*chosen_, rows) : rows;
  if (!weights_.empty()) part.weights_ = detail::take(weights_, rows);
  if (!missing_.empty()) part.missing_ = detail::take(missing_, rows);
  return part;
}

}  // namespace uncrease::detail

#include "search/precomputed_index.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "search/brute_force.hpp"

namespace uncrease::detail {
namespace {

void check_not_negative(const char* name, MatrixView distances, double largest) {
  const double slack = rounding_slack(largest);
  for (Index i = 0; i < distances.rows * distances.cols; ++i) {
    if (distances.data[i] < -slack) {
      refuse_negative(name, distances.data[i], i / distances.cols, i % distances.cols);
    }
  }
}

class PrecomputedIndex final : public SearchIndex {
 public:
  PrecomputedIndex(MatrixView distances, double scale, Indices rows)
      : distances_(distances), scale_(scale), rows_(std::move(rows)) {}

  [[nodiscard]] Index size() const override { return size_of(rows_); }
  [[nodiscard]] double scale() const override { return scale_; }
  [[nodiscard]] double length(double rdist) const override { return rdist; }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<PrecomputedIndex>(distances_, scale_, take(rows_, rows));
  }

  [[nodiscard]] Rdists rdists(Workers& /*workers*/) const override {
    return [this](Index row, const Node* listed, Index count, double* out) {
      for (Index i = 0; i < count; ++i) out[i] = rdist(row, listed[i]);
    };
  }

  [[nodiscard]] Neighbors nearest_to(const char* name, SampleView queries, Index k,
                                     Workers& workers) const override {
    return nearest_by_distances(name, queries, distances_.cols, rows_, scale_, k, workers);
  }

 private:
  // Only the upper triangle is read, since the two triangles may differ by rounding.
  [[nodiscard]] double rdist(Index a, Index b) const {
    return a == b ? 0.0
                  : as_rdist(distances_(rows_[std::min(a, b)], rows_[std::max(a, b)]), scale_);
  }

  MatrixView distances_;
  double scale_;
  Indices rows_;  // the rows of the matrix that are in this index
};

}  // namespace

MatrixView as_distances(const char* name, SampleView X) {
  if (X.is_sparse || X.floats != nullptr) {
    refuse(name, " must be dense float64 to hold precomputed distances");
  }
  if (X.stride != X.cols) refuse(name, " holds distances, which take no stride; pass to_matrix(X)");
  return {X.doubles, X.rows, X.cols};
}

double rounding_slack(double largest) {
  return std::max(1e-5 * largest, std::min(4e-6, largest / 16));
}

void refuse_negative(const char* name, double distance, Index row, Index column) {
  refuse("Negative values in data: ", name, " holds the distance ", distance, " at row ", row,
         ", column ", column);
}

double check_distance_matrix(const char* name, MatrixView distances) {
  const double largest = check_finite(name, distances);
  check_not_negative(name, distances, largest);
  check_symmetric(name, distances, rounding_slack(largest));
  // The diagonal may hold the square root of a rounding error: 3e-3 is the root of 1e-5.
  for (Index r = 0; r < distances.rows; ++r) {
    if (distances(r, r) > std::max(rounding_slack(largest), 3e-3 * largest)) {
      refuse(name, " holds ", distances(r, r), " on its diagonal at row ", r,
             ", but a point's distance to itself is 0; are these similarities?");
    }
  }
  return largest;
}

std::unique_ptr<SearchIndex> make_precomputed_index(const char* name, MatrixView X) {
  const double scale = safe_scale(check_distance_matrix(name, X));
  return std::make_unique<PrecomputedIndex>(X, scale, first_indices(X.rows));
}

Neighbors nearest_by_distances(const char* name, SampleView X, Index size, const Indices& columns,
                               double scale, Index k, Workers& workers) {
  const MatrixView rows = as_distances(name, X);
  const double largest = check_finite(name, rows);
  check_columns(name, rows, size);
  check_not_negative(name, rows, largest);
  check_scaled_range(name, largest, scale);
  const auto fill = [&](Index r, double* out, Vector&) {
    for (Index c = 0; c < size_of(columns); ++c) out[c] = as_rdist(rows(r, columns[c]), scale);
  };
  return brute_force(rows.rows, size_of(columns), k, 8, workers, fill, any_point);
}

}  // namespace uncrease::detail

#include "spaces/precomputed_points.hpp"

#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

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

// key(row, column) for all columns but `row` itself if `skip_self`.
template <class Key>
Neighbors scan_rows(Index rows, Index cols, Index k, bool skip_self, Workers& workers,
                    const Key& key) {
  Neighbors found(rows, k);
  workers.for_ranges(rows, grain_for(4 * cols), [&](Index first, Index last, Index) {
    BestK best(k);
    for (Index r = first; r < last; ++r) {
      for (Node c = 0; c < cols; ++c) {
        if (!skip_self || c != r) best.offer({key(r, c), c});
      }
      found.take(r, best);
    }
  });
  return found;
}

class PrecomputedPoints final : public PointSet {
 public:
  PrecomputedPoints(MatrixView distances, double scale, Indices rows)
      : distances_(distances), scale_(scale), rows_(std::move(rows)) {}

  [[nodiscard]] Index size() const override { return size_of(rows_); }
  [[nodiscard]] double scale() const override { return scale_; }
  [[nodiscard]] double length(double key) const override { return key; }
  [[nodiscard]] bool identical(Index /*a*/, Index /*b*/) const override { return false; }

  [[nodiscard]] std::unique_ptr<PointSet> subset(const Indices& rows) const override {
    return std::make_unique<PrecomputedPoints>(distances_, scale_, take(rows_, rows));
  }

  [[nodiscard]] Keys keys(Workers& /*workers*/) const override {
    return [this](Index row, const Node* listed, Index count, double* out) {
      for (Index i = 0; i < count; ++i) out[i] = key(row, listed[i]);
    };
  }

  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const override {
    return scan_rows(size(), size(), k, true, workers,
                     [this](Index a, Index b) { return key(a, b); });
  }

  [[nodiscard]] Neighbors nearest_to(const char* name, MatrixView queries, Index k,
                                     Workers& workers) const override {
    return nearest_by_distances(name, queries, distances_.cols, rows_, scale_, k, workers);
  }

  [[nodiscard]] ExitSearch exit_search(const Islands& /*parts*/, Workers& workers) const override {
    return [this, &workers](const Islands& islands) {
      std::vector<Link> exits(islands.count);
      for (Node a = 0; a < size(); ++a) {
        workers.poll();
        for (Node b = a + 1; b < size(); ++b) {
          if (!islands.apart(a, b)) continue;
          if (islands.seeks_exit(a)) exits[islands.labels[a]].improve(key(a, b), a, b);
          if (islands.seeks_exit(b)) exits[islands.labels[b]].improve(key(a, b), a, b);
        }
      }
      return exits;
    };
  }

 private:
  // The upper triangle decides, since the two may differ by rounding.
  [[nodiscard]] double key(Index a, Index b) const {
    return a == b ? 0.0 : as_key(distances_(rows_[std::min(a, b)], rows_[std::max(a, b)]), scale_);
  }

  MatrixView distances_;
  double scale_;
  Indices rows_;  // of the matrix, that are in this set
};

}  // namespace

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
  // Where a square root was taken of a rounded zero, the diagonal has the root of that error.
  for (Index r = 0; r < distances.rows; ++r) {
    if (distances(r, r) > std::max(rounding_slack(largest), 3e-3 * largest)) {
      refuse(name, " holds ", distances(r, r), " on its diagonal at row ", r,
             ", but a point's distance to itself is 0; are these similarities?");
    }
  }
  return largest;
}

std::unique_ptr<PointSet> make_precomputed_points(const char* name, MatrixView X) {
  const double scale = safe_scale(check_distance_matrix(name, X));
  return std::make_unique<PrecomputedPoints>(X, scale, first_indices(X.rows));
}

Neighbors nearest_by_distances(const char* name, MatrixView rows, Index size,
                               const Indices& columns, double scale, Index k, Workers& workers) {
  const double largest = check_finite(name, rows);
  check_columns(name, rows, size);
  check_not_negative(name, rows, largest);
  check_reach(name, largest, scale);
  return scan_rows(rows.rows, size_of(columns), k, false, workers,
                   [&](Index r, Index c) { return as_key(rows(r, columns[c]), scale); });
}

}  // namespace uncrease::detail

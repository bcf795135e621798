// Dense rows that only a comparison of all pairs can search: those with gaps, and those of a metric
// without kernels.
#include "numeric/arrays.hpp"
#include "search/brute_force.hpp"
#include "search/index.hpp"

namespace uncrease::detail {
namespace {

class ScannedIndex final : public MetricIndex {
 public:
  ScannedIndex(Matrix encoded, Origin origin)
      : MetricIndex(std::move(origin)), encoded_(std::move(encoded)) {}

  [[nodiscard]] Index size() const override { return encoded_.rows; }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<ScannedIndex>(take_rows(encoded_, rows), origin_);
  }

  [[nodiscard]] Rdists rdists(Workers& workers) const override {
    const std::shared_ptr<const Metric> own = metric(origin_.has_missing, workers);
    return [this, own](Index row, const Node* listed, Index count, double* out) {
      for (Index i = 0; i < count; ++i) {
        out[i] =
            own->rdist(encoded_.row(row), encoded_.row(listed[i]), encoded_.cols, encoded_.cols);
      }
    };
  }

  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const override {
    const auto point_of = [this](Index row, Vector&) { return encoded_.row(row); };
    return search(size(), point_of, k, other_point, origin_.has_missing, workers);
  }

  [[nodiscard]] BridgeSearch bridge_search(const ComponentLabels& /*parts*/,
                                           Workers& workers) const override {
    return
        [this, &workers, shortest = BridgeCandidates()](const ComponentLabels& labelled) mutable {
          return shortest.find(labelled, [&](const Indices& rows, const auto& allows) {
            const auto point_of = [&](Index query, Vector&) { return encoded_.row(rows[query]); };
            return search(size_of(rows), point_of, 1, allows, origin_.has_missing, workers);
          });
        };
  }

 private:
  [[nodiscard]] Neighbors nearest_to_rows(const Rows& rows, Index k) const override {
    const auto point_of = [&](Index row, Vector& scratch) {
      return rows.read(row, row + 1, scratch).data;
    };
    const bool missing = origin_.has_missing || rows.has_missing();
    return search(rows.size(), point_of, k, any_point, missing, rows.workers);
  }

  template <class PointOf, class Allows>
  Neighbors search(Index queries, const PointOf& point_of, Index k, const Allows& allows,
                   bool missing, Workers& workers) const {
    const auto own = metric(missing, workers);
    const PackedPoints arranged = own->arrange(encoded_);
    const auto fill = [&](Index query, double* rdists, Vector& scratch) {
      own->rdists(point_of(query, scratch), arranged, rdists);
    };
    return scan(queries, size(), k, encoded_.cols, workers, fill, allows);
  }

  Matrix encoded_;
};

}  // namespace

std::unique_ptr<MetricIndex> make_scanned_index(const Rows& rows, MetricIndex::Origin origin) {
  return std::make_unique<ScannedIndex>(rows.take(first_indices(rows.size())), std::move(origin));
}

}  // namespace uncrease::detail

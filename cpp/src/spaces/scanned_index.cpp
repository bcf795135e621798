// Dense rows that only a comparison of all pairs can search: those with gaps, and those of a metric
// without kernels.
#include "numeric/arrays.hpp"
#include "spaces/scan.hpp"
#include "spaces/search_index.hpp"

namespace uncrease::detail {
namespace {

class ScannedIndex final : public MetricIndex {
 public:
  ScannedIndex(Matrix frames, Origin origin)
      : MetricIndex(std::move(origin)), frames_(std::move(frames)) {}

  [[nodiscard]] Index size() const override { return frames_.rows; }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<ScannedIndex>(take_rows(frames_, rows), origin_);
  }

  [[nodiscard]] Keys keys(Workers& workers) const override {
    const std::shared_ptr<const Metric> own = metric(origin_.has_gaps, workers);
    return [this, own](Index row, const Node* listed, Index count, double* out) {
      for (Index i = 0; i < count; ++i) {
        out[i] = own->key(frames_.row(row), frames_.row(listed[i]), frames_.cols, frames_.cols);
      }
    };
  }

  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const override {
    const auto frame_of = [this](Index row, Vector&) { return frames_.row(row); };
    return search(size(), frame_of, k, other_point, origin_.has_gaps, workers);
  }

  [[nodiscard]] ExitSearch exit_search(const Islands& /*parts*/, Workers& workers) const override {
    return [this, &workers, exits = Exits()](const Islands& islands) mutable {
      return exits.find(islands, [&](const Indices& rows, const auto& allows) {
        const auto frame_of = [&](Index query, Vector&) { return frames_.row(rows[query]); };
        return search(size_of(rows), frame_of, 1, allows, origin_.has_gaps, workers);
      });
    };
  }

 private:
  [[nodiscard]] Neighbors nearest_to_rows(const Rows& rows, Index k) const override {
    const auto frame_of = [&](Index row, Vector& scratch) {
      return rows.read(row, row + 1, scratch).data;
    };
    const bool gaps = origin_.has_gaps || rows.has_gaps();
    return search(rows.size(), frame_of, k, any_point, gaps, rows.workers);
  }

  template <class FrameOf, class Allows>
  Neighbors search(Index queries, const FrameOf& frame_of, Index k, const Allows& allows, bool gaps,
                   Workers& workers) const {
    const auto own = metric(gaps, workers);
    const Frames arranged = own->arrange(frames_);
    const auto fill = [&](Index query, double* keys, Vector& scratch) {
      own->keys(frame_of(query, scratch), arranged, keys);
    };
    return scan(queries, size(), k, frames_.cols, workers, fill, allows);
  }

  Matrix frames_;
};

}  // namespace

std::unique_ptr<MetricIndex> make_scanned_index(const Rows& rows, MetricIndex::Origin origin) {
  return std::make_unique<ScannedIndex>(rows.take(first_indices(rows.size())), std::move(origin));
}

}  // namespace uncrease::detail

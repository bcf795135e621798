// The interface through which graph code measures and searches rows, whatever their metric.
#pragma once

#include <memory>

#include "search/bridge_search.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// An index never changes, and may serve several calls at once. It caches only what follows from
/// its points. Whatever depends on one call lives in the functions that it returns, which borrow
/// the index and the workers. Every search gives the bits of brute force, which is the default.
class SearchIndex {
 public:
  /// Writes the reduced distances from one row to the listed rows. They are exactly symmetric.
  using Rdists = std::function<void(Index row, const Node* listed, Index count, double* out)>;

  SearchIndex() = default;
  virtual ~SearchIndex() = default;
  SearchIndex(const SearchIndex&) = delete;
  SearchIndex& operator=(const SearchIndex&) = delete;
  SearchIndex(SearchIndex&&) = delete;
  SearchIndex& operator=(SearchIndex&&) = delete;

  [[nodiscard]] virtual Index size() const = 0;
  /// The power of two by which length() exceeds the true distance.
  [[nodiscard]] virtual double scale() const = 0;
  [[nodiscard]] virtual double length(double rdist) const = 0;
  /// Whether two rows are known to have the same distance to every row.
  [[nodiscard]] virtual bool identical(Index /*a*/, Index /*b*/) const { return false; }
  /// An index of these rows, which ascend. It has the same scale, and borrows what this one does.
  [[nodiscard]] virtual std::unique_ptr<SearchIndex> subset(const Indices& rows) const = 0;
  [[nodiscard]] virtual Rdists rdists(Workers& workers) const = 0;

  /// Each point's k nearest other points, for 1 <= k < size().
  [[nodiscard]] virtual Neighbors nearest_others(Index k, Workers& workers) const;
  /// Checks new rows, which errors call `name`, and finds the 1 <= k <= size() nearest points.
  [[nodiscard]] virtual Neighbors nearest_to(const char* name, SampleView queries, Index k,
                                             Workers& workers) const = 0;
  /// Prepares the search for bridges, given the components of the first round.
  [[nodiscard]] virtual BridgeSearch bridge_search(const ComponentLabels& first,
                                                   Workers& workers) const;
};

/// Like SearchIndex::subset, but without a copy if all rows are asked for.
inline std::shared_ptr<const SearchIndex> subset_of(std::shared_ptr<const SearchIndex> points,
                                                    const Indices& rows) {
  if (size_of(rows) == points->size()) return points;
  return points->subset(rows);
}

/// An index of encoded points.
class MetricIndex : public SearchIndex {
 public:
  /// How the points were encoded, so that new rows can be encoded in the same way.
  struct Origin {
    Space space;
    double scale;
    Index cols;
    bool has_missing;
    MetricTraits traits;
  };

  explicit MetricIndex(Origin origin) : origin_(std::move(origin)) {}

  [[nodiscard]] double scale() const final { return origin_.scale; }
  [[nodiscard]] double length(double rdist) const final { return origin_.traits.length(rdist); }
  [[nodiscard]] Neighbors nearest_to(const char* name, SampleView queries, Index k,
                                     Workers& workers) const final;
  /// The same for checked rows that already have the index's scale.
  [[nodiscard]] virtual Neighbors nearest_to_rows(const Rows& rows, Index k) const = 0;

 protected:
  [[nodiscard]] std::unique_ptr<Metric> metric(bool missing, Workers& workers) const;

  Origin origin_;
};

/// Checks X, which errors call `name`. The index may borrow X.
std::unique_ptr<SearchIndex> make_index(const char* name, SampleView X, const Space& space,
                                        Workers& workers);

/// The same for checked rows. New rows will be checked as `space` says.
std::unique_ptr<MetricIndex> index_of(const Rows& rows, const Space& space);

std::unique_ptr<MetricIndex> make_dense_index(const Rows& rows, MetricIndex::Origin origin);
std::unique_ptr<MetricIndex> make_manifold_index(const Rows& rows, MetricIndex::Origin origin);
std::unique_ptr<MetricIndex> make_sparse_index(const Rows& rows, MetricIndex::Origin origin);

}  // namespace uncrease::detail

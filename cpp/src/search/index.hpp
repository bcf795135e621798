// Rows that can be searched: all that the graph stages know about them.
#pragma once

#include <functional>
#include <memory>

#include "numeric/workers.hpp"
#include "search/probes.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// An index never changes, and may serve several calls at once. What it keeps between them follows
/// from its points alone. Whatever depends on one call lives in the objects that it hands out,
/// which borrow the index and the workers.
class SearchIndex {
 public:
  /// Keys from one row to the listed rows. Swapping two rows changes no bit of their key.
  using Rdists = std::function<void(Index row, const Node* listed, Index count, double* out)>;
  /// The shortest link out of each island but the largest.
  using BridgeSearch = std::function<std::vector<Link>(const ComponentLabels& labelled)>;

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
  /// Whether two rows are known to have the same key to every row.
  [[nodiscard]] virtual bool identical(Index /*a*/, Index /*b*/) const { return false; }
  /// These rows, ascending, as an index of their own with the same scale. It borrows what this
  /// does.
  [[nodiscard]] virtual std::unique_ptr<SearchIndex> subset(const Indices& rows) const = 0;

  [[nodiscard]] virtual Rdists rdists(Workers& workers) const = 0;
  [[nodiscard]] virtual Neighbors nearest_others(Index k, Workers& workers) const = 0;
  /// The same among the cells that each point probes.
  [[nodiscard]] virtual Neighbors nearest_in_cells(const Probes& probes, Index k,
                                                   Workers& workers) const;
  /// Checks the new rows, which errors call `name`, and finds their nearest points.
  [[nodiscard]] virtual Neighbors nearest_to(const char* name, SampleView queries, Index k,
                                             Workers& workers) const = 0;
  /// A search for `parts`, and for islands that are unions of them.
  [[nodiscard]] virtual BridgeSearch bridge_search(const ComponentLabels& parts,
                                                   Workers& workers) const = 0;
};

/// Like SearchIndex::subset, but without a copy if the rows are all of them.
inline std::shared_ptr<const SearchIndex> subset_of(std::shared_ptr<const SearchIndex> points,
                                                    const Indices& rows) {
  if (static_cast<Index>(rows.size()) == points->size()) return points;
  return points->subset(rows);
}

/// An index of a metric's frames. Each kind gives the bits that comparing all pairs would.
class MetricIndex : public SearchIndex {
 public:
  /// What new rows must be brought to.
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
  /// The same for rows that are on its scale already.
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

std::unique_ptr<MetricIndex> make_flat_index(const Rows& rows, MetricIndex::Origin origin);
std::unique_ptr<MetricIndex> make_manifold_index(const Rows& rows, MetricIndex::Origin origin);
std::unique_ptr<MetricIndex> make_scanned_index(const Rows& rows, MetricIndex::Origin origin);
std::unique_ptr<MetricIndex> make_sparse_index(const Rows& rows, MetricIndex::Origin origin);

}  // namespace uncrease::detail

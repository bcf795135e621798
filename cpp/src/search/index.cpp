#include "search/index.hpp"

#include <numeric>

#include "search/brute_force.hpp"

namespace uncrease::detail {
namespace {

template <class Allows>
Neighbors compare_all(const SearchIndex& points, const Indices& rows, Index k, const Allows& allows,
                      Workers& workers) {
  std::vector<Node> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  const auto fill = [&, rdists = points.rdists(workers)](Index query, double* out, Vector&) {
    rdists(rows[query], all.data(), size_of(all), out);
  };
  return brute_force(size_of(rows), size_of(all), k, 8, workers, fill, allows);
}

}  // namespace

Neighbors SearchIndex::nearest_others(Index k, Workers& workers) const {
  return compare_all(*this, first_indices(size()), k, other_point, workers);
}

BridgeSearch SearchIndex::bridge_search(const ComponentLabels& /*first*/, Workers& workers) const {
  return [this, &workers, known = BridgeCandidates()](const ComponentLabels& components) mutable {
    return known.find(components, [&](const Indices& rows, const auto& allows) {
      return compare_all(*this, rows, 1, allows, workers);
    });
  };
}

Neighbors MetricIndex::nearest_to(const char* name, SampleView queries, Index k,
                                  Workers& workers) const {
  Rows rows(name, queries, origin_.space, workers, origin_.cols);
  rows.rescale(origin_.scale);
  return rows.size() > 0 ? nearest_to_rows(rows, k) : Neighbors(0, k);
}

std::unique_ptr<Metric> MetricIndex::metric(bool missing, Workers& workers) const {
  return make_metric({origin_.space.kind, origin_.space.n, origin_.space.k, {}, missing}, workers);
}

}  // namespace uncrease::detail

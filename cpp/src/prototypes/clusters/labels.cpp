// A label for each prototype, from the labels of its rows.
#include <map>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "prototypes/engine/assignment.hpp"

namespace uncrease {

using namespace detail;

Indices label_prototypes(MatrixView prototypes, const Indices& winners, const Indices& labels,
                         const Space& space, const Execution& execution) {
  Workers workers(execution);
  const Rows own = prototype_rows("prototypes", prototypes, space, workers);
  check_range("len(winners)", size_of(winners), 1);
  check_range("len(labels)", size_of(labels), size_of(winners), size_of(winners));
  check_indices("winners", winners, own.size());
  check_indices("labels", labels, kMaxCount);
  std::vector<std::map<Index, Index>> counts(own.size());
  for (Index r = 0; r < size_of(winners); ++r) ++counts[winners[r]][labels[r]];
  Indices result(own.size());
  Indices used;
  Indices empty;
  for (Index k = 0; k < own.size(); ++k) {
    (counts[k].empty() ? empty : used).push_back(k);
    const auto rarer = [](const auto& a, const auto& b) { return a.second < b.second; };
    if (!counts[k].empty())
      result[k] = std::max_element(counts[k].begin(), counts[k].end(), rarer)->first;
  }
  const Neighbors nearest = nearest_of(own.take(used), own.subset(empty), 1);
  for (Index i = 0; i < nearest.rows; ++i) result[empty[i]] = result[used[nearest.indices[i]]];
  return result;
}

}  // namespace uncrease

#include "prototypes/engine/sample.hpp"

#include "graph/copies.hpp"
#include "numeric/arrays.hpp"
#include "numeric/random.hpp"

namespace uncrease::detail {

Rows spread_sample(const Population& population, Index most) {
  const Index n = population.counted();
  const Index count = std::min(n, most);
  const Vector draws = random_uniform(0, 0, count);
  Indices chosen(count);
  for (Index i = 0; i < count; ++i) {
    const Index first = i * n / count;
    const Index length = (i + 1) * n / count - first;
    chosen[i] = first + static_cast<Index>(draws[i] * static_cast<double>(length));
  }
  return population.draw(chosen);
}

Distinct distinct_sample(const Population& population, Index most) {
  const Rows sample = spread_sample(population, most);
  const auto cells = [&](Index row, Vector& scratch) { return sample.cells(row, scratch); };
  const Indices originals = first_equal_rows(sample.size(), sample.dims(), cells, sample.workers);
  Vector sums(sample.size());
  double total = 0;
  for (Index r = 0; r < sample.size(); ++r) {
    sums[originals[r]] += sample.weight(r);
    total += sample.weight(r);
  }
  const Indices firsts = distinct_rows(originals);
  Vector masses = take(sums, firsts);
  for (double& mass : masses) mass /= total / static_cast<double>(sample.size());
  return {sample.subset(firsts), std::move(masses), sample.size()};
}

}  // namespace uncrease::detail

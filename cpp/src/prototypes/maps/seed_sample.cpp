#include "prototypes/maps/seed_sample.hpp"

#include "embedding/repair/missing_values.hpp"
#include "numeric/arrays.hpp"
#include "numeric/random.hpp"
#include "prototypes/engine/sample.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kMostRows = 4000;  // limits the cost of computing a seed
// Wider rows, usually sparse ones, are hashed into fewer columns. That changes a distance by about
// 1 / sqrt(2 * 512), or 3%, which is accurate enough for a seed.
constexpr Index kMaxColumns = 1024;
constexpr Index kHashedColumns = 512;

// Adds each column to a random output column, with a random sign (Charikar et al., 2002).
Matrix hash_columns(const Rows& sample, const Vector& means) {
  const Vector draws = random_uniform(0, 1, sample.dims());
  Matrix result(sample.size(), kHashedColumns);
  sample.workers.for_ranges(sample.size(), 16, [&](Index first, Index last, Index) {
    Vector scratch;
    for (Index r = first; r < last; ++r) {
      const Cells row = sample.cells(r, scratch);
      for (Index i = 0; i < row.count; ++i) {
        const auto slot = static_cast<Index>(draws[row.column(i)] * (2 * kHashedColumns));
        const double cell = std::isnan(row.values[i]) ? means[row.column(i)] : row.values[i];
        result(r, slot / 2) += static_cast<double>(1 - 2 * (slot % 2)) * cell;
      }
    }
  });
  return result;
}

}  // namespace

SeedSample seed_sample(const Population& population) {
  const Distinct distinct = distinct_sample(population, 4 * kMostRows);
  return {spread_sample(distinct.rows, kMostRows),
          population.counted() * distinct.rows.size() / distinct.drawn};
}

Matrix dense_proxy(const Rows& sample, const Vector& means) {
  if (!sample.traits().flat) return sample.as_given(first_indices(sample.size()));
  if (sample.dims() > kMaxColumns) return hash_columns(sample, means);
  Matrix encoded = sample.take(first_indices(sample.size()));
  if (!sample.has_missing()) return encoded;
  // Means would move a row off a curved sheet, so they fill only columns that are entirely missing.
  for (Index c = 0; c < encoded.cols; ++c) {
    Index first = 0;
    while (first < encoded.rows && std::isnan(encoded(first, c))) ++first;
    for (Index r = 0; r < encoded.rows && first == encoded.rows; ++r) encoded(r, c) = means[c];
  }
  encoded.values = filled(encoded, {Space::Kind::euclidean, 0, 0, {}, true}, sample.workers);
  return encoded;
}

}  // namespace uncrease::detail

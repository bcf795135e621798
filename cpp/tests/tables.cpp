// Runs default fits on realistic random tables (clustered, one-hot, rounded, repeated, folded),
// mainly for the sanitizers. Fits must terminate with finite results that don't depend on threads,
// SIMD level, sparse storage or a row stride. An argument sets the number of tables.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <limits>

#include "inputs.hpp"
#include "numeric/random.hpp"
#include "uncrease/clusters.hpp"
#include "uncrease/isomap.hpp"
#include "uncrease/neural_gas.hpp"
#include "uncrease/shape.hpp"
#include "uncrease/som.hpp"

namespace {

using namespace uncrease;

Matrix table(std::uint64_t seed) {
  const Vector draws = random_uniform(seed, 0, 8);
  const auto pick = [&](int draw, Index choices) {
    return static_cast<Index>(draws[draw] * static_cast<double>(choices));
  };
  const Index n = 1 + pick(0, seed % 4 == 0 ? 600 : 90);
  const Index numeric = 1 + pick(1, 7);
  const Index categories = pick(2, 3);
  const Index distinct = pick(3, 3) == 0 ? 1 + n / 6 : n;
  const Vector noise = random_normal(seed, 1, n * numeric);
  const Vector places = random_uniform(seed, 2, 3 * n);
  Matrix X(n, numeric + 4 * categories);
  for (Index r = 0; r < n; ++r) {
    const Index i = r % distinct;
    const double turn = 5 + 9 * places[3 * i];
    for (Index c = 0; c < numeric; ++c) {
      const auto column = static_cast<double>(c);
      double value = noise[i * numeric + c] / 2;
      if (pick(4, 3) == 1) value += 9 * std::sin(std::floor(turn) * (column + 1));
      if (pick(4, 3) == 2) value += c < 2 ? turn * std::cos(turn + 1.57 * column) : 4 * value;
      if (pick(5, 3) == 0) value = std::round(value);
      X(r, c) = value + (pick(6, 3) == 0 ? 1e-6 * noise[r * numeric + c] : 0);
    }
    for (Index c = 0; c < categories; ++c) {
      X(r, numeric + 4 * c + static_cast<Index>(4 * places[3 * i + 1 + c])) = 3;
    }
  }
  if (pick(7, 4) == 0) X(n / 2, 0) = -999;
  return X;
}

// The same rows, each followed by NaNs that no function may read.
template <class T>
struct Padded {
  explicit Padded(const Matrix& X) : cells(X.rows, X.cols + 3) {
    std::fill(cells.values.begin(), cells.values.end(), std::numeric_limits<T>::quiet_NaN());
    for (Index r = 0; r < X.rows; ++r) std::copy_n(X.row(r), X.cols, cells.row(r));
  }
  operator SampleView() const { return {cells.row(0), cells.rows, cells.cols - 3, cells.cols}; }

  Table<T> cells;
};

Vector all_results(SampleView X, const Execution& run) {
  const ClusteringModel clusters = clustering_fit(X, {}, run);
  clustering_predict(clusters, X, run);
  const IsomapModel model = isomap_fit(X, {}, run);
  const IsomapProjector projector(model);
  const Graph graph = isomap_graph(model);
  MapOptions map;
  map.training.max_iter = 3;
  ShapeOptions rooted;
  rooted.root = 0;
  const Shape shape = find_shape(X, rooted, run);
  Vector results = shape.position;
  for (const Matrix& part :
       {shape.angles, shape.evidence.variances, model.embedding, projector.transform(X, run),
        projector.inverse_transform(model.embedding, run),
        isomap_fit(supplied_graph(graph), {}, run).embedding, map_fit(X, map, run).prototypes}) {
    results.insert(results.end(), part.values.begin(), part.values.end());
  }
  return results;
}

// Fits the table in a flat metric, with a mix of missing values, weights, scales and sparse rows.
Vector measured_results(Matrix X, std::uint64_t seed, bool plain, const Execution& run) {
  Space space{
      std::array{Space::Kind::euclidean, Space::Kind::cosine, Space::Kind::manhattan}[seed % 3]};
  space.ignore_missing = seed / 3 % 2 == 1;
  const Vector draws = random_uniform(seed, 3, X.rows * X.cols);
  for (Index r = 0; r < X.rows; ++r) {
    if (X(r, 0) == 0) X(r, 0) = 1;
    for (Index c = 1; c < X.cols && r > 0 && space.ignore_missing; ++c) {
      if (draws[r * X.cols + c] < 0.2) X(r, c) = std::nan("");
    }
  }
  const SparseMatrix stored = sparse_of(X);
  const Padded<double> padded(X);
  const SampleView cells = plain ? SampleView(X) : seed % 2 == 0 ? SampleView(stored) : padded;
  const SampleView rows = seed / 6 % 2 == 1 ? cells.weighted(draws.data(), X.rows) : cells;
  if (seed / 12 % 2 == 1) space.divisors = column_scales(rows, space.ignore_missing, run);

  MapOptions map;
  GasOptions gas;
  GrowingOptions growing;
  IsomapOptions isomap;
  map.space = gas.space = growing.space = isomap.space = space;
  map.training.max_iter = gas.training.max_iter = growing.training.max_iter = 2;
  map.heskes = seed % 3 < 2 && seed % 5 < 2;
  gas.algorithm = seed % 7 < 3 ? Algorithm::batch : Algorithm::online;
  const Matrix units = map_fit(rows, map, run).prototypes;
  const IsomapModel model = isomap_fit(cells, isomap, run);
  Vector results = imputed_cells(units, cells, space, run);
  for (const Matrix& part :
       {units, neural_gas_fit(rows, gas, run).prototypes,
        growing_gas_fit(rows, growing, run).prototypes, isomap_transform(model, cells, run),
        isomap_inverse_transform(model, model.embedding, run)}) {
    results.insert(results.end(), part.values.begin(), part.values.end());
  }
  return results;
}

// Rows that are wide and many enough for the rounded kernels and the approximate search.
bool wide_rows_take_a_stride() {
  const Matrix X = to_matrix(Padded<float>(folded_sheet(2100, 130)));
  const auto results = [](SampleView rows) {
    return std::pair(neural_gas_fit(rows).prototypes.values,
                     neighbor_graph(rows, 5, {}, NeighborSearch::approximate).rdists.values);
  };
  const auto expected = results(X);
  return results(Padded<float>(X)) == expected && results(Padded<double>(X)) == expected;
}

bool are_finite(const Vector& values) {
  return std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); });
}

}  // namespace

int main(int count, char** arguments) {
  const std::uint64_t tables = count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 60;
  std::uint64_t failed = 0;
  for (std::uint64_t seed = 0; seed < tables; ++seed) {
    Matrix X = table(seed);
    const bool is_narrow = seed % 2 == 0;
    if (is_narrow) X = to_matrix(Padded<float>(X));
    const Vector results = is_narrow ? all_results(Padded<float>(X), {3, "", {}})
                                     : all_results(Padded<double>(X), {3, "", {}});
    const Vector measured = measured_results(X, seed, false, {3, "", {}});
    if (are_finite(results) && results == all_results(X, {1, "scalar", {}}) &&
        are_finite(measured) && measured == measured_results(X, seed, true, {1, "scalar", {}})) {
      continue;
    }
    ++failed;
    std::cout << "FAILED: table " << seed << '\n';
  }
  if (!wide_rows_take_a_stride()) {
    ++failed;
    std::cout << "FAILED: wide rows with a stride\n";
  }
  std::cout << "tables: " << tables + 1 - failed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
}

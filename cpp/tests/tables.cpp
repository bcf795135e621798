// Whole default fits on seeded tables as people have them: clustered, one-hot, rounded, repeated
// and folded. They must end, be finite, and not depend on threads or the SIMD level. The point is
// to run them under the sanitizers. An argument sets the number of tables.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include "uncrease/isomap.hpp"
#include "uncrease/numeric.hpp"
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

Vector all_results(const Matrix& X, const Execution& run) {
  const IsomapModel model = isomap_fit(X, {}, run);
  const IsomapProjector projector(model);
  const Graph graph = isomap_graph(model);
  MapOptions map;
  map.training.max_iter = 3;
  Vector results;
  for (const Matrix& part :
       {model.embedding, projector.transform(X, run),
        projector.inverse_transform(model.embedding, run),
        isomap_fit_graph(graph, {}, run).embedding, map_fit(X, map, run).prototypes}) {
    results.insert(results.end(), part.values.begin(), part.values.end());
  }
  return results;
}

}  // namespace

int main(int count, char** arguments) {
  const std::uint64_t tables = count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 60;
  std::uint64_t failed = 0;
  for (std::uint64_t seed = 0; seed < tables; ++seed) {
    const Matrix X = table(seed);
    const Vector results = all_results(X, {3, "", {}});
    const bool finite =
        std::all_of(results.begin(), results.end(), [](double v) { return std::isfinite(v); });
    if (finite && results == all_results(X, {1, "scalar", {}})) continue;
    ++failed;
    std::cout << "FAILED: table " << seed << '\n';
  }
  std::cout << "tables: " << tables - failed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
}

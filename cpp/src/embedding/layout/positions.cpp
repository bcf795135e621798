#include "embedding/layout/positions.hpp"

#include "embedding/charts.hpp"
#include "embedding/layout/forces.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "numeric/random.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

// The start's standard deviation. It is a fraction of the layout's, so that rows can still pass
// each other.
constexpr double kStartSpread = 2;
constexpr double kJitter = 0x1p-20;  // separates rows that start at one place
// The pull towards a perfect start. It is enough to keep a sheet from buckling.
constexpr double kPull = 0.003;
// With fewer rows, the graph is too thin to hold the layout together, so the pull grows, up to a
// limit at which neighbours still decide the details.
constexpr double kFewRows = 3000;
constexpr double kStrongestPull = 0.05;

// Centres and scales a start, with its outliers moved to the edge of the other rows.
Matrix normalised(Matrix start, std::uint64_t seed) {
  const auto n = static_cast<double>(start.rows);
  const double scale = unit_scale(largest_magnitude(start.row(0), size_of(start.values)));
  for (double& value : start.values) value *= scale;
  double widest = 0;
  for (Index c = 0; c < start.cols; ++c) {
    const auto [low, high] = inner_range(start, c);
    double sum = 0;
    for (Index r = 0; r < start.rows; ++r) sum += start(r, c) = std::clamp(start(r, c), low, high);
    double squares = 0;
    for (Index r = 0; r < start.rows; ++r) {
      start(r, c) -= sum / n;
      squares += start(r, c) * start(r, c);
    }
    widest = std::max(widest, squares);
  }
  const double spread = std::sqrt(widest / n);
  const double factor = spread > 0 ? kStartSpread / spread : 0;
  const Vector noise = random_uniform(seed, 1, size_of(start.values));
  for (Index i = 0; i < size_of(noise); ++i)
    start.values[i] = start.values[i] * factor + kJitter * (noise[i] - 0.5);
  return start;
}

// Trusts the Isomap as far as it keeps the geodesics: hardly, unless the data is a sheet.
double pull_towards(const IsomapModel& start) {
  double trust = std::max(1 - start.residual_variance.back(), 0.0);
  for (Index i = 0; i < 3; ++i) trust *= trust;
  const double thinness = std::max(1.0, kFewRows / static_cast<double>(rows_of(start.graph)));
  return std::min(kPull * (thinness * thinness) * trust, kStrongestPull);
}

}  // namespace

std::pair<Matrix, Index> positions_of(const IsomapModel& start, Index k,
                                      const NeighborOptions& options, Workers& workers) {
  const bool given = options.init.rows > 0;
  const Graph& graph = start.graph;
  const Index n = rows_of(graph);
  Matrix coordinates =
      take_rows(given ? options.init : MatrixView(start.embedding), distinct_rows(start.originals));
  const Descent descent{options.max_iter.value_or(kIterations), options.repulsion,
                        given ? 0 : pull_towards(start), options.random_seed, options.callback};
  workers.report("layout", 0);
  auto [positions, iterations] =
      descend(attractions(graph, k, workers),
              normalised(std::move(coordinates), options.random_seed), descent, workers);
  // Different rows may be at distance 0, as with the cosine metric. They share one position.
  for (Index row = 0; row < n; ++row) {
    for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
      if (graph.weights[at] == 0 && graph.indices[at] > row)
        std::copy_n(positions.row(row), positions.cols, positions.row(graph.indices[at]));
    }
  }
  return {std::move(positions), iterations};
}

}  // namespace uncrease::detail

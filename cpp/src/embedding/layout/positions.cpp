#include "embedding/layout/positions.hpp"

#include "embedding/charts.hpp"
#include "embedding/layout/forces.hpp"
#include "embedding/layout/stretching.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "numeric/random.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

// The standard deviation of a start that is not trusted. It is a fraction of the layout's, so that
// rows can still pass each other.
constexpr double kStartSpread = 2;
constexpr double kJitter = 0x1p-20;  // separates rows that start at one place
// The pull towards a perfect start. It holds a sheet flat against the noise of the repulsion.
constexpr double kPull = 0.003;
// Any Isomap gets a tenth of that, or groups would drift from their places while they gather.
constexpr double kWeakestPull = 0.0003;
// With fewer rows, the graph is too thin to hold the layout together, so the pull grows, up to a
// limit at which neighbours still decide the details.
constexpr double kFewRows = 3000;
constexpr double kStrongestPull = 0.05;
// Below this trust, stretching changes too little to be worth measuring the forces.
constexpr double kLeastTrust = 0.05;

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
double trust_in(const IsomapModel& start) {
  double trust = std::max(1 - start.residual_variance.back(), 0.0);
  for (Index i = 0; i < 3; ++i) trust *= trust;
  return trust;
}

double pull_towards(double trust, Index n) {
  const double thinness = std::max(1.0, kFewRows / static_cast<double>(n));
  return std::clamp(kPull * (thinness * thinness) * trust, kWeakestPull, kStrongestPull);
}

}  // namespace

std::pair<Matrix, Index> positions_of(const IsomapModel& start, Index k,
                                      const NeighborOptions& options, Workers& workers) {
  const bool given = options.init.rows > 0;
  const Graph& graph = start.graph;
  const Index n = rows_of(graph);
  Matrix coordinates =
      take_rows(given ? options.init : MatrixView(start.embedding), distinct_rows(start.originals));
  workers.report("layout", 0);
  Matrix first = normalised(std::move(coordinates), options.random_seed);
  Graph springs = attractions(graph, k, workers);
  const double trust = given ? 0 : trust_in(start);
  const double settled = trust >= kLeastTrust ? trust * continuity(graph, first) : 0;
  if (settled > 0) {
    first = stretched(springs, std::move(first), axis_shares(start.residual_variance), settled,
                      options.repulsion, options.random_seed);
  }
  const Descent descent{options.max_iter.value_or(kIterations),
                        options.repulsion,
                        given ? 0 : pull_towards(trust, n),
                        options.random_seed,
                        options.callback,
                        settled};
  auto [positions, iterations] = descend(std::move(springs), first, descent, workers);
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

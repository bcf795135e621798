// Moves rows by attraction along the graph's edges, and by repulsion from random rows.
//
// Every row steps from the positions of the iteration before, so the rows are independent.
#pragma once

#include <utility>

#include "numeric/workers.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

// The rows that repel each row in one iteration. With half as many, the noise costs neighbours.
constexpr Index kSamples = 16;
// Their total strength, against an attraction of 1. More keeps more neighbours, and splits groups.
constexpr double kRepulsion = 14;

struct Descent {
  Index iterations;
  double repulsion;  ///< relative to the default
  double pull;       ///< towards the start, at whichever scale fits the layout best
  std::uint64_t random_seed;
  std::function<bool(Index iteration, double step)> callback;
  double settled = 0;  ///< 1 for a start of its final size, which a weak repulsion would shrink
};

/// Weights each row's k nearest by 1 / rank, and adds both ends. A row's edges average 1.
Graph attractions(const Graph& graph, Index k, Workers& workers);

/// Takes a graph of attractions and a centred start. Returns the layout and the iterations run.
std::pair<Matrix, Index> descend(Graph graph, const Matrix& start, const Descent& descent,
                                 Workers& workers);

}  // namespace uncrease::detail

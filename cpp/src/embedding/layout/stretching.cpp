#include "embedding/layout/stretching.hpp"

#include <cmath>

#include "embedding/layout/forces.hpp"
#include "graph/components.hpp"
#include "numeric/random.hpp"

namespace uncrease::detail {
namespace {

// The forces are measured on one row in so many, and on at least so many rows. That gives about a
// hundred close pairs on a line of any length, and its size to within a few percent.
constexpr Index kOneRowIn = 8;
constexpr Index kLeastRows = 1024;
constexpr double kLargestFactor = 0x1p16;  // a line of 10^8 rows needs less
constexpr Index kHalvings = 6;             // find the factor to within 2%

double squared_length(const Matrix& start, Index a, Index b) {
  double sum = 0;
  for (Index c = 0; c < start.cols; ++c)
    sum += (start(a, c) - start(b, c)) * (start(a, c) - start(b, c));
  return sum;
}

double width_of(const Matrix& start) {
  double width = 0;
  for (Index c = 0; c < start.cols; ++c) {
    double low = start(0, c);
    double high = low;
    for (Index row = 1; row < start.rows; ++row) {
      low = std::min(low, start(row, c));
      high = std::max(high, start(row, c));
    }
    width = std::max(width, high - low);
  }
  return width;
}

// Moves each row to the mean of those that attract it, as the first iterations will.
Matrix smoothed(const Graph& graph, const Matrix& start, const Vector& shares) {
  Matrix result(start.rows, start.cols);
  for (Index row = 0; row < start.rows; ++row) {
    for (Index c = 0; c < start.cols; ++c) {
      double sum = 0;
      double total = 0;
      for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
        sum += graph.weights[at] * (start(graph.indices[at], c) * shares[c]);
        total += graph.weights[at];
      }
      result(row, c) = total > 0 ? sum / total : 0;
    }
  }
  return result;
}

// The factor, at least 1, up to which enlarging the start lowers the forces' energy.
double balancing_factor(const Graph& graph, const Matrix& start, double repulsion,
                        std::uint64_t seed) {
  const Index count = std::min(start.rows, std::max(start.rows / kOneRowIn, kLeastRows));
  const Index partners = std::min(kSamples, count - 1);
  Indices some = random_sample(seed, 0, start.rows, count);
  Vector pairs;
  for (Index offset = 1; offset <= partners; ++offset) {
    for (Index i = 0; i < count; ++i)
      pairs.push_back(squared_length(start, some[i], some[(i + offset) % count]));
  }
  std::sort(some.begin(), some.end());
  Vector weights;
  Vector edges;
  for (const Index row : some) {
    for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
      weights.push_back(graph.weights[at]);
      edges.push_back(squared_length(start, row, graph.indices[at]));
    }
  }
  const auto grows = [&](double factor) {
    double inwards = 0;
    for (Index i = 0; i < size_of(edges); ++i) {
      const double square = factor * factor * edges[i];
      inwards += weights[i] * square / (1 + square);
    }
    double outwards = 0;
    for (const double pair : pairs) {
      const double square = factor * factor * pair;
      outwards += square / ((1 + square) * (1 + square));
    }
    return repulsion * kRepulsion / static_cast<double>(partners) * outwards > inwards;
  };
  double factor = 1;
  while (factor < kLargestFactor && grows(2 * factor)) factor *= 2;
  double step = factor;
  for (Index i = 0; i < kHalvings; ++i) {
    step /= 2;
    if (grows(factor + step)) factor += step;
  }
  return factor;
}

}  // namespace

// Stretching the gaps between clusters would only leave the picture empty. A gap is an edge
// between the pieces that remain when every row lets go of its longest edge.
double continuity(const Graph& graph, const Matrix& start) {
  const Index n = rows_of(graph);
  const auto for_entries = [&](const auto& visit) {
    for (Node row = 0; row < n; ++row) {
      for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at)
        visit(row, graph.indices[at], graph.weights[at]);
    }
  };
  Vector longest(n);
  for_entries(
      [&](Node row, Node, double length) { longest[row] = std::max(longest[row], length); });
  Components pieces(n);
  for_entries([&](Node row, Node other, double length) {
    if (row < other && length < std::max(longest[row], longest[other])) pieces.join(row, other);
  });
  double gaps = 0;
  if (pieces.count() > 1) {
    const std::vector<Node> labels = pieces.labels();
    for_entries([&](Node row, Node other, double) {
      if (row < other && labels[row] != labels[other])
        gaps += std::sqrt(squared_length(start, row, other));
    });
  }
  const double width = width_of(start);
  return 2 * gaps < width ? 1 - 2 * gaps / width : 0;
}

// An axis counts fully if it and the later ones remove half of the residual variance, and not at
// all below a quarter. Noise lengthens short geodesics most, which bends the Isomap of a line.
Vector axis_shares(const Vector& residual_variance) {
  Vector shares(residual_variance.size(), 1.0);
  for (Index c = 1; c < size_of(shares); ++c) {
    const double before = residual_variance[c - 1];
    const double left = before > 0 ? residual_variance.back() / before : 1;
    shares[c] = std::clamp(3 - 4 * left, 0.0, 1.0);
  }
  return shares;
}

Matrix stretched(const Graph& graph, Matrix start, const Vector& shares, double settled,
                 double repulsion, std::uint64_t seed) {
  const double factor = balancing_factor(graph, smoothed(graph, start, shares), repulsion, seed);
  for (Index row = 0; row < start.rows; ++row) {
    for (Index c = 0; c < start.cols; ++c) start(row, c) *= 1 + (factor - 1) * settled * shares[c];
  }
  return start;
}

}  // namespace uncrease::detail

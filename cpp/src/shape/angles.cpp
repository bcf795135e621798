#include "shape/angles.hpp"

#include <cmath>

#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail::shape {
namespace {

constexpr int kReductions = 8;  // each at least halves the overlap of two loops

double nearest_integer(double value) { return std::floor(value + 0.5); }

// With these weights the phase along a ring grows in step with its length.
Matrix link_weights(const Skeleton& skeleton, const std::vector<Loop>& loops) {
  double death = kInf;
  double birth = 0;
  for (const Loop& loop : loops) {
    death = std::min(death, loop.death);
    birth = std::max(birth, loop.birth);
  }
  return for_pairs<double>(skeleton.links.rows, [&](Index a, Index b) {
    const double length = skeleton.lengths(a, b);
    const bool usable = skeleton.links(a, b) != 0 && (length < death || length <= birth);
    return usable ? 1 / std::max(length, birth / 1024) : 0;
  });
}

// Spreads a loop's one turn over the links, by least squares. `lower` factors their Laplacian.
Vector harmonic_phases(const Matrix& weights, const Matrix& lower, const Loop& loop) {
  const Index count = weights.rows;
  Matrix pulls(count, 1);
  for (Index a = 0; a < count; ++a) {
    for (Index b = 0; b < count; ++b) pulls(a, 0) += weights(a, b) * loop.cocycle(a, b);
  }
  Matrix forward = solve_lower(lower, pulls);
  Matrix upper = transposed(lower);
  std::reverse(forward.values.begin(), forward.values.end());
  std::reverse(upper.values.begin(), upper.values.end());
  const Vector backward = solve_lower(upper, forward).values;
  return {backward.rbegin(), backward.rend()};
}

void subtract(Vector& own, double times, const Vector& other) {
  for (Index i = 0; i < size_of(own); ++i) own[i] -= times * other[i];
}

// For each loop, the phase of each patch in turns.
std::vector<Vector> patch_phases(const Skeleton& skeleton, const std::vector<Loop>& loops) {
  const Matrix weights = link_weights(skeleton, loops);
  const Index count = weights.rows;
  const auto laplacian = [&](Index a, Index b) {
    return (a == b ? ordered_sum(weights.row(a), count) : 0) - weights(a, b);
  };
  const Matrix lower = cholesky(for_pairs<double>(count, laplacian), 1e-10);
  std::vector<Vector> phases;
  std::vector<Vector> steps;
  for (const Loop& loop : loops) {
    const Vector& own = phases.emplace_back(harmonic_phases(weights, lower, loop));
    const auto step = [&](Index a, Index b) { return loop.cocycle(a, b) + (own[b] - own[a]); };
    steps.push_back(for_pairs<double>(count, step).values);
  }

  // On a torus a cocycle may wind round both ways, so take the shortest whole combinations.
  const auto inner = [&](Index other, Index own) {
    double sum = 0;
    for (Index i = 0; i < count * count; ++i)
      sum += weights.values[i] * steps[other][i] * steps[own][i];
    return sum;
  };
  for (int round = 0; round < kReductions; ++round) {
    for (Index own = 0; own < size_of(loops); ++own) {
      for (Index other = 0; other < size_of(loops); ++other) {
        if (own == other) continue;
        const double energy = inner(other, other);
        const double times = nearest_integer(energy > 0 ? inner(other, own) / energy : 0);
        subtract(steps[own], times, steps[other]);
        subtract(phases[own], times, phases[other]);
      }
    }
  }
  return phases;
}

// How far each node has come from the patch's centre towards those of the others, from 0 to 1.
Matrix shares_towards(Matrix points, const Patches& patches, Index patch, const Indices& others,
                      Workers& workers) {
  Matrix directions = take_rows(patches.centres, others);
  for (Matrix* part : {&points, &directions}) {
    for (Index r = 0; r < part->rows; ++r) {
      for (Index c = 0; c < part->cols; ++c) (*part)(r, c) -= patches.centres(patch, c);
    }
  }
  Matrix shares = product(points, transposed(directions), workers);
  for (Index j = 0; j < shares.cols; ++j) {
    const double square = squared_norm(directions.row(j), directions.cols);
    for (Index i = 0; i < shares.rows; ++i)
      shares(i, j) = square > 0 ? std::clamp(shares(i, j) / square, 0.0, 1.0) : 0;
  }
  return shares;
}

}  // namespace

Matrix node_phases(MatrixView coordinates, const Patches& patches, const Skeleton& skeleton,
                   const std::vector<Loop>& loops, Workers& workers) {
  Matrix result(coordinates.rows, size_of(loops));
  if (loops.empty()) return result;
  const std::vector<Vector> phases = patch_phases(skeleton, loops);
  const std::vector<Indices> members = members_of(patches.of_nodes);
  workers.for_each(patches.count(), [&](Index patch, Index) {
    const Indices others = linked_to(skeleton.links, patch);
    const Matrix shares =
        shares_towards(take_rows(coordinates, members[patch]), patches, patch, others, workers);
    for (Index i = 0; i < shares.rows; ++i) {
      const double total = ordered_sum(shares.row(i), shares.cols);
      for (Index loop = 0; loop < result.cols; ++loop) {
        double move = 0;
        for (Index j = 0; j < shares.cols; ++j) {
          const double step = phases[loop][others[j]] - phases[loop][patch];
          move += shares(i, j) * shares(i, j) * (step - nearest_integer(step));
        }
        const double turns = phases[loop][patch] + (total > 0 ? move / total : 0);
        const double phase = turns - std::floor(turns);
        result(members[patch][i], loop) = phase < 1 ? phase : 0;
      }
    }
  });
  return result;
}

}  // namespace uncrease::detail::shape

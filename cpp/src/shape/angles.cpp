#include "shape/angles.hpp"

#include <cmath>

#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail::shape {
namespace {

constexpr int kReductions = 8;  // each at least halves the overlap of two loops
// Least squares makes the phase race through thin parts of a ring, and stand still in thick ones.
// Each of these rounds stiffens the links where it races, so that it comes to follow the length.
constexpr int kEveningRounds = 2;
// The least pace beside the fastest, since the phase must stand still outside its own loop.
constexpr double kSlowest = 1.0 / 16;

double nearest_integer(double value) { return std::floor(value + 0.5); }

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

// The phases of the patches, and the steps along the links, which add up to 1 round the loop.
struct Turn {
  Vector phases;
  Matrix steps;
};

// Moves the phases so that the steps between them have the least weighted sum of squares.
void smooth(const Matrix& weights, Turn& turn) {
  const Index count = weights.rows;
  const auto laplacian = [&](Index a, Index b) {
    return (a == b ? ordered_sum(weights.row(a), count) : 0) - weights(a, b);
  };
  const Matrix lower = cholesky(for_pairs<double>(count, laplacian), 1e-10);
  Matrix pulls(count, 1);
  for (Index a = 0; a < count; ++a) pulls(a, 0) = dot(weights.row(a), turn.steps.row(a), count);
  Matrix forward = solve_lower(lower, pulls);
  Matrix upper = transposed(lower);
  std::reverse(forward.values.begin(), forward.values.end());
  std::reverse(upper.values.begin(), upper.values.end());
  Vector moves = solve_lower(upper, forward).values;
  std::reverse(moves.begin(), moves.end());
  for (Index a = 0; a < count; ++a) {
    turn.phases[a] += moves[a];
    for (Index b = 0; b < count; ++b) turn.steps(a, b) += moves[b] - moves[a];
  }
}

Vector evened(Matrix weights, const Matrix& lengths, Turn turn) {
  const Index count = weights.rows;
  for (int round = 0; round < kEveningRounds; ++round) {
    Vector paces(count);
    for (Index a = 0; a < count; ++a) {
      double turned = 0;
      double travelled = 0;
      for (Index b = 0; b < count; ++b) {
        if (weights(a, b) == 0) continue;
        turned += turn.steps(a, b) * turn.steps(a, b);
        travelled += lengths(a, b) * lengths(a, b);
      }
      paces[a] = travelled > 0 ? std::sqrt(turned / travelled) : 0;
    }
    const double fastest = largest_magnitude(paces.data(), count);
    for (double& pace : paces) pace = std::max(fastest > 0 ? pace / fastest : 0, kSlowest);
    weights = for_pairs<double>(
        count, [&](Index a, Index b) { return weights(a, b) * (paces[a] + paces[b]); });
    smooth(weights, turn);
  }
  return turn.phases;
}

// Subtracts the whole multiple of another loop's turn that makes this one shortest.
void reduce(Turn& own, const Turn& other, const Matrix& weights) {
  double overlap = 0;
  double energy = 0;
  for (Index i = 0; i < size_of(weights.values); ++i) {
    const double weighted = weights.values[i] * other.steps.values[i];
    overlap += weighted * own.steps.values[i];
    energy += weighted * other.steps.values[i];
  }
  const double times = nearest_integer(energy > 0 ? overlap / energy : 0);
  for (Index i = 0; i < size_of(weights.values); ++i)
    own.steps.values[i] -= times * other.steps.values[i];
  for (Index a = 0; a < weights.rows; ++a) own.phases[a] -= times * other.phases[a];
}

// Spreads each loop's one turn over the links. The result is in turns.
std::vector<Vector> patch_phases(const Skeleton& skeleton, const std::vector<Loop>& loops) {
  const Matrix weights = link_weights(skeleton, loops);
  std::vector<Turn> turns;
  for (const Loop& loop : loops) {
    turns.push_back({Vector(weights.rows), for_pairs<double>(weights.rows, loop.cocycle)});
    smooth(weights, turns.back());
  }
  // On a torus a cocycle may wind round both ways, so take the shortest whole combinations.
  for (int round = 0; round < kReductions; ++round) {
    for (Turn& own : turns) {
      for (const Turn& other : turns) {
        if (&own != &other) reduce(own, other, weights);
      }
    }
  }
  std::vector<Vector> phases;
  phases.reserve(turns.size());
  for (const Turn& turn : turns) phases.push_back(evened(weights, skeleton.lengths, turn));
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

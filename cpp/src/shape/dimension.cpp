#include "shape/dimension.hpp"

#include <array>
#include <cmath>
#include <set>

#include "embedding/mds.hpp"
#include "numeric/dense_eigen.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "shape/skeleton.hpp"

namespace uncrease::detail::shape {
namespace {

// A ball holds one in so many patches; two or three would lie in a row.
constexpr std::array<Index, 4> kBallShares{96, 14, 8, 4};
constexpr Index kBalls = 24;       // of each size
constexpr double kLeastBall = 12;  // nodes
// Added to the variance after a gap, as a share of the first, so that gaps among tiny ones are
// void.
constexpr double kFloor = 0.04;
// Few nodes have uneven variances by chance, so a ball's gaps are divided by 1 + this / its size.
constexpr double kChanceNodes = 6;
// The lowest dimension with so large a gap is taken. Round noise stays below 2.
constexpr double kClearGap = 2.5;
// A curve that bends through many axes at every scale has no gap until it is unrolled. Then it
// needs a larger one, and enough patches, since shortest paths also stretch noise along its first
// axis.
constexpr double kUnrolledGap = 7;
constexpr Index kLeastPatches = 24;

// The data is bent if the first variance past its dimension is this many times that of a ball.
constexpr double kBent = 3;
// It is a line or a plane, however its rows are spread, if that variance is this share of the last.
constexpr double kThin = 1.0 / 400;
// The 90th percentile of the normal distribution, and how many times 1 / sqrt(n) the tails of even
// data must be shorter than a Gaussian's. That is about three standard errors.
constexpr double kNormal90 = 1.2815515655446004;
constexpr double kShorterTails = 3;

Vector variances_of(const Matrix& covariance, Workers& workers) {
  Vector values =
      dense_eigenpairs(covariance, std::min(covariance.rows, kVariances), workers).values;
  for (double& value : values) value = value > 0 ? value : 0;
  values.resize(kVariances);
  return values;
}

// The patches that evenly spaced nodes fall into, when the nodes are listed patch by patch.
Indices middle_patches(const Patches& patches, Index nodes) {
  Vector ends(patches.count());
  std::partial_sum(patches.sizes.begin(), patches.sizes.end(), ends.begin());
  Indices middles = spread(nodes, kBalls);
  for (Index& middle : middles)
    middle = std::upper_bound(ends.begin(), ends.end(), static_cast<double>(middle)) - ends.begin();
  return middles;
}

// Compares two percentiles of the Mahalanobis distance with Wilson and Hilferty's formula.
bool has_short_tails(Matrix axes) {
  const Index n = axes.rows;
  const Vector means = column_means(axes);
  for (Index r = 0; r < n; ++r) {
    for (Index c = 0; c < axes.cols; ++c)
      axes(r, c) = (axes(r, c) - means[c]) * (axes(r, c) - means[c]);
  }
  const Vector variances = column_means(axes);
  Vector radii(n);
  for (Index r = 0; r < n; ++r) {
    for (Index c = 0; c < axes.cols; ++c)
      radii[r] += variances[c] > 0 ? axes(r, c) / variances[c] : 0;
  }
  const double a = 2 / static_cast<double>(9 * axes.cols);
  const double root = 1 + kNormal90 * std::sqrt(a) / (1 - a);
  const double margin = std::max(1 - kShorterTails / std::sqrt(static_cast<double>(n)), 0.0);
  return at_rank(radii, 9 * n / 10) < root * root * root * (margin * margin) * median(radii);
}

}  // namespace

Spectra ball_spectra(const Patches& patches, MatrixView geodesics, Workers& workers) {
  const Index count = patches.count();
  const double nodes = ordered_sum(patches.sizes.data(), count);
  const Indices middles = middle_patches(patches, static_cast<Index>(nodes));
  const Index balls = size_of(middles);
  std::set<Index> counts;
  for (const Index share : kBallShares) counts.insert((count + share / 2) / share);
  Spectra spectra{{}, Matrix(0, kVariances), Vector(kVariances - 1), Vector(kVariances)};
  for (const Index taken : counts) {
    workers.report("dimension", 0);
    const double size = static_cast<double>(taken) * nodes / static_cast<double>(count);
    if (size < kLeastBall) continue;
    std::vector<Vector> each(balls);
    workers.for_each(balls, [&](Index ball, Index) {
      Indices chosen = nearest_first(geodesics, middles[ball]);
      chosen.resize(taken);
      each[ball] = variances_of(pooled(patches, chosen), workers);
    });
    Matrix shares(1, kVariances);
    for (Index axis = 0; axis < kVariances; ++axis) {
      Vector own;
      Vector relative;
      for (const Vector& variances : each) {
        own.push_back(variances[axis]);
        relative.push_back(variances[0] > 0 ? variances[axis] / variances[0] : 0);
      }
      spectra.widest[axis] = median(own);
      shares(0, axis) = median(relative);
    }
    // A ball needs a few nodes for each axis.
    for (Index axis = 0; axis < std::min(kVariances - 1, static_cast<Index>(size) / 3); ++axis) {
      const double gap = shares(0, axis) / (shares(0, axis + 1) + kFloor);
      spectra.gaps[axis] = std::max(spectra.gaps[axis], gap / (1 + kChanceNodes / size));
    }
    spectra.ball_sizes.push_back(size);
    append_rows(spectra.variances, shares);
  }
  return spectra;
}

Index clear_dimension(const Spectra& spectra) {
  for (Index axis = 0; axis < size_of(spectra.gaps); ++axis) {
    if (spectra.gaps[axis] >= kClearGap) return axis + 1;
  }
  return 0;
}

bool unrolls_to_a_line(MatrixView geodesics, Workers& workers) {
  if (geodesics.rows < kLeastPatches) return false;
  const Vector values = principal_axes(geodesics, 2, workers).eigenvalues;
  return values[0] > kUnrolledGap * (values[1] + kFloor * values[0]);
}

bool is_cloud(Index dimension, const Patches& patches, const Spectra& spectra,
              MatrixView coordinates, const Indices& of_rows, Index columns, Workers& workers) {
  const Matrix covariance = pooled(patches, first_indices(patches.count()));
  const Vector variances = variances_of(covariance, workers);
  const double last = variances[dimension - 1];
  const double beyond = variances[dimension];
  const double most = std::min(kBent * spectra.widest[dimension], last / kClearGap);
  if (dimension < columns && (beyond <= kThin * last || beyond > most)) return false;
  const Matrix vectors = dense_eigenpairs(covariance, dimension, workers).vectors;
  const Matrix axes = product(coordinates, transposed(vectors), workers);
  return !has_short_tails(take_rows(axes, of_rows));
}

}  // namespace uncrease::detail::shape

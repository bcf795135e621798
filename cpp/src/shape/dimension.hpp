// The dimension, from a gap in the principal variances of geodesic balls of several sizes.
//
// Noise fills all dimensions of a small ball, and curvature adds some to a large one. In between,
// the variances drop sharply after as many axes as the data has dimensions.
#pragma once

#include "shape/patches.hpp"

namespace uncrease::detail::shape {

/// The length of a spectrum, so the highest dimension is one fewer.
inline constexpr Index kVariances = 12;

struct Spectra {
  Vector ball_sizes;  ///< in nodes
  Matrix variances;   ///< for each size, the medians over the balls, as shares of the first
  Vector gaps;        ///< for each dimension from 1, the clearest over the sizes
  Vector widest;      ///< the median variances of the largest balls, unscaled
};

Spectra ball_spectra(const Patches& patches, MatrixView geodesics, Workers& workers);

/// Gives 0 if no dimension stands out.
Index clear_dimension(const Spectra& spectra);

bool unrolls_to_a_line(MatrixView geodesics, Workers& workers);

/// Whether the data is straight, and thins out from its centre as Gaussian noise does. Rows count
/// with their duplicates here.
bool is_cloud(Index dimension, const Patches& patches, const Spectra& spectra,
              MatrixView coordinates, const Indices& of_rows, Index columns, Workers& workers);

}  // namespace uncrease::detail::shape

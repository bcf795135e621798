// Tells whether the data falls into separate pieces, and whether clusters form a curve or a ring.
#pragma once

#include <optional>

#include "shape/skeleton.hpp"

namespace uncrease::detail::shape {

/// Labels the components of the patches, if more than one is large enough to count.
std::optional<Indices> pieces_of(const Patches& patches, const Links& joined);

Indices commonest_labels(const Patches& patches, const Indices& labels);

/// Tells for each two chosen clusters whether their border is about as dense as they are.
Links without_valley(const Indices& labels, const Indices& chosen, const Surroundings& around,
                     Index k);

/// Makes a patch of each cluster. A small cluster joins the one with the nearest centre.
Patches as_patches(const Indices& labels, MatrixView coordinates, const Vector& radii,
                   Workers& workers);

/// Accepts the spanning tree if it is a path without sharp turns, whose ends are apart.
std::optional<Skeleton> curve_through(const Matrix& centres);

/// Orders the centres by their angle on the first two axes, and checks that with all axes.
std::optional<Skeleton> ring_through(const Matrix& centres, Workers& workers);

}  // namespace uncrease::detail::shape

// Every constant of the graph repair, with its reason.
#pragma once

#include <array>

#include "uncrease/matrix.hpp"

namespace uncrease::detail::repair {

// A distortion is clearly lower than another if it is under this share of it. On real data, cuts
// that merely tear the graph change it by a tenth or so, and those that unroll a fold by a third or
// more.
inline constexpr double kClearly = 0.7;
// It must also be lower by this much, since the ratio of two values near 0 is noise.
inline constexpr double kMargin = 0.005;

// Residual variances. One shortcut takes a sheet past kFlat, so no flatter graph is searched.
inline constexpr double kFlat = 0.001;
// Under this, the axes so far are all that a graph needs. Noise leaves a sheet below it.
inline constexpr double kEnoughAxes = 0.01;
// Many shortcuts leave three axes under this. Noise and images exceed it, and are not searched.
inline constexpr double kShapeless = 0.4;
// Restoring the edges across holes moves the residual variance by less than this factor.
inline constexpr double kRise = 1.5;

// A folded sheet has up to three dimensions here. Sixteen pivots give 120 distances for 42 free
// coordinates, which is enough to tell whether they fit.
inline constexpr Index kSheetAxes = 3;
inline constexpr Index kPivots = 16;

// Wide radii betray outliers. On a thinly sampled fold every radius is wide, and only its length
// betrays an edge. With 3, a usual edge owes half its weakness to each.
inline constexpr double kLengthWeight = 3;
// Where chance has thinned a sheet, many places are nearly as weak as its bottleneck. So edges up
// to this multiple of it are kept.
inline constexpr double kChanceWeakness = 1.15;
// The rising limits on an edge's cost: its detour as a share of the diameter, times the share by
// which it is weaker than the bottleneck. The first is below any shortcut's.
inline constexpr std::array kCosts{1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 4};
// An edge closes a true loop if its detour is this share of the diameter, so that it joins the two
// ends of the graph, and if it is at most this many times as weak as the bottleneck.
inline constexpr double kLoopDetour = 0.9;
inline constexpr double kLoopWeakness = 2;

// Among n random gaps round a ring, the widest is over 2.5 times the next with chance 3.3 / n^1.5.
inline constexpr double kChanceGap = 2.5;
// A far row is this many typical radii from the rest. Even a sheet's corner has a radius of only 2.
inline constexpr double kFarRadii = 4;

// Doubling the length of the edges that join rows into groups leaves under this share of the
// groups, even on a line. Near copies show as a step that leaves more.
inline constexpr double kStalled = 0.85;
// Near copies lie within this share of the data's extent, which is a dot in a picture of it.
inline constexpr double kDot = 1.0 / 16;
// The near rows that may fill a gap. With half of all cells missing, 8 leave 1 in 256 to the mean.
inline constexpr Index kDonors = 8;

}  // namespace uncrease::detail::repair

"""Every constant of the graph repair, with its reason."""

# A distortion is clearly lower than another if it is under this share of it. On real data, cuts
# that merely tear the graph change it by a tenth or so, and those that unroll a fold by a third or
# more.
CLEARLY = 0.7
# It must also be lower by this much, since the ratio of two values near 0 is noise.
MARGIN = 0.005

# Residual variances. One shortcut takes a sheet past FLAT, so no flatter graph is searched.
FLAT = 0.001
# Under this, the axes so far are all that a graph needs. Noise leaves a sheet below it.
ENOUGH_AXES = 0.01
# Many shortcuts leave three axes under this. Noise and images exceed it, and are not searched.
SHAPELESS = 0.4
# Restoring the edges across holes moves the residual variance by less than this factor.
RISE = 1.5

# A folded sheet has up to three dimensions here. Sixteen pivots give 120 distances for 42 free
# coordinates, which is enough to tell whether they fit.
SHEET_AXES = 3
PIVOTS = 16

# Wide radii betray outliers. On a thinly sampled fold every radius is wide, and only its length
# betrays an edge. With 3, a usual edge owes half its weakness to each.
LENGTH_WEIGHT = 3
# Where chance has thinned a sheet, many places are nearly as weak as its bottleneck. So edges up
# to this multiple of it are kept.
CHANCE_WEAKNESS = 1.15
# The rising limits on an edge's cost: its detour as a share of the diameter, times the share by
# which it is weaker than the bottleneck. The first is below any shortcut's.
COSTS = (1 / 32, 1 / 16, 1 / 8, 1 / 4)
# An edge closes a true loop if its detour is this share of the diameter, so that it joins the two
# ends of the graph, and if it is at most this many times as weak as the bottleneck.
LOOP_DETOUR = 0.9
LOOP_WEAKNESS = 2

# Among n random gaps round a ring, the widest is over 2.5 times the next with chance 3.3 / n^1.5.
CHANCE_GAP = 2.5
# A far row is this many typical radii from the rest. Even a sheet's corner has a radius of only 2.
FAR_RADII = 4

# Doubling the length of the edges that join rows into groups leaves under this share of the
# groups, even on a line. Near copies show as a step that leaves more.
STALLED = 0.85
# Near copies lie within this share of the data's extent, which is a dot in a picture of it.
DOT = 1 / 16
# The near rows that may fill a gap. With half of all cells missing, 8 leave 1 in 256 to the mean.
DONORS = 8

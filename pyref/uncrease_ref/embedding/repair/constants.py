"""The thresholds that decide what the graph repair does, with their reasons."""

# A distortion is clearly lower if it is under this fraction of the other. On real data, cuts that
# only tear the graph change it by about a tenth, and cuts that unroll a fold by a third or more.
CLEAR_RATIO = 0.7
# It must also be lower by this much, since the ratio of two values near 0 is noise.
MARGIN = 0.005

# Residual variance thresholds. One shortcut edge exceeds this, so flatter graphs are not searched.
FLAT = 0.001
# Below this, a graph needs no further axes. A noisy sheet stays below it.
ENOUGH_AXES = 0.01
# A sheet with many shortcuts stays below this in 3 axes. Noise and images don't, and are skipped.
MAX_SHEET_RESIDUAL = 0.4
# Restoring the edges across sampling holes raises the residual variance by less than this factor.
MAX_RISE = 1.5

# A folded sheet has up to three dimensions here. Sixteen pivots give 120 distances for 42 free
# coordinates, which is enough to tell whether they fit.
SHEET_AXES = 3
PIVOTS = 16

# The weight of length in an edge's weakness. Large radii reveal outliers, but on a thinly sampled
# fold only length reveals a shortcut. With 3, length and radii count equally for a typical edge.
LENGTH_WEIGHT = 3
# In a sheet that random sampling has thinned, many edges are nearly as weak as the bottleneck. So
# edges up to this multiple of its weakness are kept.
CHANCE_WEAKNESS = 1.15
# Successive limits on an edge's cost, which is its detour as a fraction of the diameter times its
# relative excess weakness over the bottleneck. The first limit is below any shortcut's cost.
COSTS = (1 / 32, 1 / 16, 1 / 8, 1 / 4)
# An edge closes a true loop if its detour is this share of the diameter, so that it joins the two
# ends of the graph, and if it is at most this many times as weak as the bottleneck.
LOOP_DETOUR = 0.9
LOOP_WEAKNESS = 2

# Doubling the edge length that joins rows into groups leaves under this fraction of the groups,
# even on a line. A doubling that leaves more indicates near duplicates.
STALLED = 0.85
# Near duplicates are within this fraction of the data's extent, so they would plot as one dot.
NEAR_COPY_RADIUS = 1 / 16
# Neighbours to impute from. With half of all cells missing, 8 leave 1 in 256 to the column mean.
DONORS = 8

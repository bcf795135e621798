"""The allowed values of each string parameter, for type checkers and run-time validation."""

from typing import Literal

Algorithm = Literal["online", "batch"]
Backend = Literal["auto", "native", "reference"]
ChartKind = Literal["flat", "periodic", "sphere", "torus"]
FlatMetric = Literal["euclidean", "cosine", "manhattan"]
IsomapInit = Literal["isomap"]
Lattice = Literal["rectangular", "hexagonal"]
Linkage = Literal["graph", "ward", "average"]
MapInit = Literal["auto", "pca", "intrinsic", "random"]
Missing = Literal["error", "ignore"]
NeighborSearch = Literal["auto", "exact", "approximate"]
PathMethod = Literal["auto", "dijkstra"]
RandomInit = Literal["random"]
Standardised = Literal["std"]
Topology = Literal["plane", "cylinder", "torus"]
AnyTopology = Literal[Topology, "auto"]

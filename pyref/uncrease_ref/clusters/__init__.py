"""Clusters as the parts of a neighbour graph that bottlenecks separate."""

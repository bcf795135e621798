"""The neighbour graph, bridging, landmarks and shortest paths."""

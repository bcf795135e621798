"""Euclidean space and the manifolds: distance, log, exp and nearest-point search."""

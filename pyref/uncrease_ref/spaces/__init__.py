"""Rows, the metrics that measure them, and nearest-point search."""

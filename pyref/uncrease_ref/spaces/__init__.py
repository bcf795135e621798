"""Input rows, the metrics that measure them, and manifold geometry."""

"""The graph repair of Landmark-Isomap."""

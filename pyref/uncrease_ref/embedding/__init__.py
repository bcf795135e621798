"""MDS, Landmark-Isomap, PCA, charts and the seed race."""

"""Clusters and labels for the prototypes of any model."""

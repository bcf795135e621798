"""Dask arrays: batch fits where the chunks are, and lazy predictions."""

"""Support for Dask arrays: distributed batch training and lazy predictions."""

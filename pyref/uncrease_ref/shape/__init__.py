"""The shape of the data: its dimension, its loops, its name, and coordinates on it."""

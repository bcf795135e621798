"""The map of a table's features, with its segments, outliers and filled cells."""

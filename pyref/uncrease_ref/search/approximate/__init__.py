"""The approximate search for the neighbours of every row."""

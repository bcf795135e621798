"""Ordered sums, elementary functions, random numbers and eigensolvers."""

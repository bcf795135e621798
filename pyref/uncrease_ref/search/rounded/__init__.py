"""Distances between rows that are rounded to seven bits."""

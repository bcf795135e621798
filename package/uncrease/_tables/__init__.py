"""Frames of mixed columns, as rows of numbers."""

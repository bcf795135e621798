"""Turns the parsed cells of a table into features, and back."""

"""Decides what each column of a table holds, and parses its cells."""

"""The HTML report of a TableMap."""

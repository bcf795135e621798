"""The ``uncrease`` command."""

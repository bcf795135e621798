"""Supervised Neural Gas."""

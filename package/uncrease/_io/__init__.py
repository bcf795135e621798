"""Conversion of user input to the types that the backends take, and saving and loading models."""

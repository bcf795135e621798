"""Input and output: from what users bring to what the backends take, and saved models."""

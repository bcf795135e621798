"""What the report and the explorer share: their look, their figures and their names."""

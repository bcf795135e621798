"""Self-organising maps: their start, their training and their diagnostics."""

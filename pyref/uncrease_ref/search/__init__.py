"""Nearest-neighbour search by brute force. The core has faster methods with the same bits."""

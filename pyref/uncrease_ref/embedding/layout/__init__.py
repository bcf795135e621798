"""The neighbour embedding: a force-directed layout that starts from an Isomap."""

"""Connected components, by union-find."""

import numpy as np

from uncrease_ref.numeric.arrays import Indices


class Components:
    def __init__(self, size: int) -> None:
        self.parents = list(range(size))
        self.count = size

    def root(self, node: int) -> int:
        while self.parents[node] != node:
            self.parents[node] = self.parents[self.parents[node]]
            node = self.parents[node]
        return node

    def join(self, a: int, b: int) -> bool:
        """Return whether the two were apart."""
        a, b = self.root(a), self.root(b)
        if a == b:
            return False
        self.parents[max(a, b)] = min(a, b)
        self.count -= 1
        return True

    def labels(self) -> Indices:
        """Number the components in the order of their lowest members."""
        roots = [self.root(node) for node in range(len(self.parents))]
        return np.unique(roots, return_inverse=True)[1].astype(np.int64)

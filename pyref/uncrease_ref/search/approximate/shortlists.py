"""For each row, the nearest of the rows that have been offered to it.

A list is the least entries by (distance, row) among all offers, and a row that is offered twice
counts with its lesser distance. So the order of the offers does not matter.
"""

import numpy as np

from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.search.rounded.rounding import Singles

UNIT = 8  # a list has a multiple of this many entries
NO_ROW = 2**31 - 1  # names a place that is still free
NEAREST = np.float32(2.0**-120)
FARTHEST = np.float32(2.0**120)


def entries_of(rdists: Singles, rows: Indices) -> Indices:
    """Put the bits of each distance above those of its row, so that they compare as the pair."""
    entries: Indices = np.maximum(rdists, NEAREST).view(np.int32).astype(np.int64) << 32 | rows
    return entries


def rows_of(entries: Indices) -> Indices:
    return entries & NO_ROW


class Shortlists:
    def __init__(self, rows: int, length: int) -> None:
        self.merged = np.tile(entries_of(np.full(length, FARTHEST), np.array(NO_ROW)), (rows, 1))
        self.offers: list[tuple[Indices, Indices]] = []
        self.waiting = 0

    def offer(self, rows: Indices, entries: Indices) -> None:
        """Offer each entry to its row. Offers wait until there are enough to merge."""
        kept = entries < self.merged[rows, -1]
        self.offers.append((rows[kept], entries[kept]))
        self.waiting += int(kept.sum())
        if self.waiting > self.merged.size:
            self.entries()

    def entries(self) -> Indices:
        """Return the lists, nearest first."""
        if not self.offers:
            return self.merged
        n, length = self.merged.shape
        self.offers.append((np.repeat(np.arange(n), length), self.merged.ravel()))
        rows, entries = (np.concatenate(part) for part in zip(*self.offers, strict=True))
        self.offers, self.waiting = [], 0
        order = np.lexsort((entries, rows))
        rows, entries = rows[order], entries[order]
        firsts = np.sort(np.unique(rows << 32 | rows_of(entries), return_index=True)[1])
        rows, entries = rows[firsts], entries[firsts]
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
        self.merged[rows[ranks < length], ranks[ranks < length]] = entries[ranks < length]
        return self.merged

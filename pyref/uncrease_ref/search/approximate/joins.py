"""A join compares a group of rounded rows with each other, and offers each pair to both rows."""

import numpy as np

from uncrease_ref.numeric.arrays import Indices, row_blocks
from uncrease_ref.search.approximate.inverted_file import InvertedFile
from uncrease_ref.search.approximate.shortlists import Shortlists, entries_of
from uncrease_ref.search.rounded.rounding import Rounded, round_rows
from uncrease_ref.spaces.rows import Rows


class Joins:
    def __init__(self, rows: Rows, file: InvertedFile, length: int) -> None:
        self.rows, self.file = rows, file
        self.lists = Shortlists(rows.size, length)
        blocks = (
            round_rows(rows.read(block) - file.origins[file.origin_of_row[block]], file.scale)
            for block in row_blocks(rows.size, rows.source.shape[1])
        )
        # Each row, rounded about the origin of its own list.
        self.own = Rounded(*map(np.concatenate, zip(*blocks, strict=True)))

    def rounded(self, rows: Indices, origin: int) -> Rounded:
        if (self.file.origin_of_row[rows] == origin).all():
            return self.own.take(rows)
        return round_rows(self.rows.read(rows) - self.file.origins[origin], self.file.scale)

    def join(self, inner: Indices, outer: Indices, origin: int, has_inner_pairs: bool) -> None:
        """Compare the inner rows with the outer ones, all rounded about one origin of the file."""
        others = np.concatenate([inner, outer]) if has_inner_pairs else outer
        if not len(inner) or not len(others):
            return
        rounded = self.rounded(others, origin)
        for block in row_blocks(len(inner), len(others) // 16):
            rows, partners = np.meshgrid(inner[block], others, indexing="ij")
            apart = rows != partners
            rdists = self.rounded(inner[block], origin).rdists(rounded)[apart]
            self.lists.offer(rows[apart], entries_of(rdists, partners[apart]))
            self.lists.offer(partners[apart], entries_of(rdists, rows[apart]))

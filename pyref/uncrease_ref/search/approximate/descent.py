"""Nearest-neighbour descent (Dong, Moses and Li, 2011).

Two neighbours of a row are likely to be neighbours of each other, so each round joins the rows
around every row.
"""

import numpy as np

from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.search.approximate.joins import Joins
from uncrease_ref.search.approximate.shortlists import NO_ROW, Shortlists, rows_of

# A row's circle is the first half of its shortlist, and this many of the other rows that have it in
# the first half of theirs. Circles twice as large take three times as long, and gain less than the
# probes that this time pays for.
REVERSE = 16


class Descent:
    def __init__(self, joins: Joins) -> None:
        self.joins = joins
        self.circles = np.zeros((joins.rows.size, 0), np.int64)

    def choose_circles(self) -> Indices:
        entries = self.joins.lists.entries()
        forward = entries[:, : entries.shape[1] // 2]
        rows, ranks = np.nonzero(rows_of(forward) != NO_ROW)
        others = rows_of(forward[rows, ranks])
        back = forward[rows, ranks] - others + rows
        unlisted = back > forward[others, -1]
        reverse = Shortlists(len(forward), REVERSE)
        reverse.offer(others[unlisted], back[unlisted])
        return rows_of(np.hstack([forward, reverse.entries()]))

    def run_round(self, execution: Execution) -> None:
        """Join each circle. Two rows that were both in it in the last round are not compared."""
        before, self.circles = self.circles, self.choose_circles()
        for row, circle in enumerate(self.circles):
            execution.report("neighbours", row / len(self.circles))
            circle = circle[circle != NO_ROW]
            known = (circle[:, None] == before[row]).any(1)
            self.joins.join(circle[~known], circle[known], self.joins.file.origin_of_row[row], True)

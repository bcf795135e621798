"""Finds a table's segments again in a part of its rows, which their stability is measured by."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

import uncrease_ref as ref
from uncrease._estimators.som import KohonenSOM
from uncrease._tables.encoder.features import Coded
from uncrease._tables.map.segments import fit_segments, segments_of
from uncrease_ref import Indices

MOST_ROWS = 4000  # Half of them still give each of a dozen segments over a hundred rows.
EPOCHS = 20  # of a map; further epochs move units within their segments


class Refits:
    """The rows to draw halves from, in an order that depends on their cells alone."""

    def __init__(self, model: Any, coded: Coded) -> None:
        rows = coded.in_order_of_content()
        self.rows = rows[np.sort(ref.random_sample(0, 0, len(rows), min(len(rows), MOST_ROWS)))]
        self.model, self.coded = model, coded

    def clusters(self, chosen: Indices, counts: Sequence[int]) -> list[Indices]:
        """Map the chosen ones of `rows`, and return their segments for each count."""
        model, rows, every = self.model, self.rows[chosen], np.arange(len(chosen))
        half = Coded(self.coded.columns, [cells[rows] for cells in self.coded.cells])
        filled: Any = half.known().any(1)
        coded = Coded(list(compress(half.columns, filled)), list(compress(half.cells, filled)))
        som = KohonenSOM(
            lattice=model.lattice,
            init=model.som_.init_,
            missing="ignore",
            max_iter=EPOCHS,
            backend=model.backend,
            n_threads=model.n_threads,
        ).fit(coded.compact_features(every))
        seek_groups = model._segments_.origin != "gas"
        cuts = fit_segments(
            som, coded, som.labels_, every, counts, seek_groups=seek_groups, thorough=False
        ).cuts
        segments = segments_of(cuts, coded, som.labels_, som._runner())
        found = {cut.size: own for cut, own in zip(cuts, segments, strict=True)}
        return [found.get(count, segments[-1]) for count in counts]  # or as many as there can be

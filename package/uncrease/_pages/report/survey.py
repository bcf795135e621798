"""A table's rows on a fitted map, as every part of the report needs them."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from uncrease._pages.shared.page import ROWS_PER_FIGURE
from uncrease._pages.shared.row_names import RowNames
from uncrease._tables.encoder.features import Coded, starts_of
from uncrease._tables.map.outliers import Outliers
from uncrease._tables.map.placing import place_table
from uncrease._tables.map.profile import Profiles
from uncrease._tables.map.profiled_columns import DESCRIBING, described, names_of_kind
from uncrease._tables.map.segments import COUNTS, segments_of
from uncrease._tables.schema.frames import Table
from uncrease_ref import Floats

# These limits keep the page quick and small, whatever the table.
MOST_LEARNT = 48  # columns that the map was trained on
MOST_CARRIED = 8  # columns that are only carried through, such as ids
MOST_UNITS = 2500
MOST_CANDIDATES, MOST_CANDIDATE_LEVELS = 300, 200  # that may go with an outcome


def most_telling(model: Any, most: int) -> list[str]:
    """Return the columns that vary most over the map, in the table's order."""
    som, learnt = model.som_, model.encoder_.learnt_
    spreads = np.add.reduceat((som.prototypes_ / som.scale_).var(0), starts_of(learnt)[:-1])
    order = [
        at for at in np.argsort(-spreads, kind="stable") if learnt[at].source == learnt[at].name
    ]
    best = set(([learnt[at].name for at in order] + names_of_kind(model, "carried"))[:most])
    return [name for name in names_of_kind(model, *DESCRIBING) if name in best]


class Survey:
    """A column that was ignored, or that the fit did not see, is never shown."""

    def __init__(self, model: Any, table: Table, with_rows: bool) -> None:
        if (count := len(model.hits_)) > MOST_UNITS:
            raise ValueError(
                f"the map has {count:,} units, and a report shows at most {MOST_UNITS:,}"
            )
        self.model, self.table, self.with_rows = model, table, with_rows
        self.least = 1 if with_rows else ROWS_PER_FIGURE
        self.coded, self.placed = place_table(model, table)
        self.units = self.placed.units
        if (self.units < 0).all():
            raise ValueError("no row of the frame has a usable cell")
        self.outliers = Outliers(model, table, self.coded, self.placed)
        hidden = [
            own
            for own in table.columns.values()
            if model.columns_.get(own.name, "ignored") == "ignored"
        ]
        self.row_names = RowNames(
            table, {*names_of_kind(model, "ignored"), *(own.name for own in hidden)}, hidden
        )
        self.cut_rows()

        def present(*kinds: str) -> list[str]:
            return [name for name in names_of_kind(model, *kinds) if name in table.columns]

        self.labels = present("label")[:1]
        self.planes = [
            n
            for n in most_telling(model, MOST_LEARNT)
            if n in table.columns and table.columns[n].storage != "vector"
        ]
        self.carried = (present("id") + present("text", "date"))[:MOST_CARRIED] if with_rows else []
        least = 0 if with_rows else ROWS_PER_FIGURE
        main = described(model, table, self.coded, self.labels + self.planes, least)
        self.profiles = Profiles(main, self.units, count)
        self.hits = self.profiles.sizes
        self.has_label = bool(self.labels) and self.labels == [own.name for own in main.columns[:1]]
        extras = [  # the mean of an id would mean nothing
            (column, cells)
            for column, cells in zip(
                *described(model, table, self.coded, self.carried), strict=True
            )
            if getattr(column, "form", None) != "plain"
        ]
        self.extras = Profiles(
            Coded([c for c, _ in extras], [c for _, c in extras]), self.units, count
        )
        pairs = model.som_._touching_units()
        pairs = np.vstack([pairs, pairs[:, ::-1], np.arange(count).repeat(2).reshape(-1, 2)])
        self._pools = csr_matrix((np.ones(len(pairs)), pairs.T))
        self.near = [
            own.tolist() for own in np.split(self._pools.indices, self._pools.indptr[1:-1])
        ]

    @cached_property
    def candidates(self) -> Coded:
        """The columns that may go with an outcome, with their rare levels too."""
        names, least = most_telling(self.model, MOST_CANDIDATES), self.least
        return described(self.model, self.table, self.coded, names, least, MOST_CANDIDATE_LEVELS)

    def cut_rows(self) -> None:
        """Find the clusters of the rows and of the units, for each number that the page offers."""
        model, merged = self.model, self.model._merged_
        present, most = int(merged.max()) + 1, np.count_nonzero(model.hits_)
        self.counts = sorted({present, *(count for count in COUNTS if count <= most)})
        self.fitted = self.counts.index(present)
        cuts = [model._cut(None if count == present else count) for count in self.counts]
        self.clusters = segments_of(cuts, self.coded, self.units, model._runner())
        self.clusters[self.fitted] = np.r_[merged, -1][self.clusters[self.fitted]]
        self.unit_clusters = [cut.units for cut in cuts]
        self.unit_clusters[self.fitted] = model.unit_clusters_

    def pooled(self, tallies: Floats) -> Floats:
        """Add to each unit's tallies those of the units that touch it."""
        return np.asarray(self._pools @ tallies)

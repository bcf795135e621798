"""Divides a table's rows into segments, for each number of them that a user may ask for.

If the measurements fall into clear groups, those are the segments. Otherwise, and for any other
number, a row's segment is its nearest centre of a Neural Gas. A model keeps no rows, so the fit
finds the centres for all the usual numbers at once.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._estimators.som import KohonenSOM
from uncrease._estimators.state import check_shape, check_type
from uncrease._tables.encoder.columns import Column
from uncrease._tables.encoder.features import Coded, starts_of
from uncrease._tables.map.gas import MOST_ROWS, SPACE, RowGas, UnitGas, gas_rows
from uncrease._tables.map.groups import are_matched, clear_groups
from uncrease._tables.map.placing import BLOCK_CELLS
from uncrease_ref import Floats, Indices

USUAL_COUNT = 5  # few enough to keep in mind, and to be found again in other rows
COUNTS = range(2, 13)  # that the fit prepares, and that the report's slider offers
# Where the default segments came from: clear groups, the gas, or a file of an earlier release.
Origin = Literal["groups", "gas", "file"]


class Cut(NamedTuple):
    """One division of the rows. Without centres, a row is in the segment of its unit."""

    size: int  # the number of segments
    units: Indices  # the commonest segment of each unit's rows
    centres: Floats | None = None


class Segments(NamedTuple):
    """The cuts that a fit has prepared, and the number of segments in the default one."""

    cuts: tuple[Cut, ...]
    usual: int
    origin: Origin

    def cut(self, count: int, som: KohonenSOM, hits: Indices, columns: Sequence[Column]) -> Cut:
        """Return a prepared cut. For another number, the units stand in for the rows."""
        for cut in self.cuts:
            if cut.size == count:
                return cut
        if not 1 <= count <= (most := np.count_nonzero(hits)):
            raise ValueError(
                f"n_clusters={count} must be from 1 to {most}, the number of units that have rows"
            )
        gas = UnitGas(som, hits, columns)
        cut = Cut(count, gas.nearest(gas.centres(count), gas.units))
        return by_size(cut, np.bincount(cut.units, hits, count))

    def including(self, cut: Cut) -> "Segments":
        is_known = any(own.size == cut.size for own in self.cuts)
        return self if is_known else self._replace(cuts=(*self.cuts, cut))


def check_cut(cut: Cut, som: KohonenSOM) -> None:
    check_type("a cut", cut, Cut)
    count, width = som.prototypes_.shape
    ref.check_range("the number of segments", cut.size, 1, count)
    check_shape("the segments of the units", cut.units, count, below=cut.size)
    if cut.centres is not None:
        check_shape("the centres of the segments", cut.centres, cut.size, width)
        if not np.isfinite(cut.centres).all():
            raise ValueError("the centres of the segments must be finite")


def by_size(cut: Cut, sizes: Any) -> Cut:
    """Number the segments by their rows, with 0 for the largest."""
    order = np.argsort(-sizes, kind="stable")
    centres = None if cut.centres is None else cut.centres[order]
    return Cut(cut.size, np.argsort(order)[cut.units], centres)


def segments_of(cuts: Sequence[Cut], coded: Coded, units: Indices, run: Runner) -> Indices:
    """Return the segment of each row in each cut, or -1 for a row without a unit."""
    found = np.full((len(cuts), len(units)), -1, np.int64)
    placed, step = np.flatnonzero(units >= 0), max(1, BLOCK_CELLS // starts_of(coded.columns)[-1])
    for rows in (placed[first : first + step] for first in range(0, len(placed), step)):
        features = None
        for own, cut in zip(found, cuts, strict=True):
            if cut.centres is None:
                own[rows] = cut.units[units[rows]]
                continue
            features = gas_rows(coded, rows) if features is None else features
            own[rows] = run(ref.nearest_prototypes, cut.centres, features, 1, SPACE).indices[:, 0]
    return found


def well_answered(coded: Coded, rows: Indices) -> Indices:
    """Leave out the rows that have fewer than half as many values as the median row.

    Such a row is near any centre that matches its few values, and would draw one to itself.
    """
    answers: Indices = coded.known().sum(0)[rows]
    return rows[2 * answers >= np.median(answers)]


def fit_segments(
    som: KohonenSOM,
    coded: Coded,
    units: Indices,
    rows: Indices,
    counts: Iterable[int],
    *,
    seek_groups: bool = True,
    thorough: bool = True,
) -> Segments:
    """Learn from the given rows, and then count all rows. Impossible counts are left out.

    If `thorough`, the default segments are the best of several gases. All others come from one.
    """
    rows = well_answered(coded, rows)
    hits = np.bincount(units[rows], minlength=len(som.prototypes_))
    sample = Coded(coded.columns, [cells[rows] for cells in coded.cells])
    groups = clear_groups(som, hits, sample) if seek_groups else None
    gas = RowGas(som, hits, sample)

    def gas_cut(count: int, thorough: bool) -> Cut:
        centres = gas.fit(count, thorough)
        return Cut(count, gas.nearest(centres, gas.units), centres)

    def clear_cut(groups: Indices) -> Cut:
        # Centres divide the rows more finely than units do, but can only describe round groups.
        count, some = int(groups.max()) + 1, rows[:: -(-len(rows) // MOST_ROWS)]
        segments = gas.nearest(gas.fit(count, False), gas_rows(coded, some))
        is_round = are_matched(groups[units[some]], segments)
        return gas_cut(count, thorough) if is_round else Cut(count, groups)

    clear = None if groups is None else clear_cut(groups)
    usual = clear or gas_cut(min(USUAL_COUNT, len(gas.used)), thorough)
    cuts = [
        usual if count == usual.size else gas_cut(count, False)
        for count in sorted({*counts, usual.size})
        if 1 <= count <= len(gas.used)
    ]
    placed, counted = np.flatnonzero(units >= 0), []
    for cut, own in zip(cuts, segments_of(cuts, coded, units, gas.run), strict=True):
        pairs = units[placed] * cut.size + own[placed]
        votes = np.bincount(pairs, minlength=len(hits) * cut.size).reshape(-1, cut.size)
        # A unit without rows keeps the segment of its prototype.
        commonest = np.where(votes.any(1), votes.argmax(1), cut.units)
        counted.append(by_size(cut._replace(units=commonest), votes.sum(0)))
    return Segments(tuple(counted), usual.size, "groups" if clear else "gas")


def listed_names(count: int, names: Any) -> list[str]:
    """Give a name for each cluster. One that a dict leaves out is called by its number."""
    if hasattr(names, "items"):
        if unknown := [key for key, _ in names.items() if key not in range(count)]:
            raise ValueError(f"names has the keys {unknown}, but the clusters are 0 to {count - 1}")
        names = [dict(names.items()).get(cluster, cluster) for cluster in range(count)]
    if isinstance(names, str) or not np.iterable(names):
        raise TypeError(f"names={names!r} must be a list of names, or a dict by cluster number")
    if len(words := list(map(str, names))) != count:
        raise ValueError(f"names has {len(words)} entries, but there are {count} clusters")
    return words


def named(count: int, names: Any) -> tuple[Indices, tuple[str, ...]]:
    """Return each cluster's new number, and the distinct names. Clusters with one name merge."""
    words = listed_names(count, names)
    distinct = tuple(dict.fromkeys(words))
    return np.array([distinct.index(word) for word in words], np.int64), distinct

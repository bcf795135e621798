"""Names and describes the clusters of each level."""

from typing import Any

import numpy as np

from uncrease._drawing.labels import anchors_of, spread_colours
from uncrease._pages.explorer.analysis import Analysis
from uncrease._pages.explorer.fields import Field
from uncrease._pages.explorer.markers import MOST_MEASURED, Markers, in_turns
from uncrease._pages.explorer.sources import Matrix
from uncrease._pages.explorer.words import Words
from uncrease._pages.shared.colours import CLUSTER_COLOURS
from uncrease._pages.shared.naming import JOINT, distinct_names, parts_by_traits
from uncrease._pages.shared.traits import strongest_traits, trait_texts
from uncrease._tables.map.group_sums import regrouped, tally
from uncrease_ref import Floats, Indices

TRAITS = 8  # of a cluster


class Levels:
    """The cuts are nested, so each is given by the clusters of the finest one."""

    def __init__(
        self, analysis: Analysis, words: Words | None, genes: Matrix | None, least: int
    ) -> None:
        self.analysis, self.words, self.least = analysis, words, least
        self.finest = analysis.cuts[-1]
        self.markers = Markers(genes) if genes else None
        pairs = zip(analysis.cuts, analysis.counts, strict=True)
        self.marking = [self.markers.of(*pair, least) for pair in pairs if self.markers]

    def gene_fields(self) -> list[Field]:
        if not self.markers:
            return []
        chosen = in_turns(self.marking[self.analysis.first], MOST_MEASURED)
        chosen += in_turns(self.marking[-1], MOST_MEASURED)
        return self.markers.fields([*dict.fromkeys(chosen)][:MOST_MEASURED])

    def parts_of_names(self, at: int) -> list[list[str]]:
        """Give each cluster's words or genes. The first two count as one part if they are short."""
        found: list[list[str]] = [[]] * self.analysis.counts[at]
        if self.words:
            found = self.words.typical(self.analysis.cuts[at], len(found), self.least)
        elif self.markers:
            found = [[self.markers.matrix.names[gene] for gene in own] for own in self.marking[at]]
        are_short = (own and " " not in "".join(own[:2]) for own in found)
        return [
            [JOINT.join(own[:2]), *own[2:6]] if short else own[:6]
            for own, short in zip(found, are_short, strict=True)
        ]

    def describe(self, fields: list[Field], points: Floats) -> list[dict[str, Any]]:
        count, result = self.analysis.counts[-1], []
        columns = [
            (f.column, tally(f.column, f.values, self.finest, count)) for f in fields if f.column
        ]
        for at, (labels, own) in enumerate(
            zip(self.analysis.cuts, self.analysis.counts, strict=True)
        ):
            parents: Indices = np.zeros(count, np.int64)
            parents[self.finest] = labels
            sizes, anchors = np.bincount(labels).astype(np.float64), anchors_of(points, labels, own)
            totals = [(column, regrouped(tallies, parents)) for column, tallies in columns]
            traits = strongest_traits(totals, sizes, self.least, TRAITS)
            choices = zip(self.parts_of_names(at), parts_by_traits(traits), strict=True)
            names = distinct_names([first or second for first, second in choices], "cluster")
            result.append(
                {
                    "parents": parents.tolist(),
                    "names": names if own > 1 else ["all rows"],
                    "sizes": np.bincount(labels).tolist(),
                    "anchors": anchors.round().astype(np.int64).tolist(),
                    "colours": spread_colours(anchors, CLUSTER_COLOURS),
                    "traits": trait_texts(traits, sizes),
                }
            )
        return result

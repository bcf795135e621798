"""Joins the members of a weighted graph, two clusters at a time, until one is left."""

import heapq
from typing import NamedTuple

from uncrease_ref.clusters.strength import Side, join_size, strength_of
from uncrease_ref.clusters.weighted_graph import WeightedGraph, integer_sums
from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.execution import Execution


class Join(NamedTuple):
    """A cluster is named after its lowest member."""

    low: int
    high: int
    strength: float  # of the split that undoes it


class Agglomeration:
    def __init__(self, graph: WeightedGraph) -> None:
        self.graph, self.components, self.joins = graph, Components(len(graph.sizes)), list[Join]()
        outer = integer_sums(graph.starts, graph.weights, len(graph.sizes))
        totals = (part.tolist() for part in (graph.sizes, graph.sparsities, outer))
        self.sides = list(map(Side, *totals, graph.sums))
        self.borders: list[dict[int, tuple[int, int]]] = [{} for _ in self.sides]
        for a, b, weight, sparsity in zip(*(part.tolist() for part in graph[:4]), strict=True):
            self.borders[a][b] = weight, sparsity

    def cost(self, a: int, b: int) -> float:
        sizes = join_size(float(self.sides[a].size), float(self.sides[b].size))
        return sizes / float(self.borders[a][b][0])

    def join(self, first: int, second: int) -> None:
        """Join the clusters of two members, unless they are the same."""
        a, b = sorted(map(self.components.root, (first, second)))
        if not self.components.join(a, b):
            return
        one, other, border = self.sides[a], self.sides[b], self.borders[a].get(b, (0, 0))
        self.joins.append(Join(a, b, strength_of(one, other, *border, self.graph)))
        self.sides[a] = Side(
            one.size + other.size,
            one.sparsity + other.sparsity,
            one.outer + other.outer - 2 * border[0],
            one.sums + other.sums,
        )
        for c, (weight, sparsity) in self.borders[b].items():
            del self.borders[c][b]
            if c != a:
                own = self.borders[a].get(c, (0, 0))
                self.borders[a][c] = self.borders[c][a] = own[0] + weight, own[1] + sparsity
        self.borders[b] = {}


def join_by_graph(graph: WeightedGraph, execution: Execution) -> list[Join]:
    """Always make the cheapest join. Connected components are joined last, along the bridges."""
    state, count = Agglomeration(graph), len(graph.sizes)
    heap = sorted((state.cost(a, b), a, b) for a in range(count) for b in state.borders[a] if a < b)
    while heap:
        cost, a, b = heapq.heappop(heap)
        if b in state.borders[a] and cost == state.cost(a, b):
            execution.report("clusters", len(state.joins) / count)
            state.join(a, b)
            for c in state.borders[a]:
                heapq.heappush(heap, (state.cost(a, c), min(a, c), max(a, c)))
    for a, b in graph.bridges:
        state.join(a, b)
    return state.joins

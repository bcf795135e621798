"""Lets each member join the cluster that holds most of its edges' weight.

That straightens the ragged borders that greedy joins leave, and places the members that have no
cluster, which are labelled -1. All members vote at once, so their order does not matter.
"""

import numpy as np

from uncrease_ref.clusters.weighted_graph import WeightedGraph, integer_sums
from uncrease_ref.numeric.arrays import Indices

ROUNDS = 6  # more hardly move a row


def favourites(graph: WeightedGraph, labels: Indices, groups: Indices) -> Indices:
    """Count the votes of each member's neighbours in its group, and those of its own rows."""
    n, own = len(labels), np.arange(len(labels))
    loops = graph.sizes - integer_sums(graph.starts, graph.weights, n)
    starts, ends = np.r_[graph.starts, own], np.r_[graph.ends, own]
    counts = (labels[ends] >= 0) & (groups[starts] == groups[ends])
    codes, places = np.unique((starts * n + labels[ends])[counts], return_inverse=True)
    totals = integer_sums(places, np.r_[graph.weights, loops][counts], len(codes))
    codes = codes[np.argsort(-totals, kind="stable")]
    voters, firsts = np.unique(codes // n, return_index=True)
    result = labels.copy()
    result[voters] = codes[firsts] % n
    return result


def filled(graph: WeightedGraph, labels: Indices, groups: Indices) -> Indices:
    """Label the members that have no label, as far as edges and bridges in their group reach."""
    while (labels < 0).any():
        new = np.where(labels < 0, favourites(graph, labels, groups), labels)
        if (new == labels).all():
            for a, b in graph.bridges:
                if groups[a] == groups[b] and min(new[a], new[b]) < 0:
                    new[a] = new[b] = max(new[a], new[b])
        if (new == labels).all():
            break
        labels = new
    return labels


def smoothed(graph: WeightedGraph, labels: Indices, smallest: float) -> Indices:
    """Let all members vote. A cluster that would get too small, or be halved, keeps its members."""
    groups, count = np.zeros(len(labels), np.int64), int(labels.max()) + 1
    labels = filled(graph, labels, groups)
    least = np.maximum(np.bincount(labels, graph.masses, count) / 2, smallest)
    for _ in range(ROUNDS):
        new, is_held = favourites(graph, labels, groups), np.zeros(count, np.bool_)
        while (is_small := np.bincount(new, graph.masses, count) < least)[~is_held].any():
            is_held |= is_small
            new = np.where(is_held[labels], labels, new)
        labels = new
    return labels

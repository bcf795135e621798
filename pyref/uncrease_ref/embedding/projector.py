"""Embeds new rows with a fitted Isomap, and maps coordinates back to rows."""

from functools import cached_property

import numpy as np

from uncrease_ref.embedding.extension import GeodesicSource
from uncrease_ref.embedding.interpolation import blend, blending_shares
from uncrease_ref.embedding.isomap_model import IsomapModel, check_model
from uncrease_ref.embedding.repair.density import kth_lengths
from uncrease_ref.embedding.repair.missing_values import fill_missing, observed_means
from uncrease_ref.graph.copies import distinct_rows, exact_copies, nodes_of_rows
from uncrease_ref.graph.edges import Graph, check_graph
from uncrease_ref.graph.paths.dijkstra import Adjacency, adjacency_of
from uncrease_ref.graph.scores import RANK, scores
from uncrease_ref.graph.supplied_graph import nearest_in_lists
from uncrease_ref.numeric.arrays import Floats, Indices, Mask, row_blocks
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples, dense_rows, without_weights
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.nearest_points import make_index
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.search.precomputed_index import nearest_by_distances
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN


def radii_of(graph: Graph, k: int) -> Floats:
    """Return each node's radius, or 0 if it has no neighbour."""
    check_graph(graph)
    return kth_lengths(graph, min(k, RANK)) if np.diff(graph.indptr).all() else np.zeros(graph.size)


def drop_shortcuts(graph: Graph, hops: Neighbors, rows: Mask) -> Neighbors:
    """Drop the chosen rows' neighbours that are not adjacent to their nearest, as shortcuts."""
    linked = np.isin(
        hops.indices[:, :1] * graph.size + hops.indices,
        graph.entry_rows() * graph.size + graph.indices,
    )
    linked[:, 0] = True
    return Neighbors(hops.indices, np.where(linked | ~rows[:, None], hops.rdists, np.inf))


class IsomapProjector:
    """A fitted model with its search indices, each built on first use."""

    def __init__(self, model: IsomapModel) -> None:
        follows_edges = model.lacks_edges or model.space.ignore_missing
        check_model(model, needs_graph=len(model.geodesics) == 0 or follows_edges)
        self._model = model
        self._rows = distinct_rows(model.originals)
        # With near duplicates, the nearest node is a row's own group, so take one more.
        self._k = max(model.n_neighbors + model.has_near_copies, 1)

    def transform(self, X: Samples, execution: Execution = DEFAULT) -> Floats:
        """Embed new rows. Each row's result is independent of the others in the batch."""
        hops, space = self._nearest(X, execution), self._model.space
        if space.ignore_missing and space.kind != "precomputed":
            hops = drop_shortcuts(self._model.graph, hops, Rows("X", X, space).missing > 0)
        return self._extend(hops, execution)

    def transform_graph(self, X: Graph, execution: Execution = DEFAULT) -> Floats:
        """Embed new rows that each list their distances to some of the training rows."""
        return self._extend(self._nearest_listed(X), execution)

    def score_samples(self, X: Samples, execution: Execution = DEFAULT) -> Floats:
        """Score how typical each new row is beside its nearest nodes. Lower is stranger."""
        return scores(self._nearest(X, execution), self._radii)

    def score_graph(self, X: Graph, execution: Execution = DEFAULT) -> Floats:
        """Score new rows that each list their distances to some of the training rows."""
        return scores(self._nearest_listed(X), self._radii)

    def inverse_transform(self, Y: Floats, execution: Execution = DEFAULT) -> Floats:
        """Interpolate rows at these coordinates from the nearest embedded training rows."""
        model = self._model
        if model.space.kind == "precomputed":
            raise ValueError("a model of precomputed distances has no rows to interpolate")
        _, points = self._points, model.points  # building the index validates the rows
        scale, d, p = self._embedded.scale, model.embedding.shape[1], points.shape[1]
        k = min(max(self._k, 2 * d + 1), len(self._distinct))
        nearest = self._distinct[self._embedded.nearest_to("Y", Y, k, execution).indices]
        result = np.zeros((len(Y), p))
        for block in row_blocks(len(Y), k * (p + d * d)):
            offsets = model.embedding[nearest[block]] * scale - Y[block, None] * scale
            rows = dense_rows(points, nearest[block].ravel()).reshape(-1, k, p)
            if np.isnan(rows).any():
                rows = fill_missing(rows, self._means)
            result[block] = blend(rows, blending_shares(offsets), model.space)
        return unscale(result, 1)

    # The neighbour embedding calls these two as well. They are private because the native twin
    # does not bind them.
    def _nearest(self, X: Samples, execution: Execution) -> Neighbors:
        """Find each new row's nearest nodes, with distances in place of reduced distances."""
        model, X = self._model, without_weights("X", X)
        if model.space.kind == "precomputed":
            size = len(model.originals)
            return nearest_by_distances("X", X, size, self._rows, model.scale, self._k, execution)
        nearest = self._points.nearest_to("X", X, self._k, execution)
        return Neighbors(nearest.indices, self._points.length(nearest.rdists))

    def _nearest_listed(self, X: Graph) -> Neighbors:
        nodes = nodes_of_rows(self._model.originals)
        return nearest_in_lists("X", X, nodes, self._model.scale, self._k)

    @cached_property
    def _points(self) -> SearchIndex:
        return make_index("points", self._model.points, self._model.space).subset(self._rows)

    @cached_property
    def _radii(self) -> Floats:
        return radii_of(self._model.graph, self._k)

    @cached_property
    def _means(self) -> Floats:
        return observed_means(self._model.points)

    @cached_property
    def _distinct(self) -> Indices:
        """List the distinct rows to interpolate from. Near duplicates are included."""
        return distinct_rows(exact_copies(self._model.points))

    @cached_property
    def _embedded(self) -> SearchIndex:
        return make_index("embedding", self._model.embedding, EUCLIDEAN).subset(self._distinct)

    @cached_property
    def _adjacency(self) -> Adjacency:
        return [] if len(self._model.geodesics) else adjacency_of(self._model.graph)

    def _extend(self, hops: Neighbors, execution: Execution) -> Floats:
        model = self._model
        if model.lacks_edges:
            hops = drop_shortcuts(model.graph, hops, np.ones(len(hops.rdists), np.bool_))
        source = GeodesicSource(
            model.geodesics, self._adjacency, model.extension.sources, execution
        )
        embedding = source.extend_new_rows(model.extension, hops, model.embedding.shape[1])
        if model.has_near_copies:
            # On an axis that the landmarks barely span, the extension amplifies errors in the
            # geodesics. So keep each row within its data distance of its nearest node.
            centres = model.embedding[self._rows[hops.indices[:, 0]]] * model.scale
            low, high = centres - hops.rdists[:, :1], centres + hops.rdists[:, :1]
            embedding = np.where(embedding < low, low, np.where(embedding > high, high, embedding))
        return unscale(embedding, model.scale)


def isomap_transform(model: IsomapModel, X: Samples, execution: Execution = DEFAULT) -> Floats:
    """Do as IsomapProjector.transform, for a single call."""
    return IsomapProjector(model).transform(X, execution)


def isomap_transform_graph(model: IsomapModel, X: Graph, execution: Execution = DEFAULT) -> Floats:
    """Do as IsomapProjector.transform_graph, for a single call."""
    return IsomapProjector(model).transform_graph(X, execution)


def isomap_inverse_transform(
    model: IsomapModel, Y: Floats, execution: Execution = DEFAULT
) -> Floats:
    """Do as IsomapProjector.inverse_transform, for a single call."""
    return IsomapProjector(model).inverse_transform(Y, execution)

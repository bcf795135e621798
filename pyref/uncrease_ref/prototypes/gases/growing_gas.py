"""Growing Neural Gas (Fritzke, 1995).

In the original, edges age only when an end is the nearest node, so nodes that the data has left
stay for ever. Here long-idle nodes are removed too.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.cuts import cut_tree
from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import (
    are_magnitudes,
    check_indices,
    check_positive,
    check_range,
    check_rate,
)
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.clusters.tree import build_tree
from uncrease_ref.prototypes.engine.assignment import encode_prototypes, prototype_rows
from uncrease_ref.prototypes.engine.axes import Projection, is_wide
from uncrease_ref.prototypes.engine.edges import edge_set, edge_table
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.stages import MOST_EPOCHS, SMALL_ROWS
from uncrease_ref.prototypes.engine.training import (
    NO_ROWS,
    Epochs,
    Learner,
    Training,
    random_start,
    training_rows,
)
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space

# A chunk needs this many rows of an earlier cluster to estimate its density and judge it again.
MIN_CLUSTER_ROWS = 32
ROWS_PER_NODE = 5  # with fewer, edges are rarely renewed and the graph splits


class GrowingOptions(NamedTuple):
    max_nodes: int = 100
    lr_winner: float = 0.1
    lr_neighbor: float = 0.01
    max_age: int = 50
    insert_interval: int = 100
    error_decay: float = 0.995
    init: Floats = NO_ROWS  # starting nodes, linked in a chain
    training: Training = Training()
    space: Space = EUCLIDEAN


class GrowingModel(NamedTuple):
    prototypes: Floats
    labels: Indices
    edges: Indices
    node_clusters: Indices
    loss_history: Floats

    # The state that growing_gas_resume continues from.
    ages: Indices  # per edge
    errors: Floats  # per node, a sum of reduced distances at `scale`
    idle_steps: Indices  # per node, the steps since it was last one of the two nearest
    steps: int
    rows_seen: int  # the rows of nonzero weight, summed over all calls
    scale: float


def check_growing_model(model: GrowingModel) -> None:
    """Require that the state from which a growing gas continues fits its nodes and edges."""
    count, most_steps = len(model.prototypes), 2**62  # with room to count further
    check_positive("scale", model.scale)
    check_range("len(prototypes)", count, 2)
    check_range("len(node_clusters)", len(model.node_clusters), count, count)
    check_indices("node_clusters", model.node_clusters, count)
    check_range("len(errors)", len(model.errors), count, count)
    check_range("len(idle_steps)", len(model.idle_steps), count, count)
    check_range("len(ages)", len(model.ages), len(model.edges), len(model.edges))
    for steps in (model.steps, model.rows_seen):
        check_range("a count of steps", steps, 0, most_steps)
    check_indices("ages", model.ages, most_steps)
    check_indices("idle_steps", model.idle_steps, model.steps + 1)
    if not are_magnitudes(model.errors):
        raise ValueError("errors must be finite, and not negative")


def check_growing_options(options: GrowingOptions) -> None:
    check_range("max_nodes", options.max_nodes, 2)
    check_rate("lr_winner", options.lr_winner)
    if options.lr_neighbor != 0:
        check_rate("lr_neighbor", options.lr_neighbor)
    check_range("max_age", options.max_age, 1)
    check_range("insert_interval", options.insert_interval, 1)
    check_rate("error_decay", options.error_decay)


def default_epochs(options: GrowingOptions, rows: Rows) -> int:
    """Return the epochs in which the graph can grow, and then settle.

    Each pass over more rows settles it further, so fewer are needed. With this many, the error is
    within its own noise of that after 100 epochs.
    """
    n = len(rows.counted())
    growing = float(options.max_nodes) * float(options.insert_interval) / n
    settling = MOST_EPOCHS * math.sqrt(SMALL_ROWS / n)
    return min(math.ceil(growing + settling), MOST_EPOCHS)


def projected_epochs(options: GrowingOptions, rows: Rows, epochs: int) -> int:
    """On wide rows, only the last epochs see all columns.

    They are as many as a node needs to go 99% of the way from the leading axes to its rows.
    """
    if options.training.max_iter is not None or len(options.init) or not is_wide(Population(rows)):
        return 0
    steps = 5 * float(options.max_nodes) / options.lr_winner
    return int(max(epochs - np.ceil(steps / len(rows.counted())), 0))


class GrowingGas(Learner):
    def __init__(
        self,
        model: GrowingModel,
        encoded: Floats,
        rows: Rows,
        options: GrowingOptions,
        epochs: Epochs,
    ) -> None:
        count, counted = len(encoded), len(rows.counted())
        check_range("max_nodes", options.max_nodes, count)
        self.model = model._replace(rows_seen=model.rows_seen + counted)
        self.encoded = encoded
        self.rows, self.metric = rows, rows.metric
        self.projected = 0
        self.projection: Projection | None = None
        self.options = options
        self.epochs = epochs
        # Long enough to keep a node that is nearest to one row per pass, or to an average share.
        self.patience = max(2 * counted, options.max_age * options.max_nodes)
        self.most_nodes = min(options.max_nodes, self.model.rows_seen // ROWS_PER_NODE)
        self.errors = model.errors.copy()
        self.clusters = model.node_clusters
        self.steps = model.steps
        self.last_active = model.steps - model.idle_steps
        self.ages: list[dict[int, int]] = [{} for _ in range(count)]  # by node and neighbour
        for (a, b), age in zip(edge_set(model.edges, count), model.ages.tolist(), strict=True):
            self.link(a, b, age)

    def run(self, projected: int = 0) -> GrowingModel:
        """Run so many of the first epochs on the leading axes."""
        if projected:
            self.projected, self.projection = projected, Projection(self.rows)
            self.metric = self.projection.rows.metric
            self.encoded = self.projection.axes.coordinates(self.encoded)
        loss_history = self.epochs.run(self)
        return self.model._replace(loss_history=loss_history)

    def lift(self) -> None:
        """Bring the nodes from the leading axes back to all columns, unless they are there."""
        if self.projection:
            self.encoded = self.projection.axes.lifted(self.encoded, self.rows.metric)
            self.metric, self.projection = self.rows.metric, None

    def train(self, epoch: int) -> float:
        if epoch == self.projected:
            self.lift()
        rows = self.projection.rows if self.projection else self.rows
        loss = self.epochs.online(epoch, rows, lambda _, sample: self.step(sample))
        if self.projection:
            return self.rows.boundary.loss(loss + self.projection.axes.residual)
        return loss

    def step(self, sample: Floats) -> float:
        options = self.options
        [rdists] = self.metric.rdists(sample, self.encoded)
        winner, second = np.argsort(rdists, kind="stable")[:2].tolist()

        for other, age in self.ages[winner].items():
            self.link(winner, other, age + 1)
        self.steps += 1
        self.last_active[[winner, second]] = self.steps
        self.errors[winner] += rdists[winner]
        rates = np.zeros(len(rdists))
        rates[list(self.ages[winner])], rates[winner] = options.lr_neighbor, options.lr_winner
        self.metric.pull(self.encoded, sample, rates)

        self.link(winner, second, 0)
        self.drop_old_edges(winner)
        if self.steps % options.insert_interval == 0:
            self.drop_idle_nodes()
            if len(self.ages) < self.most_nodes:
                self.insert()
        self.errors *= options.error_decay
        return float(rdists[winner])

    def finish(self) -> float:
        self.lift()
        prototypes = self.rows.boundary.decode(self.encoded)
        encoded = encode_prototypes(prototypes, self.rows)
        found = nearest_of(encoded, self.rows, 1)
        edges = edge_table((a, b) for a, others in enumerate(self.ages) for b in others if a < b)
        clusters = cut_tree(build_tree(encoded, self.rows, "graph", DEFAULT))
        if self.epochs.earlier:
            clusters = self.keep_unseen_clusters(
                clusters, found.indices[self.rows.counted(), 0], edges
            )
        self.model = self.model._replace(
            prototypes=prototypes,
            labels=found.indices[:, 0],
            edges=edges,
            node_clusters=clusters,
            ages=np.array([self.ages[a][b] for a, b in edges.tolist()], np.int64),
            errors=self.errors,
            idle_steps=self.steps - self.last_active,
            steps=self.steps,
        )
        return self.rows.boundary.loss(self.rows.mean(found.rdists[:, 0]))

    def keep_unseen_clusters(self, found: Indices, winners: Indices, edges: Indices) -> Indices:
        """Keep each earlier cluster with too few rows in this chunk, as far as edges connect it."""
        earlier, components = self.clusters, Components(len(found))
        judged = (
            np.bincount(earlier[winners], minlength=earlier.max() + 1)[earlier] >= MIN_CLUSTER_ROWS
        )
        firsts: dict[int, int] = {}
        for node in np.flatnonzero(judged).tolist():
            components.join(firsts.setdefault(found[node], node), node)
        for a, b in edges.tolist():
            if earlier[a] == earlier[b] and not judged[a]:
                components.join(a, b)
        return components.labels()

    def link(self, a: int, b: int, age: int) -> None:
        self.ages[a][b] = self.ages[b][a] = age

    def unlink(self, a: int, b: int) -> None:
        del self.ages[a][b], self.ages[b][a]

    def drop_old_edges(self, winner: int) -> None:
        old = [other for other, age in self.ages[winner].items() if age > self.options.max_age]
        for other in old:
            self.unlink(winner, other)
        if old:
            self.drop_lone_nodes()

    def drop_idle_nodes(self) -> None:
        for node in np.flatnonzero(self.steps - self.last_active > self.patience).tolist():
            for other in list(self.ages[node]):
                self.unlink(node, other)
        self.drop_lone_nodes()

    def drop_lone_nodes(self) -> None:
        kept = [node for node, others in enumerate(self.ages) if others]
        number = {node: i for i, node in enumerate(kept)}
        self.ages = [{number[b]: age for b, age in self.ages[a].items()} for a in kept]
        self.encoded, self.clusters = self.encoded[kept], self.clusters[kept]
        self.errors, self.last_active = self.errors[kept], self.last_active[kept]

    def insert(self) -> None:
        """Insert a node halfway between the node of highest error and its worst neighbour."""
        worst = int(self.errors.argmax())
        if self.errors[worst] == 0:
            return
        partner = max(sorted(self.ages[worst]), key=lambda other: self.errors[other])
        middle, added = self.encoded[[worst]], len(self.ages)
        self.metric.pull(middle, self.encoded[[partner]], np.array([0.5]))
        self.encoded = np.vstack([self.encoded, middle])
        self.ages.append({})
        self.clusters = np.append(self.clusters, self.clusters[worst])
        self.last_active = np.append(self.last_active, self.steps)
        self.errors[[worst, partner]] /= 2
        self.errors = np.append(self.errors, self.errors[worst])
        self.unlink(worst, partner)
        self.link(worst, added, 0)
        self.link(partner, added, 0)


def growing_gas_fit(
    X: Samples, options: GrowingOptions, execution: Execution = DEFAULT
) -> GrowingModel:
    """Grow a gas from two random rows, or from options.init."""
    check_growing_options(options)
    rows, seed = training_rows(X, options.init, options.space), options.training.random_seed
    encoded = (
        encode_prototypes(options.init, rows)
        if len(options.init)
        else random_start(Population(rows), 2, seed)
    )
    check_range("len(init)", len(encoded), 2, options.max_nodes)
    zeros = np.zeros(len(encoded), np.int64)
    model = GrowingModel(
        prototypes=NO_ROWS,
        labels=zeros,
        edges=edge_table(pairwise(range(len(encoded)))),
        node_clusters=zeros,
        loss_history=np.zeros(0),
        ages=zeros[1:],
        errors=np.zeros(len(encoded)),
        idle_steps=zeros,
        steps=0,
        rows_seen=0,
        scale=rows.boundary.scale,
    )
    given = options.training.max_iter
    count = default_epochs(options, rows) if given is None else given
    return GrowingGas(
        model, encoded, rows, options, Epochs(options.training, count, execution)
    ).run(projected_epochs(options, rows, count))


def growing_gas_resume(
    model: GrowingModel, X: Samples, options: GrowingOptions, execution: Execution = DEFAULT
) -> GrowingModel:
    """Continue training with one pass over new rows."""
    check_growing_options(options)
    rows = training_rows(X, model.prototypes, options.space, resumed=True)
    check_growing_model(model)
    prototype_rows("prototypes", model.prototypes, options.space).rescale(model.scale)
    rows.rescale(model.scale)
    epochs = Epochs(options.training, 1, execution, model.loss_history)
    return GrowingGas(model, encode_prototypes(model.prototypes, rows), rows, options, epochs).run()

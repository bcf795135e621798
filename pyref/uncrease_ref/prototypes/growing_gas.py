"""Growing Neural Gas (Fritzke, 1995).

There, edges age only when an end wins, so nodes that the data has left would stay for ever. Here
a node also goes once it has been idle for long.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices, Samples
from uncrease_ref.numeric.checks import (
    check_columns,
    check_finite,
    check_positive,
    check_range,
    check_rate,
)
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import ScaledRows, check_reach, unscale
from uncrease_ref.numeric.sums import blocked_mean
from uncrease_ref.prototypes.assignment import winners
from uncrease_ref.prototypes.edges import edge_set, edge_table
from uncrease_ref.prototypes.training import (
    NO_ROWS,
    Epochs,
    Training,
    check_samples,
    starting_rows,
    training_rows,
)
from uncrease_ref.spaces.movable_points import FlatPrototypes
from uncrease_ref.spaces.space import EUCLIDEAN


class GrowingOptions(NamedTuple):
    max_nodes: int = 100
    lr_winner: float = 0.1
    lr_neighbor: float = 0.01
    max_age: int = 50
    insert_interval: int = 100
    error_decay: float = 0.995
    init: Floats = NO_ROWS  # starting nodes, linked in a chain
    training: Training = Training()


class GrowingModel(NamedTuple):
    prototypes: Floats
    labels: Indices
    edges: Indices
    node_clusters: Indices
    loss_history: Floats

    # What growing_gas_resume needs.
    ages: Indices  # per edge
    errors: Floats  # per node, times scale^2
    idle_steps: Indices  # per node, since it was last one of the two nearest
    steps: int
    rows_seen: int  # by all calls, each row once per call
    scale: float


def check_growing_options(options: GrowingOptions) -> None:
    check_range("max_nodes", options.max_nodes, 2)
    check_rate("lr_winner", options.lr_winner)
    if options.lr_neighbor != 0:
        check_rate("lr_neighbor", options.lr_neighbor)
    check_range("max_age", options.max_age, 1)
    check_range("insert_interval", options.insert_interval, 1)
    check_rate("error_decay", options.error_decay)


class GrowingGas:
    def __init__(self, model: GrowingModel, options: GrowingOptions, rows: int) -> None:
        count = len(model.prototypes)
        check_range("len(prototypes)", count, 2)
        check_range("max_nodes", options.max_nodes, count)
        check_range("len(errors)", len(model.errors), count, count)
        check_range("len(idle_steps)", len(model.idle_steps), count, count)
        check_range("len(ages)", len(model.ages), len(model.edges), len(model.edges))
        self.options = options
        # Long enough that a node which serves one row per pass, or a fair share, always stays.
        self.patience = max(2 * rows, options.max_age * options.max_nodes)
        # With fewer rows a node, too few samples witness the edges, and clusters fall apart.
        self.most_nodes = min(options.max_nodes, model.rows_seen // 5)
        self.points = FlatPrototypes(model.prototypes * model.scale)
        self.errors = model.errors.copy()
        self.steps = model.steps
        self.last_active = model.steps - model.idle_steps
        self.ages: list[dict[int, int]] = [{} for _ in range(count)]  # by node and neighbour
        for (a, b), age in zip(edge_set(model.edges, count), model.ages.tolist(), strict=True):
            self.link(a, b, age)

    def step(self, sample: Floats) -> float:
        options = self.options
        [squares] = self.points.squared_distances(sample)
        winner, second = np.argsort(squares, kind="stable")[:2].tolist()

        for other, age in self.ages[winner].items():
            self.link(winner, other, age + 1)
        self.steps += 1
        self.last_active[[winner, second]] = self.steps
        self.errors[winner] += squares[winner]
        rates = [options.lr_winner] + [options.lr_neighbor] * len(self.ages[winner])
        self.points.pull(sample, np.array([winner, *self.ages[winner]]), np.array(rates))

        self.link(winner, second, 0)
        self.drop_old_edges(winner)
        if self.steps % options.insert_interval == 0:
            self.drop_idle_nodes()
            if len(self.ages) < self.most_nodes:
                self.insert()
        self.errors *= options.error_decay
        return float(squares[winner])

    def write(self, model: GrowingModel) -> GrowingModel:
        """Give the model in scaled units, and without the labels."""
        edges = edge_table((a, b) for a, others in enumerate(self.ages) for b in others if a < b)
        components = Components(len(self.ages))
        for a, b in edges.tolist():
            components.join(a, b)
        return model._replace(
            prototypes=self.points.points(),
            edges=edges,
            node_clusters=components.labels(),
            ages=np.array([self.ages[a][b] for a, b in edges.tolist()], np.int64),
            errors=self.errors,
            idle_steps=self.steps - self.last_active,
            steps=self.steps,
        )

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
        self.points.frames = self.points.frames[kept]
        self.errors, self.last_active = self.errors[kept], self.last_active[kept]

    def insert(self) -> None:
        """Add a node halfway between the node of highest error and its worst neighbour."""
        worst = int(self.errors.argmax())
        if self.errors[worst] == 0:
            return
        partner = max(sorted(self.ages[worst]), key=lambda other: self.errors[other])
        frames, added = self.points.frames, len(self.ages)
        self.points.frames = np.vstack([frames, (frames[worst] + frames[partner]) / 2 + 0.0])
        self.ages.append({})
        self.last_active = np.append(self.last_active, self.steps)
        self.errors[[worst, partner]] /= 2
        self.errors = np.append(self.errors, self.errors[worst])
        self.unlink(worst, partner)
        self.link(worst, added, 0)
        self.link(partner, added, 0)


def train_growing_gas(
    model: GrowingModel,
    resumed: bool,
    rows: ScaledRows,
    options: GrowingOptions,
    execution: Execution,
) -> GrowingModel:
    epochs = Epochs(
        options.training, model.loss_history if resumed else None, rows.scale, execution
    )
    model = model._replace(rows_seen=model.rows_seen + rows.rows)
    gas = GrowingGas(model, options, rows.rows)

    def train(epoch: int) -> float:
        return epochs.online(epoch, rows, lambda _, row: gas.step(row))

    def finish() -> float:
        nonlocal model
        model = gas.write(model)
        found = winners(model.prototypes, 0.0, rows)
        prototypes = unscale(model.prototypes, rows.scale)
        model = model._replace(prototypes=prototypes, labels=found.indices[:, 0])
        return blocked_mean(found.keys[:, 0])

    loss_history = epochs.run(train, finish)
    return model._replace(loss_history=loss_history)


def growing_gas_fit(
    X: Samples, options: GrowingOptions, execution: Execution = DEFAULT
) -> GrowingModel:
    """Grow a gas from two seeded rows, or from options.init."""
    check_growing_options(options)
    rows = training_rows(X, "init", options.init, EUCLIDEAN)
    start = options.init
    if not len(start):
        start = starting_rows(ScaledRows(X), 2, options.training.random_seed)
    count = len(start)
    check_range("len(init)", count, 2, options.max_nodes)
    zeros = np.zeros(count, np.int64)
    chain = edge_table(pairwise(range(count)))
    model = GrowingModel(
        start, zeros, chain, zeros, np.zeros(0), zeros[1:], np.zeros(count), zeros, 0, 0, rows.scale
    )
    return train_growing_gas(model, False, rows, options, execution)


def growing_gas_resume(
    model: GrowingModel, X: Samples, options: GrowingOptions, execution: Execution = DEFAULT
) -> GrowingModel:
    """Make one more pass, over new rows."""
    check_growing_options(options)
    check_positive("scale", model.scale)
    check_reach("prototypes", check_finite("prototypes", model.prototypes), model.scale)
    check_reach("X", check_samples("X", X, EUCLIDEAN), model.scale)
    check_columns("X", X, model.prototypes.shape[1])
    return train_growing_gas(model, True, ScaledRows(X, model.scale), options, execution)

"""The frame around every model's training: its rows, its start, its epochs and their order."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_not_empty, check_range
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_sample, random_uniform
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.sums import blocked_mean
from uncrease_ref.prototypes.engine.assignment import prototype_rows
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.spaces.columns import check_columns_observed
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space

NO_ROWS = np.zeros((0, 0))
DRAW_STREAMS = 2**61  # the first of the random streams that draw rows by weight


class Training(NamedTuple):
    max_iter: int = 100
    random_seed: int = 42
    callback: Callable[[int, float], bool] | None = None  # after each epoch; True stops


def training_rows(X: Samples, start: Floats, space: Space, resumed: bool = False) -> Rows:
    """Check X, and the starting prototypes if there are any, and scale X to suit both."""
    check_not_empty("X", X)
    rows = Rows("X", X, space)
    rows.check_some_weight()
    if not resumed:
        check_columns_observed(rows)
    if resumed or len(start):
        own = prototype_rows("prototypes" if resumed else "init", start, space, X.shape[1])
        rows.suit(max(rows.largest, own.largest))
    return rows


def random_start(population: Population, count: int, seed: int) -> Floats:
    """Take distinct seeded rows, which repeat only if there are too few. Means fill their gaps."""
    n = population.counted()
    rows = population.draw(random_sample(seed, 0, n, min(count, n)))
    encoded = rows.read(np.arange(count) % rows.size)
    if rows.has_missing:
        encoded = rows.metric.encode(np.where(np.isnan(encoded), population.means(), encoded))
    return encoded + 0.0


def draw_by_weight(rows: Rows, seed: int, stream: int) -> Indices:
    """Lay the weights end to end, and take the rows at evenly spaced marks, in ascending order.

    Equal weights get one mark each. A shuffle first keeps the marks out of step with the data.
    """
    counted = rows.counted()
    n = len(counted)
    counted = counted[random_sample(seed, stream, n, n)]
    ends = rows.weights[counted].cumsum()
    marks = (np.arange(n) + random_uniform(seed, stream + 1, 1)) * (ends[-1] / n)
    return np.sort(counted[np.minimum(np.searchsorted(ends, marks, "right"), n - 1)])


class Learner(ABC):
    """A model in training. Losses are in the user's units."""

    @abstractmethod
    def train(self, epoch: int) -> float:
        """Run an epoch, and give the loss that it met on its way."""

    @abstractmethod
    def finish(self) -> float:
        """End the training, and give the loss of the final model."""


class Epochs:
    """Runs the epochs of one call: one if it resumes from a history, else training.max_iter."""

    def __init__(self, training: Training, history: Floats | None, execution: Execution) -> None:
        check_range("max_iter", training.max_iter, 1)
        self.training = training
        self.history: list[float] = [] if history is None else history.tolist()
        self.earlier = len(self.history)
        self.count = training.max_iter if history is None else 1
        self.execution = execution

    def run(self, learner: Learner) -> Floats:
        """Give the losses, in which the final model's stands for the last scheduled epoch."""
        callback = self.training.callback
        for epoch in range(self.count):
            self.report(epoch, 0, 1)
            met = learner.train(epoch)
            last = epoch + 1 == self.count
            self.history.append(learner.finish() if last else met)
            if callback and callback(self.earlier + epoch, self.history[-1]) and not last:
                learner.finish()
                break
        return np.array(self.history)

    def report(self, epoch: int, row: int, rows: int) -> None:
        self.execution.report("training", (epoch * rows + row) / (self.count * rows))

    def order(self, epoch: int, rows: Rows) -> Indices:
        """Shuffle as many visits as there are rows with weight, shared out by weight."""
        seed, stream, counted = self.training.random_seed, 1 + self.earlier + epoch, rows.counted()
        n = len(counted)
        if rows.is_weighted:
            counted = draw_by_weight(rows, seed, DRAW_STREAMS + 2 * stream)
        return counted[random_sample(seed, stream, n, n)]

    def online(self, epoch: int, rows: Rows, visit: Callable[[int, Floats], float]) -> float:
        """Call visit(step, frame) in the epoch's order, and average the keys that it returns."""
        order = self.order(epoch, rows)
        n = len(order)
        losses = np.zeros(n)
        for i, row in enumerate(order.tolist()):
            self.report(epoch, i, n)
            losses[i] = visit(epoch * n + i, rows.read(slice(row, row + 1)))
        return rows.boundary.loss(blocked_mean(losses))

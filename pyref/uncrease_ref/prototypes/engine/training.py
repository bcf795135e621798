"""What the training of all models shares: validation, random initialisation and the epoch loop."""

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
NO_LOSSES = np.zeros(0)
DRAW_STREAMS = 2**61  # the first of the random streams that draw rows by weight


class Training(NamedTuple):
    max_iter: int | None = None  # by default the schedule depends on the size of the data
    random_seed: int = 42
    callback: Callable[[int, float], bool] | None = None  # after each epoch; True stops


def training_rows(X: Samples, start: Floats, space: Space, resumed: bool = False) -> Rows:
    """Validate X and any starting prototypes, and pick a scale that suits both."""
    check_not_empty("X", X)
    rows = Rows("X", X, space)
    rows.check_some_weight()
    if not resumed:
        check_columns_observed(rows)
    if resumed or len(start):
        own = prototype_rows("prototypes" if resumed else "init", start, space, X.shape[1])
        rows.choose_scale(max(rows.largest, own.largest))
    return rows


def random_start(population: Population, count: int, seed: int) -> Floats:
    """Sample rows, with repeats only if there are too few. Column means fill missing values."""
    n = population.counted()
    rows = population.draw(random_sample(seed, 0, n, min(count, n)))
    encoded = rows.read(np.arange(count) % rows.size)
    if rows.has_missing:
        encoded = rows.metric.encode(np.where(np.isnan(encoded), population.means(), encoded))
    return encoded + 0.0


def draw_by_weight(rows: Rows, seed: int, stream: int) -> Indices:
    """Draw rows by systematic resampling, and return them in ascending order.

    With equal weights each row is drawn once. Shuffling first prevents aliasing with the order of
    the data.
    """
    counted = rows.counted()
    n = len(counted)
    counted = counted[random_sample(seed, stream, n, n)]
    ends = rows.weights[counted].cumsum()
    marks = (np.arange(n) + random_uniform(seed, stream + 1, 1)) * (ends[-1] / n)
    return np.sort(counted[np.minimum(np.searchsorted(ends, marks, "right"), n - 1)])


class Learner(ABC):
    """A model in training. Losses are in the data's units."""

    @abstractmethod
    def train(self, epoch: int) -> float:
        """Run one epoch, and return the mean loss measured during it."""

    @abstractmethod
    def finish(self) -> float:
        """End the training, and give the loss of the final model."""


class Epochs:
    """Runs the epochs of one call. Their numbering continues from the loss history."""

    def __init__(
        self, training: Training, count: int, execution: Execution, history: Floats = NO_LOSSES
    ) -> None:
        check_range("max_iter", count if training.max_iter is None else training.max_iter, 1)
        self.training = training
        self.history: list[float] = history.tolist()
        self.earlier = len(self.history)
        self.count = count
        self.execution = execution

    def run(self, learner: Learner) -> Floats:
        """Return the loss history. The last scheduled epoch records the loss of the final model."""
        callback = self.training.callback
        for epoch in range(self.count):
            self.report(epoch, 0, 1)
            running_loss = learner.train(epoch)
            last = epoch + 1 == self.count
            self.history.append(learner.finish() if last else running_loss)
            if callback and callback(self.earlier + epoch, self.history[-1]) and not last:
                learner.finish()
                break
        return np.array(self.history)

    def report(self, epoch: int, row: int, rows: int) -> None:
        self.execution.report("training", (epoch * rows + row) / (self.count * rows))

    def order(self, epoch: int, rows: Rows) -> Indices:
        """Return a random visiting order. Rows of nonzero weight are resampled by weight."""
        seed, stream, counted = self.training.random_seed, 1 + self.earlier + epoch, rows.counted()
        n = len(counted)
        if rows.is_weighted:
            counted = draw_by_weight(rows, seed, DRAW_STREAMS + 2 * stream)
        return counted[random_sample(seed, stream, n, n)]

    def online(self, epoch: int, rows: Rows, visit: Callable[[int, Floats], float]) -> float:
        """Call visit(position, encoded row) in the epoch's order, and average the losses."""
        order = self.order(epoch, rows)
        n = len(order)
        losses = np.zeros(n)
        for i, row in enumerate(order.tolist()):
            self.report(epoch, i, n)
            losses[i] = visit(i, rows.read(slice(row, row + 1)))
        return rows.boundary.loss(blocked_mean(losses))

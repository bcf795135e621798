"""The frame around every model's training: input checks, starting rows, epochs and shuffles."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, Samples
from uncrease_ref.numeric.checks import check_columns, check_finite, check_not_empty, check_range
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.numeric.scaling import ScaledRows, safe_scale
from uncrease_ref.numeric.sums import blocked_mean
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.space import Space

NO_ROWS = np.zeros((0, 0))


class Training(NamedTuple):
    max_iter: int = 100
    random_seed: int = 42
    callback: Callable[[int, float], bool] | None = None  # after each epoch; True stops


def check_samples(name: str, X: Samples, space: Space) -> float:
    """Check points of the space. Give their largest magnitude, or 0 on a manifold."""
    check_not_empty(name, X)
    if space.kind == "euclidean":
        return check_finite(name, X)
    make_geometry(space).check_points(name, X)
    return 0.0


def training_rows(X: Samples, name: str, start: Floats, space: Space) -> ScaledRows:
    """Check X, and the starting prototypes if there are any, and scale X to suit both."""
    largest = check_samples("X", X, space)
    if len(start):
        largest = max(largest, check_samples(name, start, space))
        check_columns(name, start, X.shape[1])
    return ScaledRows(X, safe_scale(largest))


def starting_rows(rows: ScaledRows, count: int, seed: int) -> Floats:
    """Take distinct seeded rows, which repeat only if there are too few."""
    return rows.read(np.resize(random_sample(seed, 0, rows.rows, min(count, rows.rows)), count))


class Epochs:
    """Runs the epochs of one call: one if it resumes from a history, else training.max_iter."""

    def __init__(
        self, training: Training, history: Floats | None, scale: float, execution: Execution
    ) -> None:
        check_range("max_iter", training.max_iter, 1)
        self.training = training
        self.history: list[float] = [] if history is None else history.tolist()
        self.earlier = len(self.history)
        self.count = training.max_iter if history is None else 1
        self.scale = scale
        self.execution = execution

    def run(self, train: Callable[[int], float], finish: Callable[[], float]) -> Floats:
        """Record the loss that train(epoch) met on its way.

        finish() ends the training, and gives the loss of the final model, which stands for the
        last scheduled epoch.
        """
        callback = self.training.callback
        for epoch in range(self.count):
            self.report(epoch, 0, 1)
            met = train(epoch)
            last = epoch + 1 == self.count
            self.history.append((finish() if last else met) / self.scale / self.scale)
            if callback and callback(self.earlier + epoch, self.history[-1]) and not last:
                finish()
                break
        return np.array(self.history)

    def shuffle(self, epoch: int, rows: int) -> Indices:
        return random_sample(self.training.random_seed, 1 + self.earlier + epoch, rows, rows)

    def report(self, epoch: int, row: int, rows: int) -> None:
        self.execution.report("training", (epoch * rows + row) / (self.count * rows))

    def online(self, epoch: int, rows: ScaledRows, visit: Callable[[int, Floats], float]) -> float:
        """Call visit(step, row) in a seeded shuffle, and give the mean of what it returns."""
        n = rows.rows
        losses = np.zeros(n)
        for i, row in enumerate(self.shuffle(epoch, n).tolist()):
            self.report(epoch, i, n)
            losses[i] = visit(epoch * n + i, rows.read(slice(row, row + 1)))
        return blocked_mean(losses)

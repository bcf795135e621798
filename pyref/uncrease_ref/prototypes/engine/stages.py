"""The stages of a fit: how many epochs it runs, and on which rows.

While the neighbourhood is wide, each prototype averages the rows of many others, so a small sample
orders the model as well as all rows do. Unless the user sets max_iter, a fit of more than a few
rows therefore trains on a coarse sample, then on a finer one that contains it, and only then on all
rows. The samples depend on the data alone.
"""

from typing import NamedTuple

from uncrease_ref.numeric.checks import check_range
from uncrease_ref.prototypes.engine.outlier_weights import Fringe
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.sample import spread_sample
from uncrease_ref.prototypes.engine.training import Training

# By default, data of up to SMALL_ROWS rows gets MOST_EPOCHS, which take about a tenth of a second.
MOST_EPOCHS = 100
SMALL_ROWS = 2000
# Rows per prototype. With half as many, maps follow the noise of the sample and become twisted.
COARSE_ROWS = 12
FINE_ROWS = 48
LEAST_SAMPLE = 4000  # it has a few rows of any cluster above a thousandth
# A uniform sample could miss the few rows that hold most of the weight. So there are samples only
# if no weight is more than this many times another. A sample's weighted mean is then as precise
# as the plain mean of at least 64% as many rows (Kish's effective sample size).
MOST_UNEQUAL = 4


class EpochCounts(NamedTuple):
    """The number of epochs in each stage."""

    coarse: int = 0
    fine: int = 0
    full: int = 1

    @property
    def early(self) -> int:
        return self.coarse + self.fine

    @property
    def total(self) -> int:
        return self.early + self.full


# With these counts and Momentum, the quantization error of a batch map is within 1% of that after
# 100 epochs on all rows.
USUAL_EPOCHS = EpochCounts(12, 10, 2)


def count_epochs(training: Training, rows: int, usual: EpochCounts) -> EpochCounts:
    """Return `usual`, unless max_iter is given or the data is small."""
    if training.max_iter is None and rows > SMALL_ROWS:
        return usual
    epochs = MOST_EPOCHS if training.max_iter is None else training.max_iter
    check_range("max_iter", epochs, 1)
    return EpochCounts(0, 0, epochs)


def has_similar_weights(population: Population) -> bool:
    lightest, heaviest = population.weight_range()
    return heaviest <= MOST_UNEQUAL * lightest


class Stages:
    """The rows of each stage.

    A stage uses all rows if its sample would be most of them, or if their weights differ widely.
    The samples are drawn from the rows as they are given, and then outliers are down-weighted.
    """

    def __init__(
        self, population: Population, prototypes: int, counts: EpochCounts, fringe: Fringe
    ) -> None:
        self.counts, self.full = counts, population.without_outliers(fringe)
        stages, source = [self.full, self.full], population
        sampled = counts.early and has_similar_weights(population)
        for i, per_prototype in enumerate((FINE_ROWS, COARSE_ROWS) if sampled else ()):
            size = max(LEAST_SAMPLE, per_prototype * prototypes)
            # Leaving out less than a third of the rows saves less than a second cache costs.
            if 3 * size <= 2 * population.counted():
                source = Population(spread_sample(source, size))
                stages[i] = source.without_outliers(fringe)
        self.fine, self.coarse = stages

    def of(self, epoch: int) -> Population:
        if epoch < self.counts.coarse:
            return self.coarse
        return self.fine if epoch < self.counts.early else self.full

    def steps_before(self, epoch: int) -> int:
        """Return the number of rows that online training visits before this epoch."""
        counts = self.counts
        return (
            min(epoch, counts.coarse) * self.coarse.counted()
            + min(max(epoch - counts.coarse, 0), counts.fine) * self.fine.counted()
            + max(epoch - counts.early, 0) * self.full.counted()
        )

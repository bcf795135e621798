"""The stages of a fit: how many epochs it runs, on which rows, and how precisely.

While the neighbourhood is wide, each prototype averages the rows of many others, so a small sample
orders the model as well as all rows do. Unless the user sets max_iter, a fit of more than a few
rows therefore trains on a coarse sample, then on a finer one that contains it, and only then on all
rows. The samples depend on the data alone.

Wide rows take two more shortcuts. The first epochs see only their leading axes, and the epochs find
best-matching units from rounded rows, where a test shows that this does no harm.
"""

from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.numeric.sums import column_means, ordered_sum, quotient
from uncrease_ref.prototypes.engine.axes import Projection, is_wide
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.epoch import EpochState, Rounding, state_of
from uncrease_ref.prototypes.engine.outlier_weights import OutlierRule, downweight_outliers
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.sample import spread_sample
from uncrease_ref.prototypes.engine.statistics import Statistics
from uncrease_ref.prototypes.engine.training import Training
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.search.rounded.nearest import nearest_rounded
from uncrease_ref.search.rounded.rounding import rounding_scale
from uncrease_ref.spaces.rows import Rows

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
# Rounding is tested on this many rows. It may add this share to their squared errors, on average.
TEST_ROWS = 256
ROUNDING_LOSS = 0.002


class EpochCounts(NamedTuple):
    """The number of epochs in each stage."""

    coarse: int = 0
    fine: int = 0
    full: int = 1
    projected: int = 0  # how many of the early epochs run on the leading axes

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


def can_project(population: Population, training: Training) -> bool:
    """Tell whether a fit may run its early epochs on the leading axes of a sample."""
    return training.max_iter is None and has_similar_weights(population) and is_wide(population)


def sample_size(per_prototype: int, prototypes: int, rows: int) -> int | None:
    """Leaving out less than a third of the rows saves less than a second cache costs."""
    size = max(LEAST_SAMPLE, per_prototype * prototypes)
    return None if 3 * size > 2 * rows else size


def harmless_rounding(rows: Rows, prototypes: int) -> Rounding:
    """Test rounding, with random rows in place of the prototypes.

    It fails the test where those are close together for their distance from the mean: in distant
    clusters, or if one column dwarfs the others.
    """
    if rows.size < prototypes + TEST_ROWS:
        return Rounding()
    drawn = random_sample(0, 5, rows.size, prototypes + TEST_ROWS)
    points, tested = rows.read(drawn[:prototypes]), rows.subset(drawn[prototypes:])
    origin = column_means(tested.read(slice(None)))
    rounding = Rounding(origin, rounding_scale(points, origin))
    winners = nearest_rounded(points, tested, 1, *rounding).indices[:, 0]
    found = rows.metric.pair_rdists(tested.read(slice(None)), points[winners])
    loss = ordered_sum(1 - quotient(nearest_of(points, tested, 1).rdists[:, 0], found, 1))
    return rounding if loss <= ROUNDING_LOSS * TEST_ROWS else Rounding()


class Stage:
    """The rows of some epochs: a sample, or all of them."""

    def __init__(self, population: Population) -> None:
        self.population, self.rows, self.counted = population, population.rows, population.counted
        self.rounding = Rounding()

    def gather_statistics(self, state: EpochState) -> tuple[Statistics, Indices]:
        return self.population.gather_statistics(state)

    def state_of(self, encoded: Floats, coupling: Coupling) -> EpochState:
        """Return a state for training on this stage."""
        return state_of(encoded, coupling, self.rows)._replace(rounding=self.rounding)


class ProjectedStages(Projection):
    """The coarse and the fine stage on the leading axes."""

    def __init__(self, sample: Rows, prototypes: int) -> None:
        super().__init__(sample)
        size = sample_size(COARSE_ROWS, prototypes, sample.size) or sample.size
        self.fine = Stage(Population(self.rows))
        self.coarse = Stage(Population(spread_sample(self.fine.population, size)))
        self.coarse.rounding = self.fine.rounding = harmless_rounding(self.rows, prototypes)


class Stages:
    """The rows of each stage.

    A stage uses all rows if its sample would be most of them, or if their weights differ widely.
    The samples are drawn from the rows as they are given, and then outliers are down-weighted.
    """

    def __init__(
        self,
        population: Population,
        prototypes: int,
        counts: EpochCounts,
        outlier_rule: OutlierRule,
    ) -> None:
        self.counts, self.full = counts, Stage(population.without_outliers(outlier_rule))
        stages, source = [self.full, self.full], population
        sampled = counts.early and has_similar_weights(population)
        for i, per_prototype in enumerate((FINE_ROWS, COARSE_ROWS) if sampled else ()):
            if size := sample_size(per_prototype, prototypes, population.counted()):
                source = Population(spread_sample(source, size))
                stages[i] = Stage(source.without_outliers(outlier_rule))
        self.fine, self.coarse = stages
        self.projected: ProjectedStages | None = None
        if counts.projected:
            sample = self.fine.rows
            if self.fine is self.full:
                sample = downweight_outliers(
                    spread_sample(population, population.counted()), outlier_rule
                )
            self.projected = ProjectedStages(sample, prototypes)
            self.fine.rounding = self.full.rounding = harmless_rounding(sample, prototypes)

    def of(self, epoch: int) -> Stage:
        if self.projected and epoch < self.counts.projected:
            return self.projected.coarse if epoch < self.counts.coarse else self.projected.fine
        if epoch < self.counts.coarse:
            return self.coarse
        return self.fine if epoch < self.counts.early else self.full

    def steps_before(self, epoch: int) -> int:
        """Return the number of rows that online training visits before this epoch."""
        counts = self.counts
        return (
            min(epoch, counts.coarse) * self.of(0).counted()
            + min(max(epoch - counts.coarse, 0), counts.fine) * self.fine.counted()
            + max(epoch - counts.early, 0) * self.full.counted()
        )

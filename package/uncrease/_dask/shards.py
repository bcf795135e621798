"""Split a Dask array into row ranges whose merged statistics match an in-memory pass exactly."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import dask.array as da
import numpy as np
from dask.base import compute, get_scheduler
from dask.delayed import delayed

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._dask import kept
from uncrease._dask.lazy import whole_rows
from uncrease._functions.metrics import flatten_points
from uncrease._io.cells import missing_as_nan
from uncrease._io.containers import unwrapped
from uncrease._io.samples import float_type
from uncrease._io.values import as_floats, as_matrix
from uncrease_ref import Floats, Indices

# The number of partial statistics that one task merges. It is a power of two, so that each task
# sums a complete subtree, and it is large because scheduling a task costs more than a dozen merges.
FAN_IN = 16

T = TypeVar("T")
Setting = tuple[str, int, ref.Space]  # the backend, its threads, and the space
Job = Callable[[Runner, ref.Samples], T]


def shard_length(largest_chunk: int) -> int:
    """Return the rows per shard: the largest subtree of the pairwise sum that fits in a chunk."""
    return ref.ROW_BLOCK << (max(1, largest_chunk // ref.ROW_BLOCK).bit_length() - 1)


def on_shard(job: Job[T], setting: Setting, first: int, cells: Any, weights: Any) -> T:
    backend, n_threads, space = setting
    try:
        cells = flatten_points("X", missing_as_nan("X", cells), space)
        narrow = float_type(cells) is np.float32
        rows = np.ascontiguousarray(cells, np.float32) if narrow else as_floats("X", cells)
        samples = (
            rows if weights is None else ref.Weighted(rows, as_floats("sample_weight", weights))
        )
        return job(Runner(backend, n_threads), samples)
    except ValueError as error:
        raise ValueError(f"counting from row {first}: {error}" if first else str(error)) from error


def merge_statistics(backend: str, *parts: ref.Statistics) -> ref.Statistics:
    return ref.tree_sum(parts, Runner(backend, 1).twin(ref.merge))


def accumulate_shard(
    fit: str, state: ref.EpochState, setting: Setting, first: int, cells: Any, weights: Any
) -> ref.Statistics:
    def job(run: Runner, samples: ref.Samples) -> ref.Statistics:
        accumulator = kept.take(cells, fit, run.twin(ref.Accumulator))
        statistics = run.execute(accumulator.accumulate, state, samples)
        kept.keep(cells, fit, accumulator)
        return statistics

    return on_shard(job, setting, first, cells, weights)


def release_everywhere(fit: str) -> None:
    """Free a fit's accumulators on every worker, since a chunk may have been copied to several."""
    kept.release(fit)
    with suppress(OSError, RuntimeError):  # a closed cluster has nothing left to free
        client: Any = getattr(get_scheduler(), "__self__", None)
        if hasattr(client, "run"):
            client.run(kept.release, fit, on_error="ignore")


def shard_census(space: ref.Space, run: Runner, samples: ref.Samples) -> ref.Census:
    return run(ref.census, samples, space)


def draw_from_shard(indices: Indices, run: Runner, samples: ref.Samples) -> ref.Drawn:
    return run.twin(ref.draw_rows)(samples, indices)


class Shards:
    """A Dask array and its weights, split into row ranges that are each processed by one task."""

    def __init__(
        self, X: Any, weights: Any, space: ref.Space, backend: str, n_threads: int | None
    ) -> None:
        X = whole_rows(X)
        if np.isnan(X.shape[0]):
            X = X.copy().compute_chunk_sizes()
        if not X.size:
            raise ValueError(f"X has shape {X.shape}, but needs at least one row and one column")
        as_matrix("X", flatten_points("X", np.zeros((1, *X.shape[1:]), X.dtype), space))
        self.backend, self.cols = backend, int(np.prod(X.shape[1:]))
        self.setting = backend, n_threads or 1, space  # Dask runs a task on each core
        length = shard_length(max(X.chunks[0]))
        self.array = X.rechunk({0: length}, method="tasks")
        blocks = self.array.to_delayed().ravel()
        parts: Any = [None] * len(blocks)
        if weights is not None:
            weights = da.asarray(unwrapped("sample_weight", weights))
            weights = weights.copy().compute_chunk_sizes() if np.isnan(weights.size) else weights
            if weights.shape not in ((), X.shape[:1]):
                raise ValueError(
                    f"sample_weight has shape {weights.shape}, but needs one weight for each of"
                    f" the {len(X)} rows"
                )
            parts = (
                da.broadcast_to(weights, X.shape[:1]).rechunk(length, method="tasks").to_delayed()
            )
        self.runs = list(zip(range(0, len(X), length), blocks, parts, strict=True))

    def task(self, job: Job[Any], run: tuple[int, Any, Any]) -> Any:
        return delayed(partial(on_shard, job, self.setting), pure=False)(*run)

    def each(self, job: Job[T]) -> list[T]:
        return list(compute(*(self.task(job, run) for run in self.runs)))

    def total(self, job: Job[ref.Statistics]) -> ref.Statistics:
        return self.merge_over_shards(partial(on_shard, job))

    def merge_over_shards(self, function: Callable[..., ref.Statistics]) -> ref.Statistics:
        """Merge the statistics on the workers, so that only the total is sent to the client."""
        part = delayed(partial(function, self.setting), pure=False)
        add = delayed(partial(merge_statistics, self.backend), pure=False)
        sums = [part(*run) for run in self.runs]
        while len(sums) > 1:
            sums = [add(*sums[at : at + FAN_IN]) for at in range(0, len(sums), FAN_IN)]
        result: ref.Statistics = sums[0].compute()
        return result

    @contextmanager
    def remote(self, space: ref.Space) -> Iterator[ref.RemoteRows]:
        """Yield the rows for one fit, and free the workers' caches afterwards, even on failure."""
        each = self.each(partial(shard_census, space))
        counts, largest, has_missing, lightest, heaviest = zip(*each, strict=True)
        starts = np.cumsum([0, *counts])

        def draw(indices: Indices) -> ref.Drawn:
            owners = np.searchsorted(starts, indices, "right") - 1
            jobs = (
                (at, partial(draw_from_shard, indices[owners == at] - starts[at]))
                for at in np.unique(owners)
            )
            parts = compute(*(self.task(job, self.runs[at]) for at, job in jobs))
            order = np.argsort(np.argsort(owners, kind="stable"))
            rows: list[Floats] = [np.concatenate(part)[order] for part in zip(*parts, strict=True)]
            return ref.Drawn(*rows)

        fit = uuid.uuid4().hex
        census = ref.Census(
            sum(counts), max(largest), any(has_missing), min(lightest), max(heaviest)
        )
        try:
            yield ref.RemoteRows(
                census,
                draw,
                lambda state: self.merge_over_shards(partial(accumulate_shard, fit, state)),
            )
        finally:
            release_everywhere(fit)

"""What the graph repair gains, what harm it does, and what it costs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import folded_sheets
import inputs
from inputs import Array
from isomap_speed import disparity, ours, roll, trust
from workload import Peer, Workload

SEEDS = range(2000, 2003)  # none of these was used to tune the repair's constants
MOST_ROWS = 5000  # scikit-learn takes from a minute to over a quarter of an hour on each larger one

Job = tuple[Array, int]  # the rows, and the number of dimensions
Comparison = Callable[[Array, Array, Array], bool]  # takes the rows and two embeddings of them


def cases(*groups: dict[str, folded_sheets.Shape]) -> list[folded_sheets.Case]:
    makers = [make for group in groups for make in group.values()]
    made = (make(np.random.default_rng(seed)) for make in makers for seed in SEEDS)
    return [case for case in made if len(case[0]) <= MOST_ROWS]


def embedder(library: str, **options: Any) -> folded_sheets.Embed:
    from sklearn.manifold import Isomap

    from uncrease import LandmarkIsomap

    estimator = LandmarkIsomap if library == "uncrease" else Isomap
    return lambda X, d: np.asarray(estimator(n_components=d, **options).fit_transform(X))


def judge(data: list[folded_sheets.Case], **options: Any) -> Callable[[], Any]:
    embed, holds = embedder(**options), {1: folded_sheets.is_closed, 2: folded_sheets.is_unrolled}
    return lambda: [holds[truth.ndim](embed, X, truth) for X, truth in data]


def share(_: Any, right: list[bool]) -> str:
    return f"{sum(right)} of {len(right)} right, {np.mean(right):.0%}"


def flat_jobs() -> list[Job]:
    sizes = [(n, seed) for n in (200, 400, 1000) for seed in range(SEEDS[0], SEEDS[0] + 20)]
    made = (
        make(n, np.random.default_rng([n, s]))
        for make in folded_sheets.FLAT.values()
        for n, s in sizes
    )
    return [(X, X.shape[1]) for X in made]


def real_jobs(load: Callable[[], dict[str, Array]]) -> list[Job]:
    return [(X, d) for X in load().values() for d in (2, 3) if d <= X.shape[1]]


def embed_all(jobs: list[Job], **options: Any) -> Callable[[], Any]:
    embed = embedder(**options)
    return lambda: [embed(*job) for job in jobs]


def beside_textbook(is_worse: Comparison, jobs: list[Job], embeddings: list[Array]) -> str:
    textbook = embed_all(jobs, library="uncrease", repair=False)()
    triples = [(X, Y, T) for (X, _), Y, T in zip(jobs, embeddings, textbook, strict=True)]
    worse = sum(is_worse(X, Y, T) for X, Y, T in triples)
    better = sum(is_worse(X, T, Y) for X, Y, T in triples)
    return f"{worse} of {len(jobs)} clearly worse than repair=False, {better} clearly better"


def is_more_distorted(X: Array, Y: Array, other: Array) -> bool:
    return folded_sheets.distortion(X, Y) > 1.25 * folded_sheets.distortion(X, other) + 0.01


def beside_peers(name: str, data: Callable[[], Any], quality: Any, contender: Any) -> Workload:
    peers = {
        "repair=False": Peer(partial(contender, library="uncrease", repair=False)),
        "scikit-learn": Peer(partial(contender, library="scikit-learn"), once=True),
    }
    return Workload(f"shapes/{name}", data, quality, partial(contender, library="uncrease"), peers)


def dirty_roll(n: int) -> folded_sheets.Case:
    return folded_sheets.roll(n, noise=0.6, outliers=0.01)(np.random.default_rng(0))


def on_dirty(data: folded_sheets.Case, **options: Any) -> Callable[[], Any]:
    return ours(data[0], n_neighbors=17, **options)


def dirty_disparity(data: folded_sheets.Case, Y: Array) -> str:
    from scipy.spatial import procrustes

    return f"disparity {procrustes(data[1], Y[: len(data[1])])[2]:.2e}"


def row_by_row(X: Array) -> Callable[[], Any]:
    from uncrease import LandmarkIsomap

    model = LandmarkIsomap(backend="native").fit(X)
    return lambda: np.vstack([model.transform(X[r : r + 1]) for r in range(1000)])


WORKLOADS = [
    *(
        beside_peers(name, partial(cases, *groups), share, judge)
        for name, groups in {
            "folds": [folded_sheets.FOLDS],
            "unseen-folds": [folded_sheets.UNSEEN_FOLDS],
            "loops": [folded_sheets.LOOPS, folded_sheets.UNSEEN_LOOPS],
        }.items()
    ),
    beside_peers("flat", flat_jobs, partial(beside_textbook, folded_sheets.is_harmed), embed_all),
    *(
        beside_peers(
            name, partial(real_jobs, load), partial(beside_textbook, is_more_distorted), embed_all
        )
        for name, load in [
            ("real-tables", inputs.public_tables),
            ("turned-digits", inputs.turned_digits),
        ]
    ),
    Workload(
        "repair/roll-100k",
        roll(100_000),
        disparity,
        ours,
        {"repair=False": Peer(partial(ours, repair=False), 1 / 1.2, paired=True)},
    ),
    Workload(
        "repair/mnist",
        inputs.mnist,
        trust,
        partial(ours, d=10),
        {"repair=False": Peer(partial(ours, d=10, repair=False), 1 / 1.2, paired=True)},
    ),
    *(
        Workload(
            f"repair/{name}-{n // 1000}k",
            partial(dirty_roll, n),
            dirty_disparity,
            partial(on_dirty, n_landmarks=count),
            {"repair=False": Peer(partial(on_dirty, n_landmarks=count, repair=False))},
            tenth=f"repair/{name}-{n // 10_000}k",
        )
        # With four landmarks, the time is almost all spent on the graph and its repair.
        for name, count, sizes in [
            ("dirty-roll", 512, [10_000, 100_000]),
            ("dirty-graph", 4, [10_000, 100_000, 1_000_000]),
        ]
        for n in sizes
    ),
    *(
        Workload(
            f"scale/isomap-transform-{n // 1000}k",
            roll(n),
            lambda X, Y: disparity(X[: len(Y)], Y),
            row_by_row,
            tenth=f"scale/isomap-transform-{n // 10_000}k",
            most_growth=3,
        )
        for n in (30_000, 300_000)
    ),
]

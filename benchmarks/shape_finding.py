"""find_shape beside estimators of the dimension, persistent homology and diffusion pseudotime.

The trajectories come with no package. To run them, set UNCREASE_BENCHMARK_DATA to a folder with
cells/endocrine.npz, cells/worm_embryo.npz and arrays/guo.npz. Each holds the rows as X, and the
stages as y, or for the worm as time.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

import known_shapes
from inputs import Array
from known_shapes import Known
from workload import Contender, Peer, Workload

FOLDER = os.environ.get("UNCREASE_BENCHMARK_DATA")
Answer = dict[str, Any]  # some of the name, the dimension and the number of loops
Trajectory = tuple[Array, Array, int]  # the rows, their stages, and a row of the first stage


def each(answer: Callable[..., Any], warm_up: bool = False) -> Contender:
    def prepare(cases: list[Any]) -> Callable[[], list[Any]]:
        if warm_up:
            answer(cases[0])
        return lambda: [answer(case) for case in cases]

    return prepare


def our_answer(case: Known) -> Answer:
    from uncrease import find_shape

    return vars(find_shape(case.rows, backend="native"))


def estimator(name: str) -> Peer:
    def answer(case: Known) -> Answer:
        import skdim

        return {"dimension": round(float(getattr(skdim.id, name)().fit(case.rows).dimension_))}

    return Peer(each(answer, warm_up=True))


def ripser_loops(case: Known) -> Answer:
    """Count the bars that last to twice their birth, on 200 farthest points."""
    from ripser import ripser

    births, deaths = ripser(case.rows, n_perm=min(200, len(case.rows)))["dgms"][1].T
    return {"n_loops": int((deaths > 2 * births).sum())}


def answers_right(cases: list[Known], answers: list[Answer]) -> str:
    scores = []
    for key in (key for key in Known._fields if key in answers[0]):
        pairs = [(getattr(c, key), a[key]) for c, a in zip(cases, answers, strict=True)]
        pairs = [pair for pair in pairs if key != "dimension" or pair[0]]
        scores.append(f"{key} {sum(a == b for a, b in pairs)} of {len(pairs)}")
    return ", ".join(scores)


def invented(cases: list[Known], answers: list[Answer]) -> str:
    count = sum(a["n_loops"] or a.get("name", "none") not in ("none", "clusters") for a in answers)
    return f"{count} of {len(cases)} get a loop or a shape"


def trajectories() -> list[Trajectory]:
    """Give each data set with six roots, which are spread over the rows of its first stage."""
    order = {"Ductal": 0, "Ngn3 low EP": 1, "Ngn3 high EP": 2, "Pre-endocrine": 3}
    cells, worm, guo = (
        np.load(Path(FOLDER or "") / f"{name}.npz")
        for name in ("cells/endocrine", "cells/worm_embryo", "arrays/guo")
    )
    stages = np.array([order.get(name, 4) for name in cells["y"]])
    return [
        (X, y, int(first[len(first) * i // 6]))
        for X, y in ((cells["X"], stages), (worm["X"], worm["time"]), (guo["X"], guo["y"]))
        for first in [np.flatnonzero(y == y.min())]
        for i in range(6)
    ]


def our_position(case: Trajectory) -> Any:
    from uncrease import find_shape

    return find_shape(case[0], root=case[2], backend="native").position


def diffusion_pseudotime(case: Trajectory) -> Any:
    import scanpy

    adata = scanpy.AnnData(case[0].astype(np.float32), uns={"iroot": case[2]})
    scanpy.pp.neighbors(adata, use_rep="X")
    scanpy.tl.diffmap(adata)
    scanpy.tl.dpt(adata)
    return adata.obs["dpt_pseudotime"].to_numpy()


def correlations(cases: list[Trajectory], positions: list[Array]) -> str:
    scores = [spearmanr(c[1], found).statistic for c, found in zip(cases, positions, strict=True)]
    return "Spearman " + ", ".join(f"{mean:.2f}" for mean in np.reshape(scores, (3, -1)).mean(1))


def figures(name: str, **options: Any) -> Workload:
    peers = {name: estimator(name) for name in ("TwoNN", "MLE", "lPCA")}
    peers["ripser"] = Peer(each(ripser_loops, warm_up=True))
    data = lambda: known_shapes.shapes(**options)  # noqa: E731
    return Workload(f"topology/{name}", data, answers_right, each(our_answer, True), peers)


WORKLOADS = [
    figures("figures"),
    figures("no-noise", noise=0),
    *(figures(f"noise-{noise}", noise=noise) for noise in (0.1, 0.15, 0.2)),
    *(figures(f"rows-{n}", n=n) for n in (100, 200, 500)),
    figures("rows-100k", n=100_000, seeds=range(1)),
    Workload(
        "topology/nothing",
        known_shapes.without_structure,
        invented,
        each(our_answer, True),
        {"ripser": Peer(each(ripser_loops, True))},
    ),
]
if FOLDER:
    peers = {"scanpy's diffusion pseudotime": Peer(each(diffusion_pseudotime, True))}
    ours = each(our_position, True)
    WORKLOADS.append(Workload("topology/pseudotime", trajectories, correlations, ours, peers))

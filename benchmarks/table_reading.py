"""Reading a large CSV compared with pandas, and a complete `uncrease map` of that file."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from workload import Peer, Workload


def large_csv() -> Path:
    """Write a 200 MB file: a million rows of an id and ten full-precision numbers."""
    import pyarrow as pa
    from pyarrow import csv
    from sklearn.datasets import make_blobs

    path = Path(tempfile.gettempdir()) / "uncrease-benchmark.csv"
    if not path.exists():
        X, _ = make_blobs(1_000_000, 10, centers=20, random_state=0)
        columns = {"id": np.arange(len(X))} | {f"x{i}": cells for i, cells in enumerate(X.T)}
        csv.write_csv(pa.table(columns), path.with_suffix(".tmp"))
        path.with_suffix(".tmp").rename(path)
    return path


def read(path: Path) -> Callable[[], Any]:
    from uncrease.cli.files import read_data
    from uncrease.cli.main import build_parser

    return lambda: read_data(build_parser().parse_args(["verify", str(path)])).features


def with_pandas(path: Path) -> Callable[[], Any]:
    import pandas as pd

    return lambda: pd.read_csv(path, index_col=0)


def exact_share(path: Path, frame: Any) -> str:
    exact = np.loadtxt(path, delimiter=",", skiprows=1, max_rows=10_000)[:, 1:]
    return f"{(frame.to_numpy()[:10_000] == exact).mean():.0%} of the numbers exact"


def whole_map(path: Path) -> Callable[[], Any]:
    from uncrease.cli.main import main

    return lambda: main(["map", str(path), "-o", str(path.with_suffix(".html"))])


def report_size(path: Path, status: int) -> str:
    return "failed" if status else f"report {path.with_suffix('.html').stat().st_size / 1e6:.1f} MB"


WORKLOADS = [
    Workload("tables/read", large_csv, exact_share, read, {"pandas": Peer(with_pandas, 0.7)}),
    Workload("tables/map", large_csv, report_size, whole_map),
]

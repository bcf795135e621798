"""The time to write the explorer, beside that of its picture, and its speed in a browser."""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from workload import Workload

PAN = """async () => {
  const times = [];
  for (let frame = 0; frame < 100; frame++) {
    const start = performance.now();
    picture.moveBy(2, 1);
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return Math.max(...times.slice(1));
}"""


def rows_with_texts(count: int) -> tuple[Any, Any]:
    """Give 200 blobs in 32 columns, with twelve words, a class and a number for each row."""
    import pandas as pd

    rng = np.random.default_rng(0)
    topics = rng.integers(200, size=count)
    X = rng.normal(size=(200, 32))[topics] + rng.normal(0, 0.5, (count, 32))
    words = np.array(["".join(own) for own in rng.choice([*"abdegiklmnoprstu"], (5000, 6))], object)
    chosen = rng.zipf(1.3, (count, 12)) + 25 * topics[:, None] * (np.arange(12) < 4)
    texts = list(map(" ".join, words[chosen % 5000]))
    return X.astype(np.float32), pd.DataFrame(
        {"text": texts, "topic": topics.astype(str) + np.array("th", object), "score": X[:, 0]}
    )


def explorer(data: tuple[Any, Any]) -> Callable[[], Any]:
    from uncrease import explore

    return lambda: explore(*data, backend="native")


def measured(data: tuple[Any, Any], page: Any) -> str:
    from playwright.sync_api import sync_playwright

    from uncrease import GraphClustering, NeighborEmbedding, NeighborGraph

    times = [time.perf_counter()]
    graph = NeighborGraph().fit(data[0])
    times.append(time.perf_counter())
    for model in (NeighborEmbedding(), GraphClustering()):
        model.fit(graph)
        times.append(time.perf_counter())
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page.save(path := Path(folder) / "page.html")
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(path.as_uri())
        tab.wait_for_selector("#key *")
        opened, frame = tab.evaluate("performance.now()") / 1000, tab.evaluate(PAN)
    parts = "graph {:.1f} s, picture {:.1f} s, clusters {:.1f} s".format(*np.diff(times))
    size = len(page.html.encode()) / 1e6
    return f"{parts}; {size:.1f} MB, opens in {opened:.1f} s, slowest frame {frame:.0f} ms"


WORKLOADS = [
    Workload("explorer/10k", lambda: rows_with_texts(10_000), measured, explorer),
    Workload("explorer/100k", lambda: rows_with_texts(100_000), measured, explorer),
    Workload("explorer/1m", lambda: rows_with_texts(1_000_000), measured, explorer),
]

"""A batch SOM on two single-threaded Dask workers, compared with the same fit in memory."""

from collections.abc import Callable
from functools import partial
from typing import Any

import inputs
from inputs import Array
from prototype_speed import batch, map_errors
from workload import Peer, Workload


def on_workers(X: Array) -> Callable[[], Any]:
    import dask.array as da
    from distributed import Client, wait

    client = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    pieces = [X[first : first + 2**18] for first in range(0, len(X), 2**18)]
    placed = zip(client.scatter(pieces), pieces, strict=True)
    rows = da.concatenate([da.from_delayed(f, own.shape, own.dtype) for f, own in placed]).persist()
    wait(rows)
    fit = batch(rows)
    fit()  # so that the workers have done their imports
    return lambda: (fit(), client)[0]


WORKLOADS = [
    Workload(
        "dask/kohonen-4m",
        partial(inputs.blobs, 4_000_000),
        map_errors,
        on_workers,
        {"in memory": Peer(batch, 1 / 1.5)},
    )
]

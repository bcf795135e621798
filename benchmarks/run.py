"""Time uncrease and other libraries, and print ratios, added memory and quality as Markdown.

Each library runs in its own process, with two threads. Its time is the median of as many complete
fits as take two seconds, at most nine. Its memory is how far the first fit raises the resident
size of the process, which is measured on Linux only.
"""

import argparse
import ctypes
import functools
import json
import math
import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import clustering
import dask_training
import default_fits
import explorer_page
import gaps_and_outliers
import gas_quality
import graph_repair
import isomap_speed
import manifold_models
import neighbor_search
import picture_quality
import prototype_speed
import segment_stability
import shape_finding
import table_reading
import time_growth
import wide_rows
from workload import Peer, Workload

GROUPS = (
    "defaults",
    "wide",
    "growth",
    "peers",
    "neighbours",
    "pictures",
    "repair",
    "groups",
    "clusters",
    "topology",
    "explorer",
    "tables",
    "dask",
    "inputs",
    "scale",
    "hard",
    "shapes",
)
MODULES = (
    default_fits,
    wide_rows,
    time_growth,
    isomap_speed,
    neighbor_search,
    picture_quality,
    graph_repair,
    prototype_speed,
    gas_quality,
    clustering,
    shape_finding,
    explorer_page,
    table_reading,
    gaps_and_outliers,
    segment_stability,
    dask_training,
    manifold_models,
)
ALL = [w for rows in MODULES for w in rows.WORKLOADS]
WORKLOADS = {w.name: w for group in GROUPS for w in ALL if w.name.startswith(group)}


def timed(fit: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = fit()
    return time.perf_counter() - start, result


def peak_mib() -> float:
    """Return the peak resident size since the last call, and let it start anew."""
    if sys.platform != "linux":
        return math.nan
    ctypes.CDLL(None).malloc_trim(0)  # or a fit would reuse freed memory unseen
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    Path("/proc/self/clear_refs").write_text("5")
    return int(peak) / 2**10


def measure_here(workload: Workload, contender: str) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    peer = workload.peers.get(contender, Peer(workload.ours))
    data = workload.data()
    fit = peer.prepare(data)
    beside = workload.ours(data) if peer.paired else None
    times: list[float] = []
    ours: list[float] = []
    peak_mib()
    before, added = peak_mib(), math.nan
    while not times or (len(times) < 9 and (beside or sum(times) < 2) and not peer.once):
        result = None  # so that two results are never held at once
        if beside:
            ours.append(timed(beside)[0])
        seconds, result = timed(fit)
        added = added if times else peak_mib() - before
        times.append(seconds)
    return {
        "seconds": statistics.median(times),
        "ours": statistics.median(ours) if ours else None,
        "mib": added,
        "quality": workload.quality(data, result),
    }


@functools.cache
def measure(name: str, contender: str, timeout: float) -> dict[str, Any]:
    workload = WORKLOADS[name]
    # The two OpenBLAS settings pin an old kernel, which would slow the peers.
    environment = {
        k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    }
    environment |= {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    environment |= {"UNCREASE_SIMD": workload.simd} if workload.simd else {}
    command = [sys.executable, __file__, workload.name, "--contender", contender]
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, env=environment, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        return {"failure": f"stopped after {timeout:g} s"}
    if done.returncode != 0:
        reason = (done.stderr.strip().splitlines() or [f"exit code {done.returncode}"])[-1]
        return {"failure": f"failed: {reason[:80]}"}
    return dict(json.loads(done.stdout.splitlines()[-1]))


def verdict(text: str, met: bool) -> str:
    return f"{text} {'met' if met else '**missed**'}"


def print_row(name: str, contender: str, result: dict[str, Any], notes: list[str]) -> None:
    cells = ["", "", result.get("failure", "")]
    if "seconds" in result:
        cells = [f"{result['seconds']:.3g}", f"{result['mib']:.0f}", result["quality"]]
    print("|", " | ".join([name, contender, *cells, "; ".join(notes)]), "|", flush=True)


def run(workload: Workload, options: argparse.Namespace, times: dict[str, float]) -> None:
    ours, notes = measure(workload.name, "uncrease", 10 * options.timeout), []
    if "seconds" not in ours:
        print_row(workload.name, "uncrease", ours, notes)
        return
    times[workload.name] = ours["seconds"]
    if workload.tenth in times:
        growth = ours["seconds"] / times[workload.tenth]
        text = f"{growth:.1f}× a tenth of the size, limit {workload.most_growth:g}"
        notes.append(verdict(text, growth <= workload.most_growth))
    if limit := workload.memory_limit_mib:
        notes.append(verdict(f"limit {limit:g} MiB", ours["mib"] < limit))
    print_row(workload.name, "uncrease", ours, notes)

    for name, peer in workload.peers.items():
        if options.peers == "none" or (options.peers == "targets" and peer.target is None):
            continue
        timeout = options.timeout * (5 if peer.once else 1)
        theirs, notes = measure(workload.peers_from or workload.name, name, timeout), []
        if "seconds" in theirs:
            ratio = theirs["seconds"] / (theirs["ours"] or ours["seconds"])
            notes = [f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"]
            if peer.target is not None:
                notes = [verdict(f"{notes[0]}, target {peer.target:.3g}", ratio >= peer.target)]
        print_row("", name, theirs, notes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run the workloads whose name holds one of these")
    parser.add_argument("--peers", choices=("all", "targets", "none"), default="all")
    parser.add_argument(
        "--timeout", type=float, default=120, help="seconds per peer; those timed once get 5 times"
    )
    parser.add_argument("--contender", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.contender:
        print("\n" + json.dumps(measure_here(WORKLOADS[options.names[0]], options.contender)))
        return
    print("| Workload | Library | Seconds | Added MiB | Quality | Ratio |")
    print("| --- | --- | --: | --: | --- | --- |")
    times: dict[str, float] = {}
    for name, workload in WORKLOADS.items():
        if any(part in name for part in options.names or [""]):
            run(workload, options, times)


if __name__ == "__main__":
    main()

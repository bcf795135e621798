"""Thread and memory limits are respected, and long calls report progress and can be cancelled."""

import itertools
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import uncrease
import uncrease_ref as ref
from helpers import run_python
from uncrease._backend import Runner, memory, native_module, threads


@pytest.fixture
def eight_cores(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)  # joblib is what reports a CPU quota
    threads.usable_cores.cache_clear()
    yield
    threads.usable_cores.cache_clear()


def count(n_threads=None):
    return Runner("reference", n_threads).n_threads


@pytest.mark.usefixtures("eight_cores")
def test_threads_count_as_in_scikit_learn(monkeypatch):
    assert [count(n) for n in (None, -1, -2, -99, 3, 20)] == [8, 8, 7, 1, 3, 20]
    for text, expected in (("3", 3), ("2,1", 2), ("64", 8), ("", 8), ("0", 8)):
        monkeypatch.setenv("OMP_NUM_THREADS", text)
        assert count() == expected


@pytest.mark.native
@pytest.mark.usefixtures("eight_cores")
def test_threadpool_limits_apply_only_inside_their_block():
    assert [pool["num_threads"] for pool in threadpool_info() if pool["prefix"] == "_native"] == [8]
    with threadpool_limits(3):
        with threadpool_limits(1, user_api="openmp"):
            assert (count(), count(-1), count(2)) == (1, 1, 2)
        assert count() == 3
    with threadpool_limits(1, user_api="blas"):
        assert count() == 8


@pytest.mark.native
@pytest.mark.usefixtures("eight_cores")
@pytest.mark.parametrize(("first", "second"), [(1, 1), (2, 5), (5, 2)])
def test_limits_that_overlap_in_two_threads_each_end_with_their_block(first, second):
    with ThreadPoolExecutor(1) as other:
        with threadpool_limits(first, user_api="openmp"):
            assert other.submit(count).result() == first
            later = other.submit(threadpool_limits, second, user_api="openmp").result()
            assert count() == min(first, second)
        assert other.submit(count).result() == second
        other.submit(later.restore_original_limits).result()
        assert (count(), other.submit(count).result()) == (8, 8)


@pytest.mark.native
def test_a_limit_that_is_set_before_the_first_fit_holds():
    done = run_python("""
        import threadpoolctl, uncrease
        with threadpoolctl.threadpool_limits(1):
            print(uncrease._backend.Runner("auto", None).n_threads)
    """)
    assert done.stdout == "1\n", done.stderr


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or joblib.cpu_count() < 2, reason="needs two cores")
def test_a_binding_openmp_runtime_does_not_pin_our_threads():
    code = """
        import os, uncrease
        cores, before = lambda: len(os.sched_getaffinity(0)), len(os.sched_getaffinity(0))
        gas = uncrease.NeuralGas(1, max_iter=1, callback=lambda *_: print(cores() == before))
        print(cores(), gas.fit([[0]])._runner().n_threads > 1, cores())
    """
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    done = run_python(code, env=environment | {"OMP_PROC_BIND": "true"})
    assert done.stdout == "True\n1 True 1\n", done.stderr


UNLIMITED = "9223372036854771712"


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": "4096"}),
        ("0::/job/step", {"job/memory.max": "4096", "job/step/memory.max": "max"}),
        ("4:memory:/docker/unseen\n0::/", {"memory/memory.limit_in_bytes": "4096"}),
        (
            "5:cpu,cpuacct:/other\n4:memory:/slurm/job",
            {
                "memory/memory.limit_in_bytes": UNLIMITED,
                "memory/other/memory.limit_in_bytes": "1",
                "memory/slurm/job/memory.limit_in_bytes": "4096",
            },
        ),
    ],
)
def test_a_cgroups_memory_limit_is_found(tmp_path, membership, files):
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (named | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert min(memory.cgroup_limits(tmp_path)) == 4096


@pytest.mark.skipif(sys.platform == "win32", reason="has no cgroups")
def test_a_job_past_that_limit_is_refused_before_the_work(monkeypatch):
    monkeypatch.setattr(memory, "cgroup_limits", lambda _: [2**28])
    with pytest.raises(MemoryError, match=r"may use 0\.2 GiB"):
        uncrease.LandmarkIsomap().fit(np.arange(200_000.0)[:, None])


@pytest.mark.slow
@pytest.mark.native
def test_progress_moves_through_a_long_fit():
    reports, X = [], np.random.default_rng(0).random((60_000, 24))
    hook = ref.Execution(1, progress=lambda stage, done: reports.append((stage, int(100 * done))))
    native_module().isomap_fit(X, ref.IsomapOptions(n_landmarks=128), hook)
    longest = max(len(list(run)) for _, run in itertools.groupby(reports))
    assert {"neighbours", "geodesics"} <= {stage for stage, _ in reports}
    assert longest < len(reports) / 3


class CancelledError(Exception):
    pass


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize(
    "call",
    [
        lambda core, run: core.manifold_belongs(ref.Space("spd", 2048), eye() + 1e-4, run),
        lambda core, run: core.manifold_belongs(ref.Space("rotations", 2048), eye(), run),
        lambda core, run: core.manifold_random_points(ref.Space("spd", 2048), 1, 0, run),
        lambda core, run: core.neural_gas_fit(line(), ref.GasOptions(500_000), run),
        lambda core, run: core.neural_gas_fit(
            line(), ref.GasOptions(500_000, algorithm="batch"), run
        ),
    ],
)
def test_one_huge_step_can_be_cancelled_from_within(call):
    # Ctrl-C is detected in the progress hook.
    calls = itertools.count(1)

    def hook(*_):
        if next(calls) == 6:
            raise CancelledError

    with pytest.raises(CancelledError):
        call(native_module(), ref.Execution(progress=hook))


def eye():
    return np.eye(2048).reshape(1, -1)


def line():
    return np.arange(500_000.0)[:, None]

"""Behaviour that needs a process of its own: imports, fallback, signals, forks and memory caps."""

import os
import sys
from pathlib import Path

import pytest

from helpers import run_python

pytestmark = pytest.mark.slow

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and rlimits")
WITHOUT_NATIVE = "import sys; sys.modules['uncrease._native'] = None\n"


def test_the_functions_need_numpy_alone():
    done = run_python("""
        import sys
        sys.modules.update(sklearn=None, scipy=None, tqdm=None, pandas=None, matplotlib=None)
        import uncrease
        for backend in ("auto", "reference"):
            print(uncrease.intrinsic_geodesic_embedding([[0], [2]], 1, backend=backend).tolist())
    """)
    assert done.stdout == "[[-1.0], [1.0]]\n" * 2, done.stderr


def test_auto_falls_back_with_one_warning_and_native_raises():
    code = """
import warnings, uncrease
warnings.simplefilter("always")
print(uncrease.native_available())
for _ in range(3):
    print(uncrease.farthest_point_landmarks([[0], [2]], 2))
uncrease.knn_graph([[0], [2]], 1, backend="native")
"""
    done = run_python(WITHOUT_NATIVE + code)
    assert done.stdout == "False\n" + "[0 1]\n" * 3
    assert done.stderr.count("C++ core is not available") == 1
    assert "ModuleNotFoundError: import of uncrease._native halted" in done.stderr


def test_the_reference_alone_matches_the_golden_hashes():
    done = run_python(WITHOUT_NATIVE + "import uncrease; assert uncrease.verify()")
    assert done.stdout.endswith(
        "0 differ (the reference alone, since the native core is not available)\n"
    )


@pytest.mark.native
@pytest.mark.parametrize(("level", "works"), [("scalar", True), ("mmx", False)])
def test_the_simd_level_can_be_forced(level, works):
    code = "import uncrease; uncrease.knn_graph([[0], [2]], 1)"
    done = run_python(code, env=os.environ | {"UNCREASE_SIMD": level})
    assert (done.returncode == 0) == works
    assert works or "SIMD level 'mmx' is not available here" in done.stderr


@posix
@pytest.mark.native
@pytest.mark.parametrize(
    "model",
    [
        "LandmarkIsomap(metric='manhattan')",
        "NeighborEmbedding(max_iter=10**9)",
        "NeuralGas(max_iter=10**9)",
        "GrowingNeuralGas(max_iter=10**9)",
        "HeskesSOM(init='random', max_iter=10**9)",
    ],
)
def test_ctrl_c_stops_a_long_fit(model):
    # Each fit would outlast run_python's timeout. The timer also needs the GIL to be released.
    done = run_python(f"""
        import os, signal, threading, numpy as np, uncrease
        signal.signal(signal.SIGINT, signal.default_int_handler)
        model, X = uncrease.{model}, np.random.default_rng(0).random((400_000, 40))
        threading.Timer(0.7, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            model.fit(X)
        except KeyboardInterrupt:
            print("stopped", [name for name in vars(model) if name.endswith("_")])
    """)
    assert done.stdout == "stopped []\n", done.stderr


@pytest.mark.native
@pytest.mark.parametrize("callback", ["None", "lambda *_: None"])
def test_python_can_exit_while_a_daemon_thread_fits(callback):
    done = run_python(f"""
        import threading, time, uncrease

        class SlowExit:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)

        lingering, gas = SlowExit(), uncrease.NeuralGas(max_iter=10**9, callback={callback})
        threading.Thread(target=gas.fit, args=([[0], [1]] * 999,), daemon=True).start()
        time.sleep(0.3)
    """)
    assert (done.returncode, done.stderr) == (0, "")


@posix
@pytest.mark.native
def test_every_estimator_works_after_a_fork():
    code = """
        import os, numpy as np
        from helpers import output_of, small_models

        def results():
            outputs = []
            for model, X, y in small_models().values():
                X, y = np.concatenate([X] * 30), y if y is None else np.tile(y, 30)
                outputs.append(output_of(model.set_params(n_threads=3).fit(X, y), X).tobytes())
            return outputs

        before = results()
        if os.fork() == 0:
            os._exit(0 if results() == before else 1)
        print(os.wait()[1])
    """
    done = run_python(code, cwd=Path(__file__).parent.parent)
    assert done.stdout == "0\n", done.stderr


@posix
def test_a_job_too_large_for_memory_is_rejected_with_its_size():
    done = run_python("""
        import resource, numpy as np, uncrease as u
        from uncrease.manifolds import SPD
        X = np.arange(200_000.0)[:, None]
        gas = u.NeuralGas(5000, max_iter=1, algorithm="batch").fit(X[:9])
        resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30, 4 * 2**30))
        for job in (
            lambda: u.LandmarkIsomap(n_landmarks=50_000).fit(X),
            lambda: u.LandmarkIsomap(n_neighbors=100_000).fit(X),
            lambda: u.intrinsic_geodesic_embedding(X[:2], 10**9),
            lambda: u.knn_graph(X, 10_000),
            lambda: u.landmark_geodesics(u.knn_graph(X[:1000], 1), [0] * 10**6),
            lambda: u.NeuralGas(10**9).fit(X),
            lambda: u.KohonenSOM(4000, 4000).fit(X),
            lambda: gas.transform(X),
            lambda: SPD(100).random_points(10**5),
            lambda: u.RiemannianSLNG(SPD(200), latent_dim=20_000).fit([np.eye(200)] * 2, [0, 1]),
        ):
            try:
                job()
            except MemoryError as error:
                print(error)
    """)
    lines = done.stdout.splitlines()
    assert len(lines) == 10, done.stderr
    assert all("GiB of memory, but this process may use 4.0 GiB" in line for line in lines)
    assert lines[7].startswith(
        "transform of 200,000 rows against 5,000 prototypes would need about 7.5"
    )


@posix
@pytest.mark.native
def test_a_mapped_float32_file_is_never_copied(tmp_path):
    # Read-only mappings don't count against RLIMIT_DATA; even a float32 copy would not fit.
    code = """
        import re, resource, numpy as np, uncrease
        np.lib.format.open_memmap("X.npy", "w+", "f4", (500_000, 128))[::1000] = 1
        X, som = np.load("X.npy", "r"), uncrease.KohonenSOM(3, 3, max_iter=1, n_threads=2)
        used = int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
        resource.setrlimit(resource.RLIMIT_DATA, (used + X.nbytes * 3 // 4,) * 2)
        print(som.fit(X).hit_counts(X).sum())
    """
    done = run_python(code, cwd=tmp_path)
    assert done.stdout == "500000\n", done.stderr

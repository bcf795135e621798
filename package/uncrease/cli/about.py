"""``uncrease info`` and ``uncrease demo``."""

import time
from argparse import Namespace
from pathlib import Path

import numpy as np

import uncrease
from uncrease._backend import backend_module, native_module
from uncrease_ref import Floats


def describe_backend(backend: str) -> str:
    module = backend_module(backend)
    if module.__name__ == "uncrease_ref":
        return "reference"
    return f"native (SIMD levels: {', '.join(module.simd_levels())})"


def info(arguments: Namespace) -> None:
    if not arguments.cmake_dir:
        print(f"uncrease {uncrease.__version__}, NumPy {np.__version__}")
        print(f"backend: {describe_backend('auto')}")
    elif uncrease.native_available():
        print(Path(str(native_module().__file__)).parent / "cpp" / "lib" / "cmake" / "uncrease")
    else:
        raise ImportError("this install has no C++ library; reinstall with a C++ compiler")


def demo(arguments: Namespace) -> None:
    from scipy.spatial import procrustes
    from sklearn.datasets import load_digits, make_swiss_roll
    from sklearn.manifold import trustworthiness

    def embed(name: str, X: Floats, d: int, repair: bool = True) -> "uncrease.LandmarkIsomap":
        model = uncrease.LandmarkIsomap(
            d, repair=repair, backend=arguments.backend, n_threads=arguments.threads
        )
        start = time.perf_counter()
        model.fit(X)
        seconds = time.perf_counter() - start
        print(f"{name}: {len(X):,} x {X.shape[1]} to {d} dimensions in {seconds:.3f} s")
        return model

    print(f"backend: {describe_backend(arguments.backend)}")
    digits = load_digits().data
    trust = trustworthiness(digits, embed("digits", digits, 10).embedding_)
    print(f"  trustworthiness {trust:.3f} (1 is perfect)")

    # The same random_state gives the same positions on the roll, with and without noise.
    clean, angle = make_swiss_roll(3000, random_state=0)
    sheet = np.column_stack([(angle * np.sqrt(1 + angle**2) + np.arcsinh(angle)) / 2, clean[:, 1]])
    noisy = make_swiss_roll(3000, noise=0.5, random_state=0)[0]
    outliers = np.random.default_rng(0).uniform(noisy.min(0), noisy.max(0), (90, 3))
    for name, repair in (("noisy swiss roll with outliers", True), ("without the repair", False)):
        model = embed(name, np.vstack([noisy, outliers]), 2, repair)
        disparity = procrustes(sheet, model.embedding_[:3000])[2]
        print(f"  {model.n_cut_} edges cut")
        print(f"  Procrustes disparity from the true sheet {disparity:.1e} (0 is perfect)")

"""``uncrease info``."""

from argparse import Namespace
from pathlib import Path

import numpy as np

import uncrease
from uncrease._backend import backend_module, native_module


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

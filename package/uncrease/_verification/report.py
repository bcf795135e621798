"""Run the verification cases on both backends, and report the results."""

import inspect
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import native_available, native_module
from uncrease._io.values import as_matrix
from uncrease._verification.cases import AREAS, built_in_data
from uncrease._verification.comparison import digest, first_difference
from uncrease_ref import Floats, check_finite, safe_scale

GOLDEN_FILE = Path(__file__).with_name("golden.json")
# A user's data is subsampled to this size, since the NumPy reference is slow.
MAX_ROWS = 300
MAX_COLUMNS = 256
THREAD_COUNTS = (1, 2, 5)


@dataclass(frozen=True)
class Check:
    """The outcome of one call in :func:`verify`.

    Attributes
    ----------
    name : str
        The name of the function and of the case.
    parity : {"ok", "differs", "skipped"}
        Whether the backends agree.
    golden : {"ok", "differs", "skipped"}
        Whether the hash of the result matches the recorded (golden) hash.
    hash : str
        The hash of the result.
    detail : str
        A description of the first difference, or an empty string.
    """

    name: str
    parity: str
    golden: str
    hash: str
    detail: str = ""


@dataclass(frozen=True)
class Report:
    """The result of :func:`verify`.

    A report prints as a table, and is truthy if no check found a difference.

    Attributes
    ----------
    checks : list of Check
        One entry for each call.
    simd_levels : list of str
        The SIMD levels that were tested. The list is empty without the C++ core.
    """

    checks: list[Check]
    simd_levels: list[str]  # empty without the native core

    @property
    def ok(self) -> bool:
        """Whether all checks passed."""
        return not any("differs" in (check.parity, check.golden) for check in self.checks)

    def __bool__(self) -> bool:
        return self.ok

    def to_json(self) -> str:
        """Return the report as JSON.

        Returns
        -------
        str
            A JSON object with ``ok``, ``checks`` and ``simd_levels``.
        """
        return json.dumps({"ok": self.ok, **asdict(self)}, indent=2)

    def __str__(self) -> str:
        rows = [Check("function", "parity", "golden", "hash"), *self.checks]
        width = max(len(row.name) for row in rows)
        lines = [
            f"{r.name:<{width}}  {r.parity:<7}  {r.golden:<7}  {r.detail}".rstrip() for r in rows
        ]
        failed = sum(bool(check.detail) for check in self.checks)
        scope = (
            f"native at {', '.join(self.simd_levels)}, on {THREAD_COUNTS} threads"
            if self.simd_levels
            else "the reference alone, since the native core is not available"
        )
        return "\n".join([*lines, f"{len(self.checks)} checks, {failed} differ ({scope})"])


def compare_backends(
    function: Callable[..., Any], arguments: tuple[Any, ...], expected: Any
) -> str | None:
    """Run the native function at each SIMD level and thread count. Return the first difference."""
    native = native_module()
    twin = getattr(native, function.__name__)
    if "execution" not in inspect.signature(function).parameters:
        return first_difference(twin(*arguments), expected)
    for level in native.simd_levels():
        for threads in THREAD_COUNTS:
            result = twin(*arguments, execution=ref.Execution(threads, level))
            if difference := first_difference(result, expected):
                return f"{difference} ({level}, {threads} threads)"
    return None


def run_checks(X: Floats, golden: dict[str, str] | None, suffix: str = "") -> list[Check]:
    checks, both = [], native_available()

    def call(variant: str, function: Callable[..., Any], *arguments: Any) -> Any:
        name = function.__name__ + (f" [{variant}]" if variant else "") + suffix
        with np.errstate(over="ignore", under="ignore"):
            result = function(*arguments)
        hashed, parity, golden_status, detail = digest(result), "skipped", "skipped", ""
        if golden is not None:
            golden_status = "ok" if golden.get(name) == hashed else "differs"
            detail = "" if golden_status == "ok" else f"hash {hashed}, expected {golden.get(name)}"
        if both:
            difference = compare_backends(function, arguments, result)
            parity, detail = ("differs", difference) if difference else ("ok", detail)
        checks.append(Check(name, parity, golden_status, hashed, detail))
        return result

    for area in AREAS:
        area(call, X)
    return checks


def bounded_sample(data: ArrayLike) -> Floats:
    """Take evenly spaced rows and columns, without copying the rest of a memory-mapped file."""
    whole = data if isinstance(data, np.ndarray) else as_matrix("data", data)
    if whole.ndim != 2 or whole.shape[0] < 2 or whole.shape[1] < 1:
        raise ValueError(f"data has shape {whole.shape}, but needs two rows and one column or more")
    if whole.dtype.kind == "f":
        check_finite("data", whole)
    rows, columns = (
        np.arange(min(size, most)) * size // min(size, most)
        for size, most in zip(whole.shape, (MAX_ROWS, MAX_COLUMNS), strict=True)
    )
    sample = as_matrix("data", whole[np.ix_(rows, columns)])
    # Scale huge values down, so that distances cannot overflow.
    return sample * min(1.0, safe_scale(check_finite("data", sample)))


def verify(data: ArrayLike | None = None, *, show: bool = True) -> Report:
    """Check that the C++ core and the NumPy reference give byte-identical results.

    Every backend function is run at each SIMD level, on 1, 2 and 5 threads. Results on the built-in
    inputs are also compared with recorded (golden) hashes. Without the C++ core, only the hashes
    are checked.

    Parameters
    ----------
    data : array-like of shape (n, p), optional
        Your own data to check as well. At most 300 rows and 256 columns of it are used.
    show : bool, default=True
        Whether to print the report.

    Returns
    -------
    Report
        The report, which is truthy if all checks passed. A failed check describes the first
        difference.

    Examples
    --------
    >>> verify(show=False).ok  # doctest: +SKIP
    True
    """
    sample = None if data is None else bounded_sample(data)
    checks = run_checks(built_in_data(), json.loads(GOLDEN_FILE.read_text(encoding="utf-8")))
    if sample is not None:
        checks += run_checks(sample, None, " on your data")
    report = Report(checks, native_module().simd_levels() if native_available() else [])
    if show:
        print(report)
    return report

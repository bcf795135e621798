"""How a call runs. Nothing here changes a bit of any result."""

from collections.abc import Callable
from typing import NamedTuple


class Execution(NamedTuple):
    """The settings of one call. The reference uses only the progress hook.

    It always searches by brute force, and finds shortest paths with Dijkstra's algorithm.
    """

    n_threads: int = 0
    simd: str = ""
    progress: Callable[[str, float], None] | None = None
    search_method: str = "auto"
    path_method: str = "auto"

    def report(self, stage: str, fraction: float) -> None:
        if self.progress is not None:
            self.progress(stage, fraction)


DEFAULT = Execution()


def simd_levels() -> list[str]:
    """List the SIMD levels of this backend, narrowest first."""
    return ["scalar"]

"""The progress bar of ``verbose=True``."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(shown: bool) -> Iterator[Callable[[str, float], None] | None]:
    """Yield a callback that takes the current stage and the fraction of it that is done."""
    if not shown:
        yield None
        return
    from tqdm import tqdm

    layout = "{desc:<11}{percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1.0, miniters=0, bar_format=layout) as bar:

        def show(stage: str, fraction: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.n = fraction
            bar.update(0)

        yield show
        bar.n = 1.0

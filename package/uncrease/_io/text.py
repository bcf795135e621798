"""Shortens users' text for plots and pages."""

from collections.abc import Sequence
from typing import Any

LONGEST_TEXT = 40
LONGEST_NAME = 200  # on a page, where it can wrap; that holds a survey's question


def shortened(text: Any, most: int = LONGEST_TEXT) -> str:
    whole = str(text)
    return whole if len(whole) <= most else whole[: most - 1] + "…"


def whole_name(name: Any) -> str:
    """Keep a name whole, or both its ends if it is very long."""
    text, half = str(name), LONGEST_NAME // 2
    return text if len(text) <= LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))


def told_apart(names: Sequence[Any], most: int = LONGEST_TEXT) -> list[str]:
    """Shorten names. Those that start alike lose that part, so that their difference shows."""
    whole = list(map(str, names))
    alike: dict[str, list[str]] = {}
    for name in whole:
        alike.setdefault(shortened(name, most), []).append(name)

    def one(name: str) -> str:
        others = [other for other in alike[shortened(name, most)] if other != name]
        if not others:
            return shortened(name, most)
        common = max(shared_start(name, other) for other in others)
        start = max(name.rfind(" ", 0, common) + 1, common - most // 4)
        return shortened(f"{name[: most // 4]}…{name[start:]}", most)

    return list(map(one, whole))

"""Shortens users' text for plots and reports."""

from typing import Any

LONGEST_TEXT = 40


def shortened(text: Any, most: int = LONGEST_TEXT) -> str:
    whole = str(text)
    return whole if len(whole) <= most else whole[: most - 1] + "…"

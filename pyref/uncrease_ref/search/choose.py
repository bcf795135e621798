"""The choice between the exact and the approximate search, which changes results."""

from uncrease_ref.spaces.space import Space


def is_large_and_wide(rows: int, cols: int) -> bool:
    """Tell whether neighbors="auto" should consider the approximate search.

    With fewer rows the exact search takes a few seconds at most, and with fewer columns it has a
    tree. With more columns, the dense centres of sparse rows would be too large.
    """
    return rows >= 32768 and 32 <= cols <= 4096


def picture_should_approximate(rows: int, cols: int, space: Space) -> bool:
    """Tell the same for a neighbour embedding, to which a few missed neighbours hardly matter.

    So it also approximates in as few columns as defeat a k-d tree.
    """
    suits = space.kind in ("euclidean", "cosine") and not space.ignore_missing
    return suits and cols > 8 and is_large_and_wide(rows, max(cols, 32))


def probes_are_few(probes: int, lists: int, asked: bool) -> bool:
    """Tell whether an approximate search that probes this many of its lists beats the exact one.

    The exact search compares each pair once, not twice, and the lists that are probed most are the
    large ones. So it is as fast as probing a quarter of the lists. Unasked, half of that is needed.
    """
    return probes * (4 if asked else 8) <= lists

"""The choice between the exact and the approximate search, which changes results."""


def is_large_and_wide(rows: int, cols: int) -> bool:
    """Tell whether neighbors="auto" should consider the approximate search.

    With fewer rows the exact search takes a few seconds at most, and with fewer columns it has a
    tree. With more columns, the dense centres of sparse rows would be too large.
    """
    return rows >= 32768 and 8 < cols <= 4096


def probes_are_few(probes: int, lists: int) -> bool:
    """Tell whether an approximate search that probes this many of its lists beats the exact one.

    The exact search compares each pair once, not twice, and the lists that are probed most are the
    large ones. So it is as fast as probing a quarter of the lists.
    """
    return 4 * probes <= lists

"""The choice between the exact and the approximate search, which changes results."""


def is_large_and_wide(rows: int, cols: int) -> bool:
    """Tell whether neighbors="auto" should search rows of this shape approximately.

    With fewer rows the exact search takes a second or so, unless they have over 128 columns. With
    fewer columns it has a tree, and more cannot be rounded.
    """
    return 8 < cols <= 4096 and (rows >= 32768 or rows * rows * cols >= 2**37)

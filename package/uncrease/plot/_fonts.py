"""Finds an installed font for text that the chosen one cannot write, such as Chinese names."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from matplotlib import font_manager
from matplotlib.text import Text

Parameters = ParamSpec("Parameters")
Drawn = TypeVar("Drawn")


def lacking(path: str, letters: frozenset[str]) -> frozenset[str]:
    font = font_manager.get_font(path)
    return frozenset(letter for letter in letters if not font.get_char_index(ord(letter)))


@functools.lru_cache(256)
def font_with(letters: frozenset[str]) -> str | None:
    """Return the family that has most of these letters, if any has one."""
    # Matplotlib's Last Resort font has a box for every letter.
    fonts = [f for f in font_manager.fontManager.ttflist if not f.name.startswith("Last Resort")]
    regular = (font for font in fonts if font.style == "normal" and font.weight in (400, 500))
    count, name = min((len(lacking(font.fname, letters)), font.name) for font in regular)
    return name if count < len(letters) else None


def legible(draw: Callable[Parameters, Drawn]) -> Callable[Parameters, Drawn]:
    """Make a plot add a second font to each text that needs one."""

    @functools.wraps(draw)
    def drawing(*arguments: Parameters.args, **options: Parameters.kwargs) -> Drawn:
        drawn: Any = draw(*arguments, **options)
        for text in drawn.figure.findobj(
            lambda a: isinstance(a, Text) and not a.get_text().isascii()
        ):
            own = font_manager.findfont(text.get_fontproperties())
            letters = lacking(own, frozenset(filter(str.isprintable, text.get_text())))
            if letters and (family := font_with(letters)) and family not in text.get_fontfamily():
                text.set_fontfamily([*text.get_fontfamily(), family])
        return drawn  # type: ignore[no-any-return]

    return drawing

"""Map values to colours, and draw the legend or colour bar (the "key") that explains them."""

import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import AsinhNorm, Normalize, to_rgba, to_rgba_array
from matplotlib.patches import Patch
from numpy.typing import NDArray

from uncrease._drawing.colours import MISSING, PALETTE, colour_classes, has_both_signs
from uncrease._io.cells import is_missing
from uncrease._io.containers import unwrapped
from uncrease._io.text import shortened, told_apart
from uncrease_ref import Floats, Indices


class Key(NamedTuple):
    """The colour of each value, from `classes` for categories or from `scale` for numbers."""

    colours: Floats  # RGBA
    classes: list[tuple[str, str]]  # (name, colour); for numbers, only the entry for missing values
    codes: Indices | None = None  # each value's index into `classes`
    scale: ScalarMappable | None = None


def literal(text: Any) -> str:
    """Shorten text, and escape dollar signs so that Matplotlib does not read them as math."""
    return shortened(text).replace("$", r"\$")


def literals(names: Sequence[Any]) -> list[str]:
    return list(map(literal, told_apart(names)))


def as_values(name: str, values: Any, count: int) -> NDArray[Any]:
    """Return a numeric or object array, in which a NaN among strings remains a missing value."""
    values = unwrapped(name, values)
    own = np.ma.asarray(values)
    if own.size != count:
        raise ValueError(f"{name} has {own.size} values, but needs {count}")
    if own.dtype.kind in "iuf" and not np.ma.is_masked(own):
        return np.asarray(own).ravel()
    return np.asarray(np.ma.asarray(values, object).filled(np.nan)).ravel()


def class_key(values: NDArray[Any], order: list[Any] | None = None) -> Key:
    classes, codes = colour_classes(values, order)
    return Key(to_rgba_array([colour for _, colour in classes])[codes], classes, codes)


def number_key(values: NDArray[Any], colours: str = "viridis", knee: float = 0) -> Key:
    """The scale is linear, or turns logarithmic at `knee`. Signed values change colour at 0."""
    known = np.ma.masked_invalid(values.astype(float))
    ends = (known.min(), known.max()) if known.count() else (0, 1)
    if colours == "viridis" and has_both_signs(known.compressed()):
        colours, ends = "coolwarm", (-np.abs(ends).max(), np.abs(ends).max())
    limits = AsinhNorm(knee, *ends) if knee else Normalize(*ends)
    scale = ScalarMappable(limits, colormaps[colours].with_extremes(bad=to_rgba(MISSING)))
    scale.set_array(known)
    missing = [("missing", MISSING)] * bool(np.ma.is_masked(known))
    return Key(scale.to_rgba(known), missing, scale=scale)


def key_for(values: NDArray[Any]) -> Key:
    """Use a colour scale for floats and for many distinct integers, and classes otherwise."""
    if values.dtype.kind == "f":
        return number_key(values)
    known = [value for value in set(values.tolist()) if not is_missing(value)]
    fractions = any(isinstance(value, float) for value in known)
    if all(isinstance(v, numbers.Real) for v in known) and (fractions or len(known) > len(PALETTE)):
        return number_key(np.array([np.nan if is_missing(v) else v for v in values.tolist()]))
    return class_key(values)


def ticks_of(scale: ScalarMappable) -> dict[str, Any]:
    """Return the options that give a compressed colour bar evenly spaced ticks."""
    if not isinstance(scale.norm, AsinhNorm):
        return {}
    ticks = [float(f"{scale.norm.inverse(at):.2g}") for at in np.linspace(0.08, 0.92, 4)]
    return {"ticks": ticks, "format": "{x:,g}"}


def add_key(ax: Axes, key: Key, title: str | None, below: bool = False, more: Any = ()) -> None:
    """Add a colour bar or a legend beside the Axes. `more` holds extra legend entries."""
    if key.scale is not None:
        place = "bottom" if below else "right"
        ax.figure.colorbar(
            key.scale,
            ax=ax,
            label=literal(title or ""),
            location=place,
            aspect=30,
            **ticks_of(key.scale),
        )
    handles = [*(Patch(color=colour) for _, colour in key.classes), *more]
    names = [*literals([name for name, _ in key.classes]), *(item.get_label() for item in more)]
    if not handles:
        return
    if key.scale is None:
        options: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
        options |= {"ncols": 1 + (len(names) > 12), "title": title and literal(title)}
    else:
        options = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": 2, "borderpad": 0}
    legend = ax.legend(
        handles, [" "] * len(names), frameon=False, handlelength=0.9, columnspacing=1, **options
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)  # set late, as Matplotlib may skip labels that start with "_"


def name_of(values: Any) -> str | None:
    name = getattr(values, "name", None)
    return None if name in (None, "") else str(name)

"""Fills a page's template, and saves or displays the result."""

import html
from pathlib import Path
from typing import Any

import jinja2

from uncrease._io.atomic import replacing
from uncrease._pages.shared.colours import RAMPS
from uncrease._tables.map.formatting import percent
from uncrease._version import VERSION

# A page without rows shows no figure that rests on fewer rows, as in official statistics.
ROWS_PER_FIGURE = 5


class Page:
    """A finished page, which a notebook displays."""

    def __init__(self, text: str) -> None:
        self.html = text.encode(errors="replace").decode()

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(self.html.encode())

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:860px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


def counted(count: int, noun: str = "row") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def render(template: str, data: dict[str, Any], **values: Any) -> Page:
    """`data` is for the page's scripts. All text in it and in `values` is escaped."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("uncrease._pages", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters |= {"percent": percent, "count": "{:,}".format, "counted": counted}
    data = data | {"ramps": RAMPS}
    return Page(templates.get_template(template).render(values, data=data, version=VERSION))

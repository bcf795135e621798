"""The documentation site: sphinx-build -W docs build/site."""

import warnings
from typing import Any

import uncrease

project, release = "uncrease", uncrease.__version__
extensions = [
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx_gallery.gen_gallery",
]
html_theme, html_title, html_show_copyright = "furo", f"uncrease {release}", False
templates_path, exclude_patterns = ["_templates"], ["_templates"]
default_role = "literal"
smartquotes = False  # so that a quoted choice can be copied
myst_heading_anchors = 3
autodoc_typehints = "none"  # the docstrings give the shapes too
numpydoc_show_class_members = False
sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "gallery_dirs": "gallery",
    "filename_pattern": r"\.py$",
    "within_subsection_order": "FileNameSortKey",
    "notebook_extensions": set(),
    "download_all_examples": False,
    "write_computation_times": False,
    "min_reported_time": 60,
    "capture_repr": (),
    "show_signature": False,
    "abort_on_example_error": True,
}
warnings.filterwarnings("error", module=r"__main__|uncrease")  # in the gallery's jobs, too


def is_plumbing(app: Any, what: str, name: str, member: Any, *_: Any) -> bool | None:
    """Leave out scikit-learn's routing methods, and fields that an Attributes section lists."""
    is_field = "Alias for field" in (getattr(member, "__doc__", None) or "")
    return is_field or name.endswith(("_request", "_routing")) or None


def setup(app: Any) -> None:
    app.connect("autodoc-skip-member", is_plumbing)

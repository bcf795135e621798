"""The examples of the manual run, and print what they show."""

import doctest
import re
from pathlib import Path

import matplotlib as mpl
import pytest
from matplotlib import pyplot

import uncrease
from uncrease.cli.main import main

mpl.use("agg")
pytestmark = pytest.mark.native

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page.name == "anndata.md":
        pytest.importorskip("anndata")
    session = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0
    pyplot.close("all")
    for command in re.findall(r"^\$ uncrease (.*)", "\n".join(blocks(page, "console")), re.M):
        assert main(command.split()) == 0, command
    for target in re.findall(r"\]\(([^):#]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_version_is_the_same_everywhere():
    for name in ("pyproject.toml", "CMakeLists.txt", "CHANGELOG.md"):
        assert uncrease.__version__ in (ROOT / name).read_text(encoding="utf-8")

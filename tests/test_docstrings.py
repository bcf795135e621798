"""Every public name has a valid docstring, and its examples run."""

import doctest
import importlib.util
import inspect
import pkgutil
import re
from pathlib import Path

import matplotlib as mpl
import pytest
from matplotlib import pyplot
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate

import uncrease
from uncrease import manifolds, plot

mpl.use("agg")

# Waived checks: the summary starts on the first line, and the extended summary and "See Also" are
# optional.
OPTIONAL = {"GL01", "ES01", "SA01"}
# Result types and base classes need no example, since users never construct them.
NEVER_MADE = {"Check", "Graph", "Manifold", "Mds", "Report", "SeedRace"}
# anndata requires pandas < 3, so the test extra omits it and CI installs it afterwards.
HAS_ANNDATA = importlib.util.find_spec("anndata") is not None
NAMES = [
    f"{module.__name__}.{name}"
    for module in (uncrease, manifolds, plot, *([uncrease.anndata] if HAS_ANNDATA else []))
    for name in module.__all__
    if name != "manifolds"
]


def faults(name, *waived):
    return [fault for fault in validate(name)["errors"] if fault[0] not in {*OPTIONAL, *waived}]


@pytest.mark.parametrize("name", NAMES)
def test_numpydoc_finds_no_fault(name):
    item = pkgutil.resolve_name(name)
    assert not faults(name, *(["EX01", "PR01"] if item.__name__ in NEVER_MADE else []))
    assert not re.search(r"(As for|those of) :class:", item.__doc__)
    for title, member in inspect.getmembers(item) if inspect.isclass(item) else ():
        own = getattr(member, "fget", member)
        if title[0] != "_" and getattr(own, "__module__", "").startswith("uncrease."):
            assert not faults(f"{name}.{title}", "EX01", "RT01" if own is not member else ""), title


@pytest.mark.parametrize("name", NAMES)
def test_the_defaults_are_those_of_the_signature(name):
    item = pkgutil.resolve_name(name)
    for entry in NumpyDocString(inspect.getdoc(item))["Parameters"]:
        if entry.name.startswith("**"):
            continue
        default = inspect.signature(item).parameters[entry.name].default
        if default is None:
            assert entry.type.endswith("optional"), entry.name
        elif default is not inspect.Parameter.empty:
            assert eval(entry.type.rpartition("default=")[2]) == default, entry.name


@pytest.mark.slow
@pytest.mark.native
def test_the_examples_run():
    found = pkgutil.walk_packages(uncrease.__path__, "uncrease.")
    left_out = ["__"] if HAS_ANNDATA else ["__", "anndata", "_cells"]
    left_out.append("._tables.read.")  # no examples, and on Python 3.10 no workbook reader
    names = [m.name for m in found if not any(part in m.name for part in left_out)]
    modules = map(importlib.import_module, names)
    results = [doctest.testmod(module) for module in modules]
    pyplot.close("all")
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 100


def test_each_public_cpp_call_has_a_comment():
    headers = list((Path(__file__).parent.parent / "cpp/include/uncrease").glob("*.hpp"))
    call = re.compile(r"^(.*)\n(?:template .*\n)?(?:inline )?[A-Z\w][\w:<>]* (\w+)\(", re.M)
    calls = [found for header in headers for found in call.findall(header.read_text("utf-8"))]
    assert len(calls) > 50
    assert [name for before, name in calls if not before.startswith("///")] == []

"""The source keeps to its layers."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
AREAS = [
    "numeric",
    "spaces",
    "search",
    "graph",
    "embedding",
    "clusters",
    "shape",
    "prototypes/engine",
    "prototypes",
    "files",
]


def python_imports(folder):
    """Give the project's modules that each module imports, inside functions too."""
    files = {
        ".".join(path.relative_to(folder.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in folder.rglob("*.py")
    }

    def imported(node):
        if isinstance(node, ast.Import):
            return [alias.name for alias in node.names]
        names = [f"{node.module}.{alias.name}" for alias in node.names]
        return [name if name in files else node.module for name in names]

    return {
        module: {
            name
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.Import | ast.ImportFrom)
            for name in imported(node)
            if name.startswith("uncrease")
        }
        for module, path in files.items()
    }


@pytest.mark.parametrize("folder", ["package/uncrease", "pyref/uncrease_ref"])
def test_there_is_no_import_cycle(folder):
    imports = python_imports(ROOT / folder)
    assert set(graphlib.TopologicalSorter(imports).static_order()) >= imports.keys()


def test_the_package_takes_the_reference_from_its_top_level():
    imported = set().union(*python_imports(ROOT / "package/uncrease").values())
    assert {name for name in imported if name.startswith("uncrease_ref")} == {"uncrease_ref"}


@pytest.mark.parametrize("folder", ["cpp/src", "pyref/uncrease_ref"])
def test_each_area_uses_only_those_before_it(folder):
    def level(path):
        return next((i for i, area in enumerate(AREAS) if path.startswith(area)), -1)

    for path in (ROOT / folder).glob("*/**/*.*p[py]" if "cpp" in folder else "*/**/*.py"):
        own = level(path.relative_to(ROOT / folder).as_posix())
        used = re.findall(r'(?:#include "|from uncrease_ref\.)([\w./]+)', path.read_text("utf-8"))
        assert all(level(name.replace(".", "/")) <= own for name in used), path


def test_each_stage_of_a_table_uses_only_those_before_it():
    stages = ["patterns", "read", "schema", "encoder", "map"]

    def stage(module):
        parts = module.split(".")
        return stages.index(parts[2]) if parts[1:2] == ["_tables"] and parts[2:] else -1

    for module, used in python_imports(ROOT / "package/uncrease").items():
        if stage(module) >= 0:
            assert max(map(stage, used), default=0) <= stage(module), module


def test_each_file_of_the_reference_has_a_twin_in_the_core():
    reference, core = ROOT / "pyref/uncrease_ref", ROOT / "cpp/src"
    twins = {path.relative_to(core).with_suffix("") for path in core.rglob("*.?pp")}
    files = {path.relative_to(reference).with_suffix("") for path in reference.rglob("[!_]*.py")}
    assert {path.name for path in files - twins} == {
        "execution",
        "neighbor_embedding",
        "space",
        "tridiagonal_qr",
    }

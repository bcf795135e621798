"""The native module's stubs match the reference's signatures. Run this file to regenerate them."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import uncrease_ref as ref

STUBS = Path(__file__).parent.parent / "package/uncrease/_native.pyi"
CLASSES = ("Accumulator", "IsomapProjector", "NeighborProjector")


def stub_of(node):
    if isinstance(node, ast.ClassDef):
        methods = [item for item in node.body if isinstance(item, ast.FunctionDef)]
        node.body = [stub_of(m) for m in methods if m.name[0] != "_" or m.name == "__init__"]
    else:
        node.body = [ast.Expr(ast.Constant(...))]
        node.args.defaults = [ast.Constant(...) for _ in node.args.defaults]
    node.decorator_list = []
    return node


def stubs():
    names = [n for n in ref.__all__ if n in CLASSES or inspect.isfunction(getattr(ref, n))]
    return [stub_of(ast.parse(inspect.getsource(getattr(ref, name))).body[0]) for name in names]


def test_the_stubs_are_up_to_date():
    nodes = ast.parse(STUBS.read_text(encoding="utf-8")).body
    written = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    assert list(map(ast.dump, written)) == list(map(ast.dump, stubs()))


if __name__ == "__main__":
    used = {n.id for node in stubs() for n in ast.walk(node) if isinstance(n, ast.Name)}
    lines = [
        "# Written by tests/test_stubs.py. uncrease_ref documents each function.",
        f"from uncrease_ref import {', '.join(sorted(used & set(dir(ref))))}",
        *map(ast.unparse, stubs()),
    ]
    STUBS.write_text("\n".join(lines) + "\n", encoding="utf-8")
    for action in (["format"], ["check", "--fix"]):
        subprocess.run([sys.executable, "-m", "ruff", *action, STUBS], check=True)

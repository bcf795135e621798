"""Print pip constraints that hold each dependency at the lower bound that pyproject.toml declares.

They cover the build and every extra that the package itself imports. The tools for tests, docs and
benchmarks are left free.
"""

from pathlib import Path

import tomllib
from packaging.requirements import Requirement

settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
extras = settings["project"]["optional-dependencies"]
lines = settings["build-system"]["requires"] + settings["project"]["dependencies"]
lines += [line for name in extras.keys() - {"test", "docs", "bench"} for line in extras[name]]
for requirement in map(Requirement, sorted(lines)):
    if requirement.name != "uncrease" and (not requirement.marker or requirement.marker.evaluate()):
        [least] = [own.version for own in requirement.specifier if own.operator in (">=", "==")]
        print(f"{requirement.name}=={least}")

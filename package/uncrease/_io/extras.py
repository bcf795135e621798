"""Import modules that need optional dependencies, naming the extra to install if they fail."""

import importlib
from types import ModuleType


def with_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"this needs {error.name}: install uncrease with its {extra!r} extra"
        ) from error

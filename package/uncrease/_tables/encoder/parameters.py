"""Checks the parameters that TableEncoder and TableMap share, and converts them for saving."""

from typing import Any

import numpy as np

from uncrease._io.values import as_flag, as_real
from uncrease._tables.schema.cells import plain
from uncrease._tables.schema.declared import ColumnOptions
from uncrease._tables.schema.frames import Table, as_names

WEIGHTS = 1e-6, 1e6  # Beyond this range, rounding would erase some columns from a distance.
PARAMETERS = (
    "columns",
    "ignore",
    "categories",
    "weights",
    "na_values",
    "compress",
    "decimal",
    "sentinels",
)


def checked_weights(table: Table, given: Any) -> dict[str, float]:
    given = {} if given is None else given
    if not hasattr(given, "keys"):
        raise TypeError(f"weights={given!r} must map names of columns to numbers")
    weights = {str(n): as_real(f"weights[{n!r}]", given[n]) for n in given.keys()}  # noqa: SIM118
    for name in table.named("weights", weights):
        if weights[name] != 0 and not WEIGHTS[0] <= weights[name] <= WEIGHTS[1]:
            raise ValueError(
                f"the weight of {name!r} is {weights[name]:g}, but must be 0, or from"
                f" {WEIGHTS[0]:g} to {WEIGHTS[1]:g}"
            )
    return weights


def column_options(table: Table, parameters: dict[str, Any]) -> ColumnOptions:
    weights, columns = checked_weights(table, parameters["weights"]), parameters["columns"]
    return ColumnOptions(
        None if columns is None else set(table.named("columns", columns)),
        {*table.named("ignore", parameters["ignore"]), *(n for n in weights if not weights[n])},
        set(table.named("categories", parameters["categories"])),
        {name for name in weights if weights[name]},
        as_flag("sentinels", parameters["sentinels"]),
    )


def as_saved(parameters: dict[str, Any]) -> dict[str, Any]:
    """Return the encoder's parameters as values that a model file can hold."""

    def saved(name: str, value: Any) -> Any:
        if name not in PARAMETERS or isinstance(value, str | bool | None):
            return value
        if hasattr(value, "keys"):
            return {str(key): float(value[key]) for key in value.keys()}  # noqa: SIM118
        if name == "na_values":
            return tuple(map(plain, value if np.iterable(value) else [value]))
        return tuple(as_names(value))

    return {name: saved(name, value) for name, value in parameters.items()}

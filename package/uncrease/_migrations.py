"""From each older format of saved models to the next. docs/files.md has the formats."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Header = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


def from_version_1(header: Header, arrays: Arrays) -> None:
    """An Isomap had no repair: nothing was cut, and each row was a node of its graph."""
    if header["model"] == "LandmarkIsomap":
        header["parameters"]["repair"] = False
        fields = header["state"]["_model_"]["fields"]
        arrays["originals"] = np.arange(len(arrays[fields["embedding"]["array"]]), dtype=np.int64)
        fields.update(originals={"array": "originals"}, n_cut=0)


# The first upgrades version 1, in place.
MIGRATIONS: tuple[Callable[[Header, Arrays], None], ...] = (from_version_1,)
VERSION = len(MIGRATIONS) + 1

"""Fills the missing values of a table's rows before their neighbours are searched."""

import math
from typing import Any

from uncrease._estimators.neural_gas import NeuralGas
from uncrease_ref import Floats


def filled_rows(features: Floats, **options: Any) -> Floats:
    """Fill each row from its nearest prototype of a Neural Gas, which takes the `options`.

    If only observed columns were compared, a row with just one or two values would be at distance
    zero from many other rows, and would pull them all onto one point.
    """
    count = math.isqrt(len(features))  # many prototypes, each with many rows
    gas = NeuralGas(count, algorithm="batch", missing="ignore", max_iter=10, **options)
    filled: Floats = gas.fit(features).impute(features)
    return filled

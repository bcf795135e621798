"""Prepares the rows that ``embed``, ``cluster`` and ``fit`` learn from: their scale and gaps."""

from argparse import Namespace
from typing import Any

import numpy as np

from uncrease.cli.data import Data, say
from uncrease.cli.files import read_data, run_options

# A column with more than this share of the total variance makes the others almost irrelevant.
DOMINANT = 0.95
# Several columns can hold that share by being the data's main directions. They are in other units
# than the rest if the standard deviation of each is this many times that of every other column.
OTHER_UNITS = 50


def why_to_scale(features: Any) -> str | None:
    """Name the columns that dwarf the others among three or more, if there are such."""
    with np.errstate(all="ignore"):
        variances = np.ma.masked_invalid(np.asarray(features)).var(0).filled(0)
    if len(variances) < 3:
        return None
    order = np.argsort(-variances, kind="stable")[: np.count_nonzero(variances)]
    names = [str(getattr(features, "columns", range(1, len(variances) + 1))[at]) for at in order]
    if variances.max() > DOMINANT * variances.sum():
        return f"column {names[0]!r} holds over {DOMINANT:.0%} of the variance"
    deviations = np.sqrt(variances[order])
    for last in np.flatnonzero(deviations[:-1] > OTHER_UNITS * deviations[1:])[:1]:
        large = names[: last + 1][:8]
        return f"the columns {large} vary over {OTHER_UNITS} times as much as the others"
    return None


def filled(data: Data, arguments: Namespace, scale: Any) -> Data:
    """Leave out the rows without any value, and fill the missing values of the others."""
    if arguments.missing == "error":
        raise ValueError(f"{arguments.input} has missing values, which --missing error forbids")
    features = np.asarray(data.features)
    usable = np.flatnonzero(~np.isnan(features).all(1))
    features, rows = features[usable], usable if data.rows is None else data.rows[usable]
    if np.isnan(features).any():
        from uncrease._functions.filling import filled_rows  # scikit-learn is slow to import

        features = filled_rows(features, scale=scale, **run_options(arguments))
        say("missing values are filled from similar rows; --missing error refuses them")
    return data._replace(features=features, rows=rows)


def read_for(model: Any, arguments: Namespace, may_encode: bool = False) -> Data:
    """Read the training rows, and set the model's `missing` and `scale` as the options say."""
    if not hasattr(model, "scale"):
        if arguments.scale == "yes" or arguments.missing == "ignore":
            raise ValueError(f"{arguments.model} takes neither --scale yes nor --missing ignore")
        return read_data(arguments, model)
    model.missing = arguments.missing or model.missing
    data = read_data(arguments, model, may_encode)
    is_encoded = data.rows is not None  # and so scaled already
    plain = model.metric in ("euclidean", "manhattan") and model.scale is None
    free = arguments.scale == "auto" and plain and data.may_scale
    if reason := why_to_scale(data.features) if free else None:
        say(
            f"{reason}, so each column is divided by its standard deviation; --scale no leaves them"
            " as they are"
        )
    if reason or (arguments.scale == "yes" and not is_encoded):
        model.scale = "std"
    fills = is_encoded or (may_encode and data.lines is not None and arguments.missing is None)
    return (
        filled(data, arguments, model.scale)
        if fills and np.isnan(np.asarray(data.features)).any()
        else data
    )

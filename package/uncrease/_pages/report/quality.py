"""What the report says of the map's errors, and of how each column was taken."""

from typing import Any

import numpy as np

from uncrease._io.text import whole_name
from uncrease._pages.report.survey import Survey
from uncrease._tables.encoder.columns import CategoryColumn
from uncrease._tables.map.formatting import percent
from uncrease._tables.map.placing import random_distance

SAMPLE = 20_000  # rows, which give a share to within half a percent


def errors(survey: Survey) -> dict[str, Any]:
    model, placed = survey.model, np.flatnonzero(survey.units >= 0)
    sample = survey.coded.compact_features(placed[:: -(-len(placed) // SAMPLE)])
    outliers = int(survey.outliers.flagged.sum())
    return {
        "typical": f"{np.median(survey.placed.distances[placed]):.2g}",
        "strangers": f"{random_distance(model.encoder_.learnt_):.2g}",
        "torn": model.som_.topographic_error(sample),
        "outliers": outliers,
        "outlier_share": percent(outliers / len(survey.units)),
        "empty": int((survey.hits == 0).sum()),
        "unplaced": len(survey.units) - len(placed),
    }


def column_rows(survey: Survey) -> list[tuple[str, str, str]]:
    """Return the name, the kind and the count of unusable cells of each column but the ignored."""
    missing = {
        column.source: int(np.isnan(cells).sum())
        for column, cells in zip(*survey.coded, strict=True)
    }
    levels = {
        c.name: f" of {len(c.levels)}"
        for c in survey.coded.columns
        if isinstance(c, CategoryColumn)
    }
    return [
        (
            whole_name(name),
            kind + levels.get(name, "")
            if name in missing
            else f"carried: {kind}".removesuffix(": carried"),
            f"{missing[name]:,}" if name in missing else "",
        )
        for name, kind in survey.model.columns_.items()
        if kind != "ignored"
    ]

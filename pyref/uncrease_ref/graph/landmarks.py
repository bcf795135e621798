"""Farthest-point landmarks."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.spaces.nearest import make_point_set
from uncrease_ref.spaces.point_set import PointSet
from uncrease_ref.spaces.space import EUCLIDEAN, Space


def choose_landmarks(points: PointSet, count: int, execution: Execution) -> Indices:
    coverage = np.full(points.size, np.inf)
    landmarks = [0]
    while len(landmarks) < count:
        execution.report("landmarks", len(landmarks) / count)
        coverage = np.minimum(coverage, points.keys(np.array(landmarks[-1:]))[0])
        farthest = int(coverage.argmax())
        if coverage[farthest] == 0:
            break
        landmarks.append(farthest)
    return np.array(landmarks, np.int64)


def farthest_point_landmarks(
    X: Floats, count: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Indices:
    """Take row 0, then always the row farthest from those chosen, until only copies are left."""
    points = make_point_set("X", X, space)
    check_range("count", count, 1, len(X))
    return choose_landmarks(points, count, execution)

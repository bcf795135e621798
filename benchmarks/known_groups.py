"""Data sets for vector quantization, and shapes with known clusters.

The constants of prototype relocation and of clustering were tuned on these, among others.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn import datasets as sk
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from inputs import Array

Case = tuple[Array, Array]  # rows, and the clusters of the first rows; the rest are noise
NEAR, FAR = [(0, 0), (8, 0), (4, 7)], [(0, 0), (15, 0), (0, 15)]
COUNTS = (5, 16, 50)


def blobs(seed: int, sizes: Any, centres: Any, spread: float = 1, columns: int = 2) -> Case:
    X, y = sk.make_blobs(sizes, columns, centers=centres, cluster_std=spread, random_state=seed)
    return X, y


def in_noise(seed: int, percent: int, case: Case) -> Case:
    X, y = case
    places = np.random.default_rng(seed).random((len(X) * percent // 100, X.shape[1]))
    return np.vstack([X, X.min(0) + places * np.ptp(X, axis=0)]), y


def rounded(case: Case) -> Case:
    return case[0].round(), case[1]


def tripled(case: Case) -> Case:
    return case[0].repeat(3, 0), case[1].repeat(3)


SHAPES: dict[str, Callable[[int], Case]] = {
    "Gaussian": lambda seed: blobs(seed, 500, 1),
    "square": lambda seed: (np.random.default_rng(seed).random((2000, 2)), np.zeros(2000)),
    "far blobs": lambda seed: blobs(seed, 500, FAR),
    "integer blobs": lambda seed: rounded(blobs(seed, 600, FAR)),
    "copied blobs": lambda seed: tripled(blobs(seed, 150, FAR)),
    "near blobs": lambda seed: blobs(seed, 2000, NEAR),
    "blobs in noise": lambda seed: in_noise(seed, 5, blobs(seed, 2000, NEAR)),
    "unequal blobs": lambda seed: blobs(seed, [3000, 300, 60], [(0, 0), (10, 0), (0, 10)]),
    "wide moons": lambda seed: sk.make_moons(2000, noise=0.1, random_state=seed),
    "moons in noise": lambda seed: in_noise(
        seed, 2, sk.make_moons(2000, noise=0.05, random_state=seed)
    ),
    "rings": lambda seed: sk.make_circles(2000, noise=0.05, factor=0.5, random_state=seed),
    "20 columns in noise": lambda seed: in_noise(seed, 2, blobs(seed, 3000, 8, 2, 20)),
}
# Data without groups, where the only right answer is one cluster.
SINGLE: dict[str, Callable[[np.random.Generator], Array]] = {
    "Gaussian": lambda rng: rng.normal(size=(2000, 2)),
    "few Gaussian rows": lambda rng: rng.normal(size=(200, 8)),
    "wide Gaussian": lambda rng: rng.normal(size=(2000, 20)),
    "cigar": lambda rng: rng.normal(size=(500, 3)) * [5, 1, 1],
    "cube": lambda rng: rng.random((3000, 3)),
    "ring": lambda rng: (
        np.sin(rng.uniform(0, 2 * np.pi, (1500, 1)) + np.array([0, np.pi / 2]))
        + rng.normal(0, 0.05, (1500, 2))
    ),
    "Student's t": lambda rng: rng.standard_t(3, (3000, 4)),
    "log-normal": lambda rng: rng.lognormal(size=(3000, 4)),
}
TABLES: dict[str, Callable[[], Array]] = {
    "iris": lambda: sk.load_iris().data,
    "wine": lambda: scale(sk.load_wine().data),
    "cancer": lambda: sk.load_breast_cancer().data,
    "digits": lambda: sk.load_digits().data,
    "diabetes": lambda: sk.load_diabetes().data,
    "pixels": lambda: sk.load_sample_image("china.jpg").reshape(-1, 3)[::50] * 1.0,
    "50 blobs": lambda: blobs(0, 5000, 50, 0.5, 8)[0],
    "unequal blobs": lambda: blobs(1, [3000, 300, 30, 30, 10], None, 0.5, 5)[0],
    "log-normal": lambda: np.random.default_rng(0).lognormal(0, 1.2, (3000, 4)),
}


def squared_error(X: Array, prototypes: Array) -> float:
    return float(cdist(X, prototypes, "sqeuclidean").min(1).mean())


def rand_index(truth: Array, clusters: Array) -> float:
    return float(adjusted_rand_score(truth, clusters[: len(truth)]))

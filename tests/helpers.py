"""Inputs and assertions that several test files share."""

import subprocess
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest
from hypothesis import reject
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.datasets import make_swiss_roll

import uncrease
from uncrease._backend import native_module
from uncrease._verification.comparison import first_difference
from uncrease._verification.report import compare_backends
from uncrease.manifolds import SO, SPD, Grassmannian, HyperbolicPoincare, Sphere

MANIFOLDS = [SO(3), SO(4), SPD(3), Grassmannian(5, 2), HyperbolicPoincare(3), Sphere(4)]
EMBEDDINGS = ("LandmarkIsomap", "NeighborEmbedding")

reads_workbooks = pytest.mark.skipif(sys.version_info < (3, 11), reason="needs Python 3.11")
ignore_shape_warnings = pytest.mark.filterwarnings(
    "ignore:With n_neighbors:UserWarning", "ignore:The data has only:UserWarning"
)


def assert_same_bytes(a, b):
    assert first_difference(a, b) is None


def assert_parity(function, *arguments):
    """Assert that the backends give the same bytes, at each SIMD level and thread count."""
    with np.errstate(over="ignore"):
        expected = function(*arguments)
    assert compare_backends(function, arguments, expected) is None
    return expected


def assert_same_refusal(match, function, *arguments):
    messages = []
    for twin in (function, getattr(native_module(), function.__name__)):
        with pytest.raises(ValueError, match=match) as raised, np.errstate(over="ignore"):
            twin(*arguments)
        messages.append(str(raised.value))
    assert messages[0] == messages[1]


def parity_unless_refused(match, function, *arguments):
    """Like assert_parity, but discard a Hypothesis example that both reject with `match`."""
    try:
        with np.errstate(over="ignore"):
            expected = function(*arguments)
    except ValueError:
        assert_same_refusal(match, function, *arguments)
        reject()
    assert compare_backends(function, arguments, expected) is None
    return expected


HIDE_MODULES = """
import sys
class Hidden:
    def find_spec(name, *_):
        if name in {!r}:
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Hidden)
"""


def run_python(code, without=(), **options):
    """Run code in a fresh interpreter that cannot import the modules in `without`.

    The timeout only guards against a hang.
    """
    command = [sys.executable, "-c", HIDE_MODULES.format(without) + textwrap.dedent(code)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def swiss_roll(n, noise=0.0, seed=0):
    """Return a Swiss roll and its true (arc length, height) coordinates."""
    X, t = make_swiss_roll(n, noise=noise, random_state=seed)
    return X.copy(), np.column_stack([(t * np.sqrt(1 + t * t) + np.arcsinh(t)) / 2, X[:, 1]])


def trefoil(n):
    t = np.random.default_rng(0).uniform(0, 2 * np.pi, n)
    knot = [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)]
    return np.column_stack(knot), t


def flat_torus(n, *radii):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, (n, len(radii)))
    return np.hstack([radii * np.cos(angles), radii * np.sin(angles)]), angles


def agreement(phases, angles):
    """Return the mean resultant length of the phase error, ignoring direction and offset."""
    return max(abs(np.exp(1j * (2 * np.pi * phases + sign * angles)).mean()) for sign in (1, -1))


def k_means_distances(X, count):
    """Return the distance from each row to the nearest centre of a restarted KMeans."""
    return KMeans(count, n_init=10, random_state=0).fit_transform(X).min(1)


def planted_clusters(manifold, clusters, size, spread=0.1):
    """Return points at most `spread` from well separated centres, and their labels."""
    pool = manifold.random_points(60, 1)
    centres = pool[uncrease.farthest_point_landmarks(pool, clusters, metric=manifold)]
    labels = np.arange(clusters * size) % clusters
    bases, targets = centres[labels], manifold.random_points(len(labels), 2)
    lengths = spread * np.random.default_rng(0).uniform(0.2, 1, len(labels))
    shares = (lengths / manifold.distance(bases, targets)).reshape(-1, *[1] * (bases.ndim - 1))
    return manifold.exp(bases, shares * manifold.log(bases, targets)), labels


def small_models(backend="auto"):
    """Return one quick estimator of each class by name, with suitable data and labels."""
    flat = np.random.default_rng(0).integers(0, 64, (40, 3)) / 8
    curved = SPD(2).random_points(24, 0), np.array(["a", "b", "c"] * 8)
    quick = {"max_iter": 2, "backend": backend}
    cases = [
        (uncrease.LandmarkIsomap(backend=backend), flat, None),
        (uncrease.NeighborEmbedding(**quick), flat, None),
        (uncrease.NeuralGas(4, algorithm="batch", **quick), flat, None),
        (uncrease.GrowingNeuralGas(6, insert_interval=10, **quick), flat, None),
        (uncrease.KohonenSOM(2, 3, **quick), flat, None),
        (uncrease.HeskesSOM(2, 3, lattice="hexagonal", **quick), flat, None),
        (uncrease.RiemannianNeuralGas(SPD(2), 3, **quick), curved[0], None),
        (uncrease.RiemannianSRNG(SPD(2), **quick), *curved),
        (uncrease.RiemannianSMNG(SPD(2), latent_dim=2, **quick), *curved),
        (uncrease.RiemannianSLNG(SPD(2), **quick), *curved),
        (uncrease.RiemannianSTNG(SPD(2), **quick), *curved),
    ]
    return {type(case[0]).__name__: case for case in cases}


def small_table():
    flat = np.random.default_rng(0).integers(0, 64, (40, 2)) / 8
    frame = pd.DataFrame(flat, columns=["a", "b"]).assign(kind=list("xy" * 20), y=list("ppqq" * 10))
    frame.loc[3, "a"] = np.nan
    return uncrease.TableMap(2, 3), frame, "y"


def output_of(model, X):
    return (model.transform if hasattr(model, "transform") else model.decision_function)(X)


@st.composite
def awkward_data(draw, most_rows=90):
    """Draw rows with many ties, duplicates, distant clusters and outliers, at any scale."""
    n = draw(st.integers(1, most_rows))
    p = draw(st.sampled_from([1, 2, 3, 5, 9, 20, 37]))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    X = rng.integers(0, draw(st.sampled_from([2, 4, 1000])), (n, p)).astype(float)
    if draw(st.booleans()):
        X += rng.normal(0, draw(st.sampled_from([1e-12, 1e-7, 0.3])), X.shape)
    if draw(st.booleans()):
        X = X[rng.integers(0, n // 2 + 1, n) % n]
    X += 5000 * rng.integers(0, draw(st.sampled_from([1, 2, 7])), (n, 1))
    X[rng.integers(n)] *= draw(st.sampled_from([1, 1, -1e9, 1e40]))
    X += draw(st.sampled_from([0, 0, 1e9]))
    return X * draw(st.sampled_from([1, 1, -0.1, 1e-160, 1e160]))

"""A cell so large that the other rows would collapse is refused, and a smaller one does no harm."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.base import clone

import uncrease
import uncrease_ref as ref
from helpers import EMBEDDINGS, assert_same_refusal, ignore_shape_warnings, small_models

pytestmark = ignore_shape_warnings
HUGE = np.finfo(float).max
LABELS = np.arange(80) % 2


def with_cell(value, factor=1):
    X = np.random.default_rng(0).uniform(1, 9, (80, 3)) * factor
    X[7, 1] = value
    return X


@pytest.mark.parametrize("name", small_models())
@pytest.mark.parametrize("X", [with_cell(HUGE), with_cell(-1e200), with_cell(1e70, 1e-150)])
def test_every_estimator_names_the_cell(backend, name, X):
    model = small_models(backend)[name][0]
    if "manifold" in model.get_params():
        model.set_params(manifold=uncrease.manifolds.Euclidean(3))
    with pytest.raises(ValueError, match=r"at row 7, column 1, which is past the limit of 1e\+150"):
        model.fit(X, LABELS)


@pytest.mark.parametrize(
    "call",
    [
        lambda X, **run: uncrease.LandmarkIsomap(**run).fit(csr_matrix(X)),
        lambda X, **run: uncrease.NeuralGas(metric="manhattan", **run).partial_fit(X),
        lambda X, **run: uncrease.knn_graph(X, 5, **run),
        lambda X, **run: uncrease.intrinsic_geodesic_embedding(X, 2, **run),
        lambda X, **run: uncrease.pca_seed(X, ["flat"], [2], **run),
        uncrease.race_seeds,
    ],
)
def test_so_does_every_other_way_in(backend, call):
    with pytest.raises(ValueError, match=r"X holds 1\.79769e\+308 at row 7, column 1"):
        call(with_cell(HUGE), backend=backend)


@pytest.mark.native
def test_the_backends_name_the_same_of_many_cells():
    X = with_cell(np.nan)
    X[20:, 2], X[30, 0] = -HUGE, HUGE
    space = ref.Space(divisors=np.array([4.0, 1, 2]), ignore_missing=True)
    assert_same_refusal(r"-1\.79769e\+308 at row 20, column 2", ref.census, X, space)


@pytest.mark.parametrize("name", EMBEDDINGS)
def test_a_cell_within_the_limit_leaves_the_other_rows_apart(backend, name):
    embedding = small_models(backend)[name][0].fit_transform(with_cell(0.99e150))
    assert len(np.unique(np.delete(embedding, 7, 0), axis=0)) == 79


@pytest.mark.parametrize("options", [{"scale": "std"}, {"metric": "cosine"}])
def test_columns_or_rows_with_a_scale_of_their_own_have_no_limit(backend, options):
    gas = uncrease.NeuralGas(4, backend=backend, **options)
    labels = clone(gas).fit(with_cell(1e100)).labels_
    assert gas.fit(with_cell(1e300)).labels_.tolist() == labels.tolist()


@pytest.mark.parametrize("name", EMBEDDINGS)
def test_gaps_are_filled_beside_a_scaled_column_in_huge_units(backend, name):
    model = small_models(backend)[name][0].set_params(scale="std", missing="ignore")
    X = with_cell(np.nan)
    np.testing.assert_array_equal(
        clone(model).fit_transform(X * [2.0**520, 1, 1]), model.fit_transform(X)
    )

"""The labels of prototypes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from uncrease import KohonenSOM, NeuralGas


def test_labels_are_majority_votes(backend, iris):
    som = KohonenSOM(6, 9, max_iter=5, backend=backend).fit(iris)
    y = np.random.default_rng(0).choice(np.array(["a", "b", "c", None]), len(iris))
    votes = np.transpose([np.bincount(som.labels_[y == name], minlength=54) for name in "abc"])
    used = np.flatnonzero(votes.any(1))
    assert len(used) < 54
    speakers = used[cdist(som.prototypes_, som.prototypes_[used]).argmin(1)]
    assert som.label_prototypes(iris, y).tolist() == ["abc"[i] for i in votes[speakers].argmax(1)]


@pytest.mark.parametrize(
    ("y", "message"),
    [([1, 2], "one label for each"), ([None] * 150, "no label"), (["a", 1] * 75, "mixes")],
)
def test_bad_labels_are_named(iris, y, message):
    with pytest.raises(ValueError, match=message):
        NeuralGas(3, max_iter=2).fit(iris).label_prototypes(iris, y)


@pytest.mark.parametrize(
    "classes", [np.delete(np.arange(30), 11), np.arange(1, 30), np.arange(-1, 29), np.arange(2, 40)]
)
def test_many_numbered_classes_are_voted_on_although_one_is_absent(iris, classes):
    y = classes[np.arange(len(iris)) % len(classes)]
    labels = NeuralGas(5).fit(iris).label_prototypes(iris, y)
    assert labels.dtype.kind == "i"
    assert set(labels) <= set(classes)

"""The searches of sparse rows, with and without their filter, compared with brute force."""

import numpy as np
import pytest
from hard_inputs import KINDS, assert_matches_brute_force, hard_input
from scipy.sparse import csr_matrix

import uncrease_ref as ref
from uncrease._io.samples import as_sparse_rows

pytestmark = pytest.mark.native


@pytest.mark.parametrize("method", ["brute_force", "float32"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("kind", KINDS)
def test_sparse_rows(method, metric, kind):
    dense = hard_input(kind, 200, 30) * (np.random.default_rng(0).random((200, 30)) < 0.2)
    X, space = as_sparse_rows(csr_matrix(dense)), ref.Space(metric)
    assert_matches_brute_force(method, ref.knn_graph, X, 2, space)
    assert_matches_brute_force(method, ref.nearest_prototypes, dense[1:70], X, 2, space)

"""Narrow number types and tensors give the results of the same values as float64."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_matrix
from sklearn.base import clone

import uncrease
from helpers import assert_same_bytes, ignore_shape_warnings, output_of, small_models

pytestmark = ignore_shape_warnings
X = np.random.default_rng(0).integers(1, 120, (60, 4)).astype(np.float64)
LABELS = np.arange(60) % 2


class Capsule:
    """Offers DLPack and nothing else."""

    def __init__(self, values):
        self.values = values

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()


class Tensor(Capsule):
    """Refuses to hand over its values where PyTorch does."""

    def __init__(self, values, dtype="torch.float32", requires_grad=False, device="cpu"):
        self.values, self.shape = values.astype(np.float32), values.shape
        self.dtype, self.requires_grad, self.device = dtype, requires_grad, device

    def detach(self):
        return Tensor(self.values, self.dtype, False, self.device)

    def float(self):
        return Tensor(self.values, "torch.float32", self.requires_grad, self.device)

    def __array__(self, dtype=None, copy=None):
        if self.requires_grad or (self.dtype, self.device) != ("torch.float32", "cpu"):
            raise RuntimeError("unsupported device, type or gradient")
        return self.values

    def __dlpack__(self, **options):
        return self.__array__().__dlpack__(**options)


class DeviceArray(Capsule):
    """Is on another device, and copies itself from there when NumPy asks, as in JAX."""

    def __dlpack__(self, **options):
        raise BufferError("unsupported device")

    def __array__(self, dtype=None, copy=None):
        return self.values.astype(np.float32)


NARROW = {
    **{kind.__name__: kind for kind in (np.float16, np.int8, np.uint8, np.int16, np.uint16)},
    "DLPack": lambda X: Capsule(np.float16(X)),
    "bfloat16": lambda X: Tensor(X, "torch.bfloat16"),
    "gradient": lambda X: Tensor(X, requires_grad=True),
    "device that copies": DeviceArray,
}
CONTAINERS = {
    "pandas": lambda X: pd.DataFrame(np.int8(X)).astype({0: np.float16}),
    "polars": lambda X: pl.DataFrame(np.uint8(X)),
    "masked": lambda X: np.ma.masked_equal(np.int8(X), X[0, 0]),
    "booleans": lambda X: X > 50,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", small_models())
def test_narrow_rows_give_the_results_of_float64(backend, name):
    model = small_models(backend)[name][0]
    if "manifold" in model.get_params():
        model.set_params(manifold=uncrease.manifolds.Euclidean(4))
    expected = output_of(clone(model).fit(X, LABELS), X)
    for narrow in NARROW.values():
        assert_same_bytes(output_of(model.fit(narrow(X), LABELS), narrow(X)), expected)
    if model.__sklearn_tags__().input_tags.sparse:
        assert_same_bytes(output_of(model.fit(csr_matrix(np.uint8(X)), LABELS), X), expected)


@pytest.mark.parametrize("kind", NARROW | CONTAINERS)
def test_narrow_rows_reach_the_backend_as_float32(kind):
    rows = (NARROW | CONTAINERS)[kind](X)
    assert uncrease.NeuralGas()._samples(rows, reset=True).dtype == np.float32


@pytest.mark.parametrize("wrap", [np.int32, np.uint32, np.int64, lambda X: Capsule(np.int32(X))])
def test_integers_that_float32_would_round_keep_every_digit(wrap):
    rows = uncrease.NeuralGas()._samples(wrap(X + 2**30), reset=True)
    assert_same_bytes(rows, X + 2**30)


@pytest.mark.native
def test_functions_weights_and_labels_take_tensors_too():
    assert_same_bytes(uncrease.knn_graph(Capsule(X), 4), uncrease.knn_graph(X, 4))
    model = uncrease.RiemannianSRNG(max_iter=2)
    expected = clone(model).fit(X, LABELS).prototypes_
    assert_same_bytes(model.fit(X, Capsule(LABELS)).prototypes_, expected)
    assert model.score(X, Capsule(LABELS)) == model.score(X, LABELS)
    gas, weights = uncrease.NeuralGas(3), Tensor(X[:, 0], requires_grad=True)
    expected = clone(gas).fit(X, sample_weight=X[:, 0]).prototypes_
    assert_same_bytes(gas.fit(X, sample_weight=weights).prototypes_, expected)


@pytest.mark.parametrize("call", [uncrease.NeuralGas().fit, uncrease.race_seeds])
def test_a_tensor_on_another_device_is_refused_with_advice(call):
    with pytest.raises(TypeError, match=r"unsupported device.*X\.cpu\(\)\.float\(\)"):
        call(Tensor(X, "torch.bfloat16", True, "cuda"))

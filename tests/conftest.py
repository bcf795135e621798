import os

import pytest
from hypothesis import HealthCheck, settings
from sklearn.datasets import load_digits, load_iris

import uncrease

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("UNCREASE_EXAMPLES", "30")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "native: needs the C++ core")
    config.addinivalue_line("markers", "slow: takes half a second or more over all its cases")
    if os.environ.get("UNCREASE_REQUIRE_NATIVE") and not uncrease.native_available():
        raise pytest.UsageError("UNCREASE_REQUIRE_NATIVE is set, but the C++ core does not load")
    if not uncrease.native_available():
        config.addinivalue_line("filterwarnings", "ignore:uncrease's C.. core:RuntimeWarning")


def pytest_runtest_setup(item):
    if item.get_closest_marker("native") and not uncrease.native_available():
        pytest.skip("the C++ core is not built")


@pytest.fixture(params=[pytest.param("native", marks=pytest.mark.native), "reference"])
def backend(request):
    return request.param


@pytest.fixture
def core(backend):
    """The backend's module: the C++ core or the NumPy reference."""
    return uncrease._backend.backend_module(backend)


@pytest.fixture(scope="session")
def digits():
    return load_digits().data.copy()


@pytest.fixture(scope="session")
def iris():
    return load_iris().data

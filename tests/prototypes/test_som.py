from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import ortho_group, spearmanr
from sklearn.datasets import make_blobs

import uncrease_ref as ref
from helpers import agreement, assert_same_bytes, flat_torus, k_means_distances, swiss_roll, trefoil
from uncrease import HeskesSOM, KohonenSOM

LATTICES = ["rectangular", "hexagonal"]
GRIDS = pytest.mark.parametrize(
    ("lattice", "topology"), list(product(LATTICES, ["plane", "cylinder", "torus"]))
)
MAPS = pytest.mark.parametrize("Map", [KohonenSOM, HeskesSOM])


def grid_distances(height, width, lattice, topology):
    """Return the distances between all units, minimised over wrapped copies of the grid."""
    rows, columns = np.divmod(np.arange(height * width), width)
    pitch, shift = (0.75**0.5, rows % 2 / 2) if lattice == "hexagonal" else (1, 0)
    places = np.column_stack([rows * pitch, columns + shift])
    down = [-1, 0, 1] if topology == "torus" else [0]
    across = [0] if topology == "plane" else [-1, 0, 1]
    copies = [places + np.array([i * height * pitch, j * width]) for i, j in product(down, across)]
    return np.min([cdist(places, copy) for copy in copies], axis=0)


def gaussian(lattice, topology, sigma):
    return np.exp(-(grid_distances(4, 5, lattice, topology) ** 2) / (2 * sigma**2))


def with_weights(weights, backend, **options):
    som = KohonenSOM(init=weights, max_iter=1, backend=backend, **options).fit(weights[0])
    som.prototypes_ = weights.reshape(-1, weights.shape[2])
    return som


@pytest.fixture
def start():
    return np.split(np.random.default_rng(0).normal(size=(80, 3)), [60])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("Map", "rates"), [(KohonenSOM, {"lr_init": 0.5, "lr_final": 0.01}), (HeskesSOM, {})]
)
def test_on_iris(backend, iris, Map, rates):
    options = {"sigma_init": 2.0, "sigma_final": 0.5, "max_iter": 100, "random_seed": 42}
    som = Map(grid_height=5, grid_width=5, backend=backend, **options, **rates).fit(iris)
    # Neighbouring units pull on each other, so the peer gets a quarter as many centres.
    assert som.quantization_error(iris) < k_means_distances(iris, 25 // 4).mean()
    assert_same_bytes(som.labels_, som.predict(iris))
    assert (som.bmu_map(iris) @ [5, 1] == som.labels_).all()
    assert som.hit_counts(iris).ravel().tolist() == np.bincount(som.labels_, minlength=25).tolist()
    np.testing.assert_allclose(som.transform(iris), cdist(iris, som.prototypes_))


@GRIDS
def test_batch_steps_by_hand(backend, start, lattice, topology):
    X, W = start
    options = {"sigma_init": 4, "sigma_final": 1, "lr_init": 0.8, "lr_final": 0.2, "max_iter": 3}
    som = KohonenSOM(4, 5, lattice=lattice, topology=topology, init=W, backend=backend, **options)
    som.fit(X)
    for sigma, rate in ((4, 0.8), (2, 0.4), (1, 0.2)):
        h = gaussian(lattice, topology, sigma)[cdist(X, W).argmin(1)]
        W = W + rate * (h.T @ X / h.sum(0)[:, None] - W)
    np.testing.assert_allclose(som.prototypes_, W, atol=1e-13)
    assert som.loss_ == pytest.approx((cdist(X, W).min(1) ** 2).mean())


@GRIDS
def test_online_steps_by_hand(backend, start, lattice, topology):
    X, W = start
    options = {"sigma_init": 3, "sigma_final": 1, "algorithm": "online", "max_iter": 1}
    som = KohonenSOM(4, 5, lattice=lattice, topology=topology, init=W, backend=backend, **options)
    som.fit(X)
    rows = X[ref.random_sample(42, 1, 60, 60)]
    for x, sigma, rate in zip(
        rows, np.geomspace(3, 1, 60), np.geomspace(0.5, 0.01, 60), strict=True
    ):
        W = W + rate * gaussian(lattice, topology, sigma)[cdist([x], W).argmin(), :, None] * (x - W)
    np.testing.assert_allclose(som.prototypes_, W, atol=1e-13)


@GRIDS
def test_heskes_follows_the_literal_rule(backend, start, lattice, topology):
    X, W = start
    options = {"sigma_init": 0.9, "sigma_final": 0.9, "max_iter": 12}
    som = HeskesSOM(4, 5, lattice=lattice, topology=topology, init=W, backend=backend, **options)
    som.fit(X)
    h = gaussian(lattice, topology, 0.9)
    h /= h.sum(1, keepdims=True)
    for _ in range(12):
        own = h[(cdist(X, W) ** 2 @ h.T).argmin(1)]
        W = own.T @ X / own.sum(0)[:, None]
    np.testing.assert_allclose(som.prototypes_, W, atol=1e-12)
    assert som.loss_ == pytest.approx((cdist(X, W) ** 2 @ h.T).min(1).mean(), rel=1e-12)
    assert (som.predict(X + 0.3) == (cdist(X + 0.3, W) ** 2 @ h.T).argmin(1)).all()
    assert (np.diff(som.loss_history_) <= 0).all()


@pytest.mark.native
def test_a_heskes_map_separates_twenty_blobs():
    blobs = make_blobs(4000, 32, centers=20, random_state=0)[0]
    # Unit noise in 32 columns gives 32. Two blobs that share a unit would add far more.
    assert HeskesSOM(20, 20).fit(blobs).loss_ < 32


@GRIDS
def test_diagnostics_by_hand(backend, start, lattice, topology):
    X, W = start
    som = with_weights(W.reshape(4, 5, 3), backend, lattice=lattice, topology=topology)
    distances = grid_distances(4, 5, lattice, topology)
    touching = (distances > 0) & (distances < 1.5)
    assert som.edges_.tolist() == np.argwhere(np.triu(touching)).tolist()
    np.testing.assert_allclose(
        som.u_matrix().ravel(), (cdist(W, W) * touching).sum(1) / touching.sum(1)
    )
    first, second = cdist(X, W).argsort()[:, :2].T
    assert som.topographic_error(X) == (~touching[first, second]).mean()


def test_inner_hexagons_have_six_neighbours(backend):
    places = with_weights(np.ones((5, 5, 1)), backend, lattice="hexagonal").grid_positions_
    counts = np.isclose(cdist(places, places), 1).sum(1).reshape(5, 5)
    assert (counts[1:-1, 1:-1] == 6).all()


@pytest.mark.parametrize(("shape", "lattice"), list(product([(3, 5), (5, 3)], LATTICES)))
def test_a_perfect_map_has_no_topographic_error(core, shape, lattice):
    grid = ref.Grid(*shape, lattice)
    places = core.grid_positions(grid)
    a, b = np.nonzero(np.isclose(cdist(places, places), 1))
    assert core.topographic_error(places, grid, 0.6 * places[a] + 0.4 * places[b]) == 0


def test_a_folded_chain_has_error_one(backend):
    assert with_weights(np.array([[[0.0], [10], [1]]]), backend).topographic_error([[0.4]]) == 1


@pytest.mark.native
@pytest.mark.parametrize(
    ("Map", "quantization", "topographic"), [(KohonenSOM, 19.2, 0.075), (HeskesSOM, 20, 0.06)]
)
def test_quality_on_digits(digits, Map, quantization, topographic):
    som = Map(10, 10).fit(digits)
    assert som.quantization_error(digits) <= quantization
    assert som.topographic_error(digits) <= topographic


@pytest.mark.slow
@pytest.mark.native
@MAPS
@pytest.mark.parametrize("seed", range(3))
def test_the_default_map_follows_the_roll(Map, seed):
    X, sheet = swiss_roll(5000, noise=0.1, seed=seed)
    som = Map().fit(X)
    assert som.init_ == "intrinsic"
    assert spearmanr(pdist(som.grid_positions_[som.labels_[:700]]), pdist(sheet[:700]))[0] >= 0.97
    assert som.topographic_error(X) <= 0.01
    height, width = som.grid_shape_
    assert 3 < width / height < 5
    assert height * width == pytest.approx(5 * 5000**0.5, rel=0.05)


@pytest.mark.native
@MAPS
@pytest.mark.parametrize(("n", "shape"), [(1000, ()), (5000, (15, 15)), (5000, (20, 20))])
def test_a_coarse_grid_starts_with_a_sigma_small_enough_not_to_fold(Map, n, shape):
    X, sheet = swiss_roll(n)
    places = Map(*shape).fit(X).bmu_map(X)
    assert max(abs(spearmanr(axis, sheet[:, 0])[0]) for axis in places.T) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(4, 12), (12, 4), (1, 12), (12, 1)])
def test_the_long_side_follows_the_long_axis(core, shape):
    X = np.random.default_rng(0).uniform(size=(300, 2)) * [1, 4]
    start = core.map_start(X, ref.MapOptions(False, *shape))
    along = core.grid_positions(start.grid)[:, np.argmax(shape)]
    assert abs(np.corrcoef(along, start.prototypes[:, 1])[0, 1]) > 0.98


@pytest.mark.slow
@MAPS
def test_a_ring_follows_the_knot_once_around(backend, Map):
    X, t = trefoil(500)
    som = Map(1, 60, topology="cylinder", max_iter=20, backend=backend).fit(X)
    assert agreement(som.labels_ / 60, t) > 0.99
    assert som.topographic_error(X) == 0


@pytest.mark.native
@pytest.mark.parametrize("lattice", LATTICES)
def test_a_torus_map_wraps_a_torus(lattice):
    X, angles = flat_torus(3000, 1, 0.5)
    som = KohonenSOM(topology="torus", lattice=lattice).fit(X)
    rows, columns = (som.bmu_map(X) / som.grid_shape_).T
    assert min(agreement(columns, angles[:, 0]), agreement(rows, angles[:, 1])) > 0.95
    assert som.topographic_error(X) < 0.1


def test_the_pca_initialisation_is_centred_in_the_leading_plane(core):
    basis = ortho_group.rvs(4, random_state=0)
    X = np.random.default_rng(0).normal(size=(60, 4)) * [9, 3, 0.1, 0] @ basis + 50
    offsets = (core.map_start(X, ref.MapOptions(init="pca")).prototypes - X.mean(0)) @ basis.T
    assert (np.abs(offsets.mean(0)) < [2, 1, 0.05, 1e-12]).all()
    # The grid spreads in the plane, and leaves it by much less than the rows do.
    assert offsets[:, :2].std(0).min() > 1
    assert offsets[:, 2].std() < 2 / 3 * (X @ basis[2]).std()


def test_an_outlier_does_not_compress_the_initial_grid(core):
    X = np.vstack([np.random.default_rng(0).uniform(size=(500, 2)), [[1e4, 0]]])
    start = core.map_start(X, ref.MapOptions(False, 1, 30, init="pca")).prototypes
    assert np.ptp(start[start[:, 0] < 1, 0]) > 0.7


@pytest.mark.slow
@MAPS
@pytest.mark.parametrize("init", ["auto", "pca", "intrinsic", "random"])
@pytest.mark.parametrize(
    "X",
    [
        np.eye(3, 10),
        [[1, 2]],
        [[0.1, 3]] * 9,
        np.arange(9.0)[:, None],
        np.repeat(np.eye(2) * 99, 9, 0),
    ],
    ids=["three rows", "one row", "constant", "one column", "islands"],
)
def test_degenerate_data_gives_a_finite_map(backend, Map, init, X):
    for options in (
        {"grid_height": 4, "grid_width": 4, "sigma_init": 0.01, "sigma_final": 0.01},
        {},
    ):
        som = Map(init=init, max_iter=3, backend=backend, **options).fit(X)
        assert (som.prototypes_ >= np.min(X, 0) - 1e-12).all()
        assert (som.prototypes_ <= np.max(X, 0) + 1e-12).all()
        assert init in ("auto", som.init_)


@pytest.mark.slow
@MAPS
def test_a_small_chunk_does_not_wipe_the_map(backend, iris, Map):
    som = Map(4, 6, backend=backend).partial_fit(iris)
    before = som.prototypes_.copy(), som.quantization_error(iris)
    som.partial_fit(iris[:2])
    assert (som.prototypes_ != before[0]).any()
    assert som.quantization_error(iris) < 1.02 * before[1]
    assert (som.n_iter_, len(som.labels_)) == (101, 2)
    with pytest.raises(ValueError, match="cannot change once a map is fitted"):
        som.set_params(topology="torus").partial_fit(iris)
    with pytest.warns(UserWarning, match="first chunk has 2 rows for 24 prototypes"):
        Map(4, 6, backend=backend).partial_fit(iris[:2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"grid_height": 3, "lattice": "hexagonal", "topology": "torus"},
            "=3 must be even.*interlock",
        ),
        ({"grid_width": 0}, "grid_width=0 must be at least 1"),
        ({"sigma_final": -1}, "sigma_final=-1 must be finite and above 0"),
        ({"lattice": "triangular"}, "lattice='triangular' must be one of"),
        ({"init": "best"}, "init='best' must be one of"),
        ({"init": np.ones((6, 4))}, "need grid_height or grid_width"),
        ({"init": np.ones((7, 4)), "grid_height": 2}, "7 prototypes, but a grid of 2 x 3"),
        ({"init": np.ones((2, 3, 4)), "grid_height": 3}, r"shape \(2, 3, 4\), but grid_height=3"),
    ],
)
def test_bad_parameters_raise_a_clear_error(backend, iris, options, message):
    with pytest.raises(ValueError, match=message):
        KohonenSOM(**options, backend=backend).fit(iris)

"""Self-organising maps."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Algorithm, Backend, Lattice, MapInit, Missing, Topology
from uncrease._dask.lazy import lazy
from uncrease._estimators.measured import Scale
from uncrease._estimators.prototypes import Callback, PrototypeModel
from uncrease._estimators.state import check_masses, check_shape
from uncrease._functions.metrics import Metric
from uncrease._io.samples import with_weights
from uncrease._io.values import as_choice, as_floats, as_optional_integer, as_optional_real, as_real
from uncrease_ref import Floats, Indices, Samples

SIGMA_FINAL = ref.MapOptions().sigma_final


class SelfOrganisingMap(PrototypeModel):
    grid_height: int | None
    grid_width: int | None
    sigma_init: float | None
    sigma_final: float
    lattice: Lattice
    topology: Topology
    init: MapInit | ArrayLike
    init_: Literal["pca", "intrinsic", "random", "given"]
    _grid_: ref.Grid
    _winner_sigma_: float
    _masses_: Floats
    _observed_: Floats

    @property
    def grid_shape_(self) -> tuple[int, int]:
        """The height and the width. Units are numbered row by row."""
        return self._grid_.height, self._grid_.width

    @property
    def grid_positions_(self) -> Floats:
        """Each unit's (row, column) position in the plane, with direct neighbours 1 apart."""
        return self._runner()(ref.grid_positions, self._grid_)

    @property
    def edges_(self) -> Indices:
        """The pairs of units that touch."""
        return self._runner()(ref.grid_edges, self._grid_)

    @lazy
    def predict(self, X: ArrayLike) -> Indices:
        """Give the winning unit of each row."""
        samples, run = self._samples(X, reset=False), self._runner()
        rule = self._flat_prototypes(), self._grid_, self._winner_sigma_
        return run(ref.map_winners, *rule, samples, self._space())

    def bmu_map(self, X: ArrayLike) -> Indices:
        """Give the (row, column) of each sample's winning unit."""
        return np.column_stack(np.unravel_index(np.asarray(self.predict(X)), self.grid_shape_))

    def hit_counts(self, X: ArrayLike) -> Indices:
        """Count the samples that each unit wins, in an array of ``grid_shape_``."""
        winners = np.asarray(self.predict(X))
        return np.bincount(winners, minlength=self._grid_.units).reshape(self.grid_shape_)

    def topographic_error(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Give the share of samples whose two nearest units don't touch.

        A unit touches 8 others in a rectangular lattice, and 6 in a hexagonal one.
        """
        samples, run = with_weights(self._samples(X, reset=False), sample_weight), self._runner()
        prototypes = self._flat_prototypes()
        return run(ref.topographic_error, prototypes, self._grid_, samples, self._space())

    def u_matrix(self) -> Floats:
        """Give each unit's mean distance to those it touches, in an array of ``grid_shape_``."""
        check_is_fitted(self)
        return self._runner()(ref.u_matrix, self._flat_prototypes(), self._grid_, self._space())

    def _rule(self) -> ref.MapOptions:
        """Give the options that tell the two kinds of map apart."""
        raise NotImplementedError

    def _options(self) -> ref.MapOptions:
        options = self._rule()._replace(
            grid_height=as_optional_integer("grid_height", self.grid_height),
            grid_width=as_optional_integer("grid_width", self.grid_width),
            lattice=as_choice("lattice", self.lattice, Lattice),
            topology=as_choice("topology", self.topology, Topology),
            sigma_init=as_optional_real("sigma_init", self.sigma_init),
            sigma_final=as_real("sigma_final", self.sigma_final),
            training=self._training(),
            space=self._space(),
        )
        if isinstance(self.init, str):
            return options._replace(init=as_choice("init", self.init, MapInit))
        given = as_floats("init", self.init)
        point = ref.point_shape(options.space) if options.space.is_manifold else ()
        if given.ndim >= 3 and given.shape[1:] != point:
            height, width, *columns = given.shape
            if options.grid_height not in (None, height) or options.grid_width not in (None, width):
                raise ValueError(
                    f"init has shape {given.shape}, but grid_height={self.grid_height} and"
                    f" grid_width={self.grid_width}"
                )
            options = options._replace(grid_height=height, grid_width=width)
            given = given.reshape(height * width, *columns)
        return options._replace(init="given", given=self._given(given))

    def _check_state(self) -> None:
        super()._check_state()
        self._options()
        prototypes, grid = self._flat_prototypes(), self._grid_
        as_choice("the grid's lattice", grid.lattice, Lattice)
        as_choice("the grid's topology", grid.topology, Topology)
        check_shape("prototypes_", prototypes, grid.units, None)
        check_masses(self._masses_, self._observed_, grid.units, self.n_features_in_)
        rule = prototypes, grid, self._winner_sigma_
        self._runner()(ref.map_winners, *rule, prototypes[:1], self._space())

    def _affordable_options(self) -> ref.MapOptions:
        options = self._options()
        height, width = max(options.grid_height or 1, 1), max(options.grid_width or 1, 1)
        job = f"a map of grid_height={height} and grid_width={width}"
        require_memory(height * width * (10 * self.n_features_in_ + 40), job)
        return options

    def _remote_training(self) -> Callable[[ref.RemoteRows], None] | None:
        def train(rows: ref.RemoteRows) -> None:
            self._adopt(self._runner(True)(ref.map_fit_remote, rows, self._affordable_options()))

        return train if self._rule().algorithm == "batch" else None

    def _train(self, samples: Samples, resume: bool) -> None:
        options, run = self._affordable_options(), self._runner(training=True)
        if resume:
            self._adopt(run(ref.map_resume, self._record(ref.MapModel), samples, options))
        else:
            self._adopt(run(ref.map_fit, samples, options))


class KohonenSOM(SelfOrganisingMap):
    """Lay a grid of prototypes over the data, so that neighbours on the grid are near in it.

    A sample pulls each unit with the weight exp(-g² / 2σ²), where g is the unit's grid distance
    from the sample's nearest unit. By default the grid starts unfolded along the data.

    Parameters
    ----------
    grid_height, grid_width : int, optional
        Default: about 5 sqrt(n) units for n distinct rows, in the aspect ratio of the data.
    sigma_init : float, optional
        Default: the widest that leaves the start's order intact. That is half the long side if it
        has none, and else from 1.5 down to 0.5.
    sigma_final : float, default=0.5
        Lower fits the data more closely; higher keeps the map smoother.
    lr_init, lr_final : float, optional
        By default 1 in batch, and from 0.5 to 0.01 online.
    algorithm : {"batch", "online"}
    lattice : {"rectangular", "hexagonal"}
    topology : {"plane", "cylinder", "torus"}
        A cylinder wraps its columns; with height 1 it is a ring.
    init : {"auto", "pca", "intrinsic", "random"} or array-like
        "auto" races the PCA seed against the geodesic one. An array has the shape
        (height, width, p) or (units, p).
    metric : {"euclidean", "cosine", "manhattan"} or a manifold
        Cosine prototypes have unit length. Manhattan picks the winners, which move as usual.
    scale : "std" or array-like of shape (p,), optional
        A divisor per column inside the distance, so ``prototypes_`` keep the data's units.
    missing : {"error", "ignore"}
        With "ignore", a distance sums over the observed cells, times p over their count.
    max_iter, random_seed, callback, backend, n_threads, verbose
        As for :class:`NeuralGas`.

    Attributes
    ----------
    prototypes_ : ndarray of shape (units, p)
    scale_ : ndarray of shape (p,)
    labels_ : ndarray of shape (n,)
    init_ : {"pca", "intrinsic", "random", "given"}
        The start that ran.
    grid_shape_ : tuple of int
    grid_positions_ : ndarray of shape (units, 2)
    edges_ : ndarray of shape (m, 2)
    loss_history_ : ndarray of shape (n_iter_,)
        The mean squared distance to the nearest unit that each epoch met. The last is measured on
        the final map.
    loss_ : float
    n_iter_ : int

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> X, _ = make_swiss_roll(1500, random_state=0)
    >>> som = KohonenSOM().fit(X)
    >>> som.init_, som.topographic_error(X) < 0.02
    ('intrinsic', True)
    """

    lr_init: float | None
    lr_final: float | None
    algorithm: Algorithm

    def __init__(
        self,
        grid_height: int | None = None,
        grid_width: int | None = None,
        *,
        sigma_init: float | None = None,
        sigma_final: float = SIGMA_FINAL,
        lr_init: float | None = None,
        lr_final: float | None = None,
        algorithm: Algorithm = "batch",
        lattice: Lattice = "rectangular",
        topology: Topology = "plane",
        init: MapInit | ArrayLike = "auto",
        metric: Metric = "euclidean",
        scale: Scale = None,
        missing: Missing = "error",
        max_iter: int = 100,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _rule(self) -> ref.MapOptions:
        return ref.MapOptions(
            lr_init=as_optional_real("lr_init", self.lr_init),
            lr_final=as_optional_real("lr_final", self.lr_final),
            algorithm=as_choice("algorithm", self.algorithm, Algorithm),
        )


class HeskesSOM(SelfOrganisingMap):
    """A self-organising map that descends an energy (Heskes, 1999).

    The winner, in ``predict`` too, is the unit c with the least Σ_k h(c, k) ‖x - w_k‖², where each
    neighbourhood h(c, ·) adds up to 1. ``loss_history_`` is the mean of that cost, which never
    rises at a fixed σ. Parameters and attributes are those of :class:`KohonenSOM`, without the
    learning rates and the algorithm; the metric is Euclidean or cosine.

    The first half of the epochs orders the map with Kohonen's winner while σ shrinks, and the
    second descends the energy at ``sigma_final``. If ``sigma_init`` equals that, all do. A lone
    row far outside the data has its weight lowered, since it would dominate a squared energy.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> HeskesSOM(4, 6).fit(load_iris().data).u_matrix().shape
    (4, 6)
    """

    def __init__(
        self,
        grid_height: int | None = None,
        grid_width: int | None = None,
        *,
        sigma_init: float | None = None,
        sigma_final: float = SIGMA_FINAL,
        lattice: Lattice = "rectangular",
        topology: Topology = "plane",
        init: MapInit | ArrayLike = "auto",
        metric: Metric = "euclidean",
        scale: Scale = None,
        missing: Missing = "error",
        max_iter: int = 100,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _rule(self) -> ref.MapOptions:
        return ref.MapOptions(heskes=True)

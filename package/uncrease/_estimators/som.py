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
from uncrease._estimators.epochs import Callback
from uncrease._estimators.measured import Scale
from uncrease._estimators.prototypes import PrototypeModel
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
        """The height and the width of the grid."""
        return self._grid_.height, self._grid_.width

    @property
    def grid_positions_(self) -> Floats:
        """Each unit's (row, column) in the plane, with neighbours 1 apart; of shape (K, 2)."""
        return self._runner()(ref.grid_positions, self._grid_)

    @property
    def edges_(self) -> Indices:
        """The pairs of units that touch, of shape (m, 2)."""
        return self._runner()(ref.grid_edges, self._grid_)

    @lazy
    def predict(self, X: ArrayLike) -> Indices:
        """Give the winning unit of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows. On a manifold, a stack of n points will do.

        Returns
        -------
        ndarray of shape (n,)
            Units, which are numbered row by row.
        """
        samples, run = self._samples(X, reset=False), self._runner()
        rule = self._flat_prototypes(), self._grid_, self._winner_sigma_
        return run(ref.map_winners, *rule, samples, self._space())

    def bmu_map(self, X: ArrayLike) -> Indices:
        """Give the place of each row's winning unit on the grid.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows. On a manifold, a stack of n points will do.

        Returns
        -------
        ndarray of shape (n, 2)
            The row and the column.
        """
        return np.column_stack(np.unravel_index(np.asarray(self.predict(X)), self.grid_shape_))

    def hit_counts(self, X: ArrayLike) -> Indices:
        """Count the rows that each unit wins.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows. On a manifold, a stack of n points will do.

        Returns
        -------
        ndarray of shape (height, width)
            The counts, laid out as the grid.
        """
        winners = np.asarray(self.predict(X))
        return np.bincount(winners, minlength=self._grid_.units).reshape(self.grid_shape_)

    def topographic_error(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Give the share of samples whose two nearest units don't touch.

        A unit touches 8 others in a rectangular lattice, and 6 in a hexagonal one.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows. On a manifold, a stack of n points will do.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. By default, all are equal.

        Returns
        -------
        float
            From 0, for a map without tears, to 1.
        """
        samples, run = with_weights(self._samples(X, reset=False), sample_weight), self._runner()
        prototypes = self._flat_prototypes()
        return run(ref.topographic_error, prototypes, self._grid_, samples, self._space())

    def u_matrix(self) -> Floats:
        """Give each unit's mean distance to those it touches.

        Returns
        -------
        ndarray of shape (height, width)
            The distances, laid out as the grid. Ridges part clusters.
        """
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
    grid_height : int, optional
        The rows of the grid. By default the map has about 5√n units for n distinct rows, in the
        aspect ratio of the data.
    grid_width : int, optional
        Its columns. Give one side, both or neither.
    sigma_init : float, optional
        The first width σ, in units. Default: the widest that leaves the start's order intact. That
        is half the long side if it has none, and else from 1.5 down to 0.5.
    sigma_final : float, default=0.5
        The last. Lower fits the data more closely; higher keeps the map smoother.
    lr_init : float, optional
        The first learning rate. Default: 1 in batch; online 0.5, or 0.05 from a start that is
        nearly final.
    lr_final : float, optional
        The last, to which it decays geometrically. Default: 0.01 online, and `lr_init` in batch.
    algorithm : {"batch", "online"}, default="batch"
        Whether units move once per epoch, on all threads, or after each sample.
    lattice : {"rectangular", "hexagonal"}, default="rectangular"
        The shape of the units.
    topology : {"plane", "cylinder", "torus"}, default="plane"
        A cylinder wraps its columns, and with height 1 is a ring. A torus wraps its rows too.
    init : {"auto", "pca", "intrinsic", "random"} or array-like, default="auto"
        "auto" races the principal axes against the geodesic ones. An array of prototypes has the
        shape (height, width, p) or (K, p).
    metric : {"euclidean", "cosine", "manhattan"} or Manifold, default="euclidean"
        Cosine prototypes have unit length. Manhattan picks the winners, which move as usual.
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor per column inside the distance, so ``prototypes_`` keep the data's units. Pass
        "std" for columns in different units. A dict or a Series goes by the columns' names.
    missing : {"error", "ignore"}, default="error"
        With "ignore", a distance sums over the cells that are not NaN, times p over their count.
    max_iter : int, default=100
        The number of epochs. Schedules always run to their end.
    random_seed : int, default=42
        Seeds the starting rows and each epoch's shuffle.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, counted from 0. ``True`` stops the
        fit.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.
    verbose : bool, default=False
        Show a progress bar while fitting.

    Attributes
    ----------
    prototypes_ : ndarray of shape (K, p)
        One for each of the K units, which are numbered row by row.
    labels_ : ndarray of shape (n,)
        The unit of each training row. After a fit on Dask it is lazy, and copies leave it out.
    init_ : {"pca", "intrinsic", "random", "given"}
        The start that ran.
    loss_history_ : ndarray of shape (epochs,)
        The mean squared distance to the nearest unit that each epoch met. The last is measured on
        the final model.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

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
    """Lay a grid of prototypes over the data by descending an energy (Heskes, 1999).

    The winner, in `predict` too, is the unit c with the least Σₖ h(c, k) ‖x - wₖ‖². h falls with
    the grid distance g as exp(-g² / 2σ²), and each neighbourhood adds up to 1. The mean of that
    cost never rises at a fixed σ.

    The first half of the epochs orders the map with the nearest unit as winner while σ shrinks, and
    the second descends the energy at `sigma_final`. If `sigma_init` equals that, all do. A lone row
    far outside the data has its weight lowered, since it would dominate a squared energy.

    Parameters
    ----------
    grid_height : int, optional
        The rows of the grid. By default the map has about 5√n units for n distinct rows, in the
        aspect ratio of the data.
    grid_width : int, optional
        Its columns. Give one side, both or neither.
    sigma_init : float, optional
        The first width σ, in units. Default: the widest that leaves the start's order intact. That
        is half the long side if it has none, and else from 1.5 down to 0.5.
    sigma_final : float, default=0.5
        The last. Lower fits the data more closely; higher keeps the map smoother.
    lattice : {"rectangular", "hexagonal"}, default="rectangular"
        The shape of the units.
    topology : {"plane", "cylinder", "torus"}, default="plane"
        A cylinder wraps its columns, and with height 1 is a ring. A torus wraps its rows too.
    init : {"auto", "pca", "intrinsic", "random"} or array-like, default="auto"
        "auto" races the principal axes against the geodesic ones. An array of prototypes has the
        shape (height, width, p) or (K, p).
    metric : {"euclidean", "cosine"}, default="euclidean"
        Cosine prototypes have unit length.
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor per column inside the distance, so ``prototypes_`` keep the data's units. Pass
        "std" for columns in different units. A dict or a Series goes by the columns' names.
    missing : {"error", "ignore"}, default="error"
        With "ignore", a distance sums over the cells that are not NaN, times p over their count.
    max_iter : int, default=100
        The number of epochs. Schedules always run to their end.
    random_seed : int, default=42
        Seeds the starting rows and each epoch's shuffle.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, counted from 0. ``True`` stops the
        fit.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.
    verbose : bool, default=False
        Show a progress bar while fitting.

    Attributes
    ----------
    prototypes_ : ndarray of shape (K, p)
        One for each of the K units, which are numbered row by row.
    labels_ : ndarray of shape (n,)
        The unit of each training row. After a fit on Dask it is lazy, and copies leave it out.
    init_ : {"pca", "intrinsic", "random", "given"}
        The start that ran.
    loss_history_ : ndarray of shape (epochs,)
        The mean cost of the winner that each epoch met. The last is measured on the final model.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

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

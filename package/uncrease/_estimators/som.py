"""Self-organising maps."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Algorithm, AnyTopology, Backend, Lattice, MapInit, Missing, Topology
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
    topology: AnyTopology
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
    def topology_(self) -> str:
        """The topology of the grid, which ``topology="auto"`` has chosen from the data."""
        return self._grid_.topology

    @property
    def grid_positions_(self) -> Floats:
        """Each unit's (row, column) position, of shape (K, 2). Adjacent units are 1 apart."""
        return self._runner()(ref.grid_positions, self._grid_)

    @property
    def edges_(self) -> Indices:
        """The pairs of units that are adjacent on the grid, of shape (m, 2)."""
        return self._runner()(ref.grid_edges, self._grid_)

    def _touching_units(self) -> Indices:
        """List the pairs of units whose tiles share a side in a picture, and not just a corner."""
        edges, places = self.edges_, self.grid_positions_
        squares = np.square(places[edges[:, 0]] - places[edges[:, 1]]).sum(1)
        return edges.compress(squares < 1.5, axis=0)

    @lazy
    def predict(self, X: ArrayLike) -> Indices:
        """Return the index of each row's best-matching unit.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (n,)
            The unit indices. Units are numbered row by row across the grid.
        """
        samples, run = self._samples(X, reset=False), self._runner()
        rule = self._flat_prototypes(), self._grid_, self._winner_sigma_
        return run(ref.map_winners, *rule, samples, self._space())

    def bmu_map(self, X: ArrayLike) -> Indices:
        """Return the grid position of each row's best-matching unit (BMU).

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (n, 2)
            The grid row and the grid column.
        """
        return np.column_stack(np.unravel_index(np.asarray(self.predict(X)), self.grid_shape_))

    def hit_counts(self, X: ArrayLike) -> Indices:
        """Count, for each unit, the rows that have it as their best-matching unit.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (height, width)
            The counts, laid out as the grid.
        """
        winners = np.asarray(self.predict(X))
        return np.bincount(winners, minlength=self._grid_.units).reshape(self.grid_shape_)

    def topographic_error(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the fraction of samples whose two nearest units are not adjacent on the grid.

        A unit is adjacent to 8 others in a rectangular lattice, and to 6 in a hexagonal one.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. By default, all rows have the same weight.

        Returns
        -------
        float
            The topographic error, from 0 to 1. It is 0 if the map preserves the topology.
        """
        samples, run = with_weights(self._samples(X, reset=False), sample_weight), self._runner()
        prototypes = self._flat_prototypes()
        return run(ref.topographic_error, prototypes, self._grid_, samples, self._space())

    def u_matrix(self) -> Floats:
        """Return the U-matrix: each prototype's mean distance to its neighbours on the grid.

        Returns
        -------
        ndarray of shape (height, width)
            The distances, laid out as the grid. Ridges of high values separate clusters.
        """
        check_is_fitted(self)
        return self._runner()(ref.u_matrix, self._flat_prototypes(), self._grid_, self._space())

    def _variant_options(self) -> ref.MapOptions:
        """Return the options that differ between Kohonen and Heskes maps."""
        raise NotImplementedError

    def _options(self) -> ref.MapOptions:
        topology = as_choice("topology", self.topology, AnyTopology)
        options = self._variant_options()._replace(
            grid_height=as_optional_integer("grid_height", self.grid_height),
            grid_width=as_optional_integer("grid_width", self.grid_width),
            lattice=as_choice("lattice", self.lattice, Lattice),
            topology=None if topology == "auto" else topology,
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
        return options._replace(init="given", given=self._given_prototypes(given))

    def _check_state(self) -> None:
        super()._check_state()
        prototypes, grid = self._flat_prototypes(), self._grid_
        as_choice("the grid's lattice", grid.lattice, Lattice)
        as_choice("the grid's topology", grid.topology, Topology)
        check_shape("prototypes_", prototypes, grid.units, None)
        check_masses(self._masses_, self._observed_, grid.units, self.n_features_in_)
        rule = prototypes, grid, self._winner_sigma_
        self._runner()(ref.map_winners, *rule, prototypes[:1], self._space())

    def _memory_checked_options(self) -> ref.MapOptions:
        options = self._options()
        height, width = max(options.grid_height or 1, 1), max(options.grid_width or 1, 1)
        job = f"a map of grid_height={height} and grid_width={width}"
        require_memory(height * width * (10 * self.n_features_in_ + 40), job)
        return options

    def _remote_training(self) -> Callable[[ref.RemoteRows], None] | None:
        def train(rows: ref.RemoteRows) -> None:
            self._set_fitted(
                self._runner(True)(ref.map_fit_remote, rows, self._memory_checked_options())
            )

        return train if self._variant_options().algorithm == "batch" else None

    def _train(self, samples: Samples, resume: bool) -> None:
        options, run = self._memory_checked_options(), self._runner(training=True)
        if resume:
            self._set_fitted(run(ref.map_resume, self._record(ref.MapModel), samples, options))
        else:
            self._set_fitted(run(ref.map_fit, samples, options))


class KohonenSOM(SelfOrganisingMap):
    """Kohonen's self-organising map (SOM): a grid of prototypes that preserves neighbourhoods.

    A sample attracts each unit with the weight exp(-g² / 2σ²), where g is the distance on the grid
    from that unit to the sample's best-matching (nearest) unit. By default, the grid is initialised
    so that it already follows the shape of the data.

    Parameters
    ----------
    grid_height : int, optional
        The number of rows of the grid. By default, the map has about 5√n units for n distinct
        samples, and its aspect ratio follows that of the data.
    grid_width : int, optional
        The number of columns of the grid. You may set either side, both or neither.
    sigma_init : float, optional
        The initial neighbourhood width σ, in grid units. The default is the largest width that
        preserves the ordering of the initial prototypes: between 0.5 and 1.5 if they are ordered,
        and half the longer side of the grid if they are not.
    sigma_final : float, default=0.5
        The final neighbourhood width. Lower values fit the data more closely, and higher values
        give a smoother map.
    lr_init : float, optional
        The initial learning rate. The default is 1 for batch training. For online training it is
        0.5, or 0.05 if the initial prototypes are already close to converged.
    lr_final : float, optional
        The final learning rate, reached by geometric decay. The default is 0.01 for online training
        and `lr_init` for batch training.
    algorithm : {"batch", "online"}, default="batch"
        "batch" updates the units once per epoch, and uses all threads. "online" updates them after
        each sample.
    lattice : {"rectangular", "hexagonal"}, default="rectangular"
        The arrangement of the units on the grid.
    topology : {"plane", "cylinder", "torus", "auto"}, default="plane"
        Which edges of the grid wrap around. "cylinder" wraps the columns, and gives a ring if the
        height is 1. "torus" wraps the rows too. "auto" asks :func:`find_shape`, and wraps the grid
        if the data is a ring, a tube or a torus.
    init : {"auto", "pca", "intrinsic", "random"} or array-like, default="auto"
        How the prototypes are initialised. "pca" spreads them along the principal axes, "intrinsic"
        along an Isomap embedding, and "random" draws rows of X. "auto" chooses whichever of the
        first two explains the data better. An array of prototypes has the shape (height, width, p)
        or (K, p).
    metric : {"euclidean", "cosine", "manhattan"} or Manifold, default="euclidean"
        The distance measure. With "cosine", prototypes have unit length. "manhattan" is used to
        find the nearest prototypes, which are then updated as for "euclidean".
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor for each column, applied inside the distance so that ``prototypes_`` stay in the
        units of the data. "std" uses the standard deviations, which suits columns in different
        units. A dict or a Series is matched by column name.
    missing : {"error", "ignore"}, default="error"
        How to treat missing values (NaN). "error" raises. With "ignore", distances use only the
        observed columns, and their sum is scaled by p over the number of those columns.
    max_iter : int, optional
        The number of epochs over all rows. By default, up to 2,000 rows get 100 epochs, and more
        rows get a shorter schedule whose early epochs use samples. There is no convergence
        test, so the decay schedules always complete.
    random_seed : int, default=42
        The seed for choosing the initial prototypes and for shuffling the rows in each epoch.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, with epochs counted from 0. Training
        stops early if it returns ``True``.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.
    verbose : bool, default=False
        Show a progress bar while fitting.

    Attributes
    ----------
    prototypes_ : ndarray of shape (K, p)
        The prototype of each of the K units, which are numbered row by row.
    labels_ : ndarray of shape (n,)
        The best-matching unit of each training row. After a fit on a Dask array it is lazy, and is
        left out of copies and pickles.
    init_ : {"pca", "intrinsic", "random", "given"}
        The initialisation that was used.
    loss_history_ : ndarray of shape (epochs,)
        The mean squared distance to the nearest unit during each epoch. The last entry is computed
        on the final model.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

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
        topology: AnyTopology = "plane",
        init: MapInit | ArrayLike = "auto",
        metric: Metric = "euclidean",
        scale: Scale = None,
        missing: Missing = "error",
        max_iter: int | None = None,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _variant_options(self) -> ref.MapOptions:
        return ref.MapOptions(
            lr_init=as_optional_real("lr_init", self.lr_init),
            lr_final=as_optional_real("lr_final", self.lr_final),
            algorithm=as_choice("algorithm", self.algorithm, Algorithm),
        )


class HeskesSOM(SelfOrganisingMap):
    """A self-organising map that minimises an energy function (Heskes, 1999).

    The best-matching unit of a sample x, in training and in `predict`, is the unit c with the
    lowest cost Σₖ h(c, k) ‖x - wₖ‖². The weight h decays with the grid distance g as exp(-g² /
    2σ²), and is normalised to sum to 1 over k. The energy is the mean of that cost, and it never
    increases while σ is fixed.

    The first epochs order the map with Kohonen's nearest-unit rule while σ shrinks. The others
    minimise the energy at `sigma_final`: these are the second half, or the last ten of the default
    schedule for more than 2,000 rows. If `sigma_init` equals `sigma_final`, all epochs minimise the
    energy. Isolated outliers are down-weighted, since they would dominate a sum of squares.

    Parameters
    ----------
    grid_height : int, optional
        The number of rows of the grid. By default, the map has about 5√n units for n distinct
        samples, and its aspect ratio follows that of the data.
    grid_width : int, optional
        The number of columns of the grid. You may set either side, both or neither.
    sigma_init : float, optional
        The initial neighbourhood width σ, in grid units. The default is the largest width that
        preserves the ordering of the initial prototypes: between 0.5 and 1.5 if they are ordered,
        and half the longer side of the grid if they are not.
    sigma_final : float, default=0.5
        The final neighbourhood width. Lower values fit the data more closely, and higher values
        give a smoother map.
    lattice : {"rectangular", "hexagonal"}, default="rectangular"
        The arrangement of the units on the grid.
    topology : {"plane", "cylinder", "torus", "auto"}, default="plane"
        Which edges of the grid wrap around. "cylinder" wraps the columns, and gives a ring if the
        height is 1. "torus" wraps the rows too. "auto" asks :func:`find_shape`, and wraps the grid
        if the data is a ring, a tube or a torus.
    init : {"auto", "pca", "intrinsic", "random"} or array-like, default="auto"
        How the prototypes are initialised. "pca" spreads them along the principal axes, "intrinsic"
        along an Isomap embedding, and "random" draws rows of X. "auto" chooses whichever of the
        first two explains the data better. An array of prototypes has the shape (height, width, p)
        or (K, p).
    metric : {"euclidean", "cosine"}, default="euclidean"
        The distance measure. With "cosine", prototypes have unit length.
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor for each column, applied inside the distance so that ``prototypes_`` stay in the
        units of the data. "std" uses the standard deviations, which suits columns in different
        units. A dict or a Series is matched by column name.
    missing : {"error", "ignore"}, default="error"
        How to treat missing values (NaN). "error" raises. With "ignore", distances use only the
        observed columns, and their sum is scaled by p over the number of those columns.
    max_iter : int, optional
        The number of epochs over all rows. By default, up to 2,000 rows get 100 epochs, and more
        rows get a shorter schedule whose early epochs use samples. There is no convergence
        test, so the decay schedules always complete.
    random_seed : int, default=42
        The seed for choosing the initial prototypes and for shuffling the rows in each epoch.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, with epochs counted from 0. Training
        stops early if it returns ``True``.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.
    verbose : bool, default=False
        Show a progress bar while fitting.

    Attributes
    ----------
    prototypes_ : ndarray of shape (K, p)
        The prototype of each of the K units, which are numbered row by row.
    labels_ : ndarray of shape (n,)
        The best-matching unit of each training row. After a fit on a Dask array it is lazy, and is
        left out of copies and pickles.
    init_ : {"pca", "intrinsic", "random", "given"}
        The initialisation that was used.
    loss_history_ : ndarray of shape (epochs,)
        The mean cost of the best-matching unit during each epoch. The last entry is computed on the
        final model.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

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
        topology: AnyTopology = "plane",
        init: MapInit | ArrayLike = "auto",
        metric: Metric = "euclidean",
        scale: Scale = None,
        missing: Missing = "error",
        max_iter: int | None = None,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _variant_options(self) -> ref.MapOptions:
        return ref.MapOptions(heskes=True)

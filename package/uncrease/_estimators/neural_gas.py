"""Neural Gas, in flat space and on manifolds."""

from collections.abc import Callable

from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Algorithm, Backend, Missing, RandomInit
from uncrease._estimators.epochs import Callback
from uncrease._estimators.measured import Scale
from uncrease._estimators.prototypes import PrototypeModel
from uncrease._estimators.state import check_masses, check_shape
from uncrease._functions.metrics import Metric, manifold_space
from uncrease._io.values import as_choice, as_flag, as_integer, as_optional_real, as_real
from uncrease.manifolds import Manifold
from uncrease_ref import Floats, Indices, Samples


class NeuralGas(PrototypeModel):
    """Vector quantization with Neural Gas, a rank-based relative of k-means.

    Each sample x ranks the prototypes by distance. In online training, the prototype w of rank r
    moves by lr · exp(-r/λ) · (x - w) (Martinetz et al., 1993). In batch training, each prototype
    moves towards the mean of the samples under those weights (Cottrell et al., 2006).

    Parameters
    ----------
    n_prototypes : int, default=8
        The number of prototypes, K.
    lr_init : float, optional
        The initial learning rate. The default is 0.5 for online and 1 for batch training.
    lr_final : float, optional
        The final learning rate, reached by geometric decay. The default is 0.01 for online training
        and `lr_init` for batch training.
    lambda_init : float, optional
        The initial neighbourhood range λ, in ranks. The default is ``n_prototypes / 2``.
    lambda_final : float, default=0.01
        The final neighbourhood range. Values near 1 pull the prototypes towards each other.
    algorithm : {"online", "batch"}, default="online"
        "online" updates the prototypes after each sample. "batch" updates them once per epoch, and
        uses all threads.
    init : "random" or array-like of shape (K, p), default="random"
        The initial prototypes. "random" draws them from the rows of X.
    relocate : bool, default=True
        Whether to move prototypes that contribute little to regions of high error, once λ is at
        most 0.2. False gives the textbook algorithm.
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
        The prototypes.
    labels_ : ndarray of shape (n,)
        The index of the prototype assigned to each training row. After a fit on a Dask array it is
        lazy, and is left out of copies and pickles.
    edges_ : ndarray of shape (m, 2)
        The pairs of prototypes that are the two nearest to some sample.
    loss_history_ : ndarray of shape (epochs,)
        The mean of Σ h · d² during each epoch, where h is a prototype's rank weight and d its
        distance. The last entry is computed on the final model.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

    Examples
    --------
    >>> gas = NeuralGas(2).fit([[0], [1], [10], [11]])
    >>> sorted(gas.prototypes_.round(1).ravel().tolist())
    [0.5, 10.5]
    """

    n_prototypes: int
    lr_init: float | None
    lr_final: float | None
    lambda_init: float | None
    lambda_final: float
    algorithm: Algorithm
    init: RandomInit | ArrayLike
    relocate: bool
    edges_: Indices
    _masses_: Floats
    _observed_: Floats

    def __init__(
        self,
        n_prototypes: int = 8,
        *,
        lr_init: float | None = None,
        lr_final: float | None = None,
        lambda_init: float | None = None,
        lambda_final: float = 0.01,
        algorithm: Algorithm = "online",
        init: RandomInit | ArrayLike = "random",
        relocate: bool = True,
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

    def _options(self) -> ref.GasOptions:
        return ref.GasOptions(
            n_prototypes=as_integer("n_prototypes", self.n_prototypes),
            lr_init=as_optional_real("lr_init", self.lr_init),
            lr_final=as_optional_real("lr_final", self.lr_final),
            lambda_init=as_optional_real("lambda_init", self.lambda_init),
            lambda_final=as_real("lambda_final", self.lambda_final),
            algorithm=as_choice("algorithm", self.algorithm, Algorithm),
            space=self._space(),
            init=self._random_or_given(self.init),
            training=self._training(),
            relocate=as_flag("relocate", self.relocate),
        )

    def _check_state(self) -> None:
        super()._check_state()
        check_shape("edges_", self.edges_, None, 2, below=len(self.prototypes_))
        check_masses(self._masses_, self._observed_, len(self.prototypes_), self.n_features_in_)

    def _memory_checked_options(self, rows: int) -> ref.GasOptions:
        options = self._options()
        count = options.n_prototypes
        per_prototype = 6 * self.n_features_in_ + 2 * min(rows, 256)
        require_memory(count * per_prototype, f"n_prototypes={count}")
        return options

    def _remote_training(self) -> Callable[[ref.RemoteRows], None] | None:
        def train(rows: ref.RemoteRows) -> None:
            options = self._memory_checked_options(rows.census.counted)
            self._set_fitted(self._runner(True)(ref.neural_gas_fit_remote, rows, options))

        return None if self.algorithm == "online" else train

    def _train(self, samples: Samples, resume: bool) -> None:
        options, run = self._memory_checked_options(samples.shape[0]), self._runner(training=True)
        if resume:
            self._set_fitted(
                run(ref.neural_gas_resume, self._record(ref.GasModel), samples, options)
            )
        else:
            self._set_fitted(run(ref.neural_gas_fit, samples, options))


class RiemannianNeuralGas(NeuralGas):
    """Neural Gas for points of a Riemannian manifold.

    Each sample ranks the prototypes by geodesic distance. The prototype of rank r moves the
    fraction lr · exp(-r/λ) of the way along the geodesic to the sample. X has the shape
    ``(n, *manifold.point_shape)``, or holds one flattened point per row.

    Parameters
    ----------
    manifold : Manifold, optional
        The manifold that the samples are points of. By default, the samples are Euclidean vectors
        of any length, and may be sparse.
    n_prototypes : int, default=8
        The number of prototypes, K.
    lr_init : float, optional
        The initial learning rate. The default is 0.5 for online and 1 for batch training.
    lr_final : float, optional
        The final learning rate, reached by geometric decay. The default is 0.01 for online training
        and `lr_init` for batch training.
    lambda_init : float, optional
        The initial neighbourhood range λ, in ranks. The default is ``n_prototypes / 2``.
    lambda_final : float, default=0.01
        The final neighbourhood range. Values near 1 pull the prototypes towards each other.
    algorithm : {"online", "batch"}, default="online"
        "online" updates the prototypes after each sample. "batch" updates them once per epoch, and
        uses all threads.
    init : "random" or array-like of shape (K,) + point_shape, default="random"
        The initial prototypes. "random" draws them from the samples.
    relocate : bool, default=True
        Whether to move prototypes that contribute little to regions of high error, once λ is at
        most 0.2. False gives the textbook algorithm.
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
    prototypes_ : ndarray of shape (K,) + point_shape
        The prototypes.
    labels_ : ndarray of shape (n,)
        The index of the prototype assigned to each training row. After a fit on a Dask array it is
        lazy, and is left out of copies and pickles.
    edges_ : ndarray of shape (m, 2)
        The pairs of prototypes that are the two nearest to some sample.
    loss_history_ : ndarray of shape (epochs,)
        The mean of Σ h · d² during each epoch, where h is a prototype's rank weight and d its
        distance. The last entry is computed on the final model.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

    Examples
    --------
    >>> from uncrease.manifolds import SO
    >>> RiemannianNeuralGas(SO(3), 4).fit(SO(3).random_points(50, 0)).prototypes_.shape
    (4, 3, 3)
    """

    manifold: Manifold | None
    scale = None
    missing = "error"

    def __init__(
        self,
        manifold: Manifold | None = None,
        n_prototypes: int = 8,
        *,
        lr_init: float | None = None,
        lr_final: float | None = None,
        lambda_init: float | None = None,
        lambda_final: float = 0.01,
        algorithm: Algorithm = "online",
        init: RandomInit | ArrayLike = "random",
        relocate: bool = True,
        max_iter: int | None = None,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    @property
    def metric(self) -> Metric:  # type: ignore[override]
        """The manifold."""
        return "euclidean" if self.manifold is None else self.manifold

    def _plain_space(self) -> ref.Space:
        return manifold_space(self.manifold)

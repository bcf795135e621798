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
    """Cover data with prototypes that each sample attracts by their rank.

    For a sample x, the prototype of rank r moves by lr · exp(-r / λ) · (x - w) (Martinetz et al.,
    1993), or in batch towards the mean under those weights (Cottrell et al., 2006).

    Parameters
    ----------
    n_prototypes : int, default=8
        The number of prototypes, K.
    lr_init : float, optional
        The first learning rate. Default: 0.5 online, and 1 in batch.
    lr_final : float, optional
        The last, to which it decays geometrically. Default: 0.01 online, and `lr_init` in batch.
    lambda_init : float, optional
        The first range λ, in ranks. Default: ``n_prototypes / 2``.
    lambda_final : float, default=0.01
        The last. Near 1 it draws the prototypes towards each other.
    algorithm : {"online", "batch"}, default="online"
        Whether prototypes move after each sample, or once per epoch. Batch uses all threads.
    init : "random" or array-like of shape (K, p), default="random"
        Seeded sample rows, or the prototypes to start from.
    relocate : bool, default=True
        Once λ is at most 0.2, move prototypes from where they do little to where the error is high.
        False is the textbook's rule.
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
        The prototypes.
    labels_ : ndarray of shape (n,)
        The prototype of each training row. After a fit on Dask it is lazy, and copies leave it out.
    edges_ : ndarray of shape (m, 2)
        Links the two nearest prototypes of each sample.
    loss_history_ : ndarray of shape (epochs,)
        The mean of Σ h · d² that each epoch met. The last is measured on the final model.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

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
        max_iter: int = 100,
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

    def _affordable_options(self, rows: int) -> ref.GasOptions:
        options = self._options()
        count = options.n_prototypes
        per_prototype = 6 * self.n_features_in_ + 2 * min(rows, 256)
        require_memory(count * per_prototype, f"n_prototypes={count}")
        return options

    def _remote_training(self) -> Callable[[ref.RemoteRows], None] | None:
        def train(rows: ref.RemoteRows) -> None:
            options = self._affordable_options(rows.census.counted)
            self._adopt(self._runner(True)(ref.neural_gas_fit_remote, rows, options))

        return None if self.algorithm == "online" else train

    def _train(self, samples: Samples, resume: bool) -> None:
        options, run = self._affordable_options(samples.shape[0]), self._runner(training=True)
        if resume:
            self._adopt(run(ref.neural_gas_resume, self._record(ref.GasModel), samples, options))
        else:
            self._adopt(run(ref.neural_gas_fit, samples, options))


class RiemannianNeuralGas(NeuralGas):
    """Cover points of a manifold with prototypes that each sample attracts by their rank.

    This is Neural Gas with the geodesic distance: the prototype of rank r goes the share lr ·
    exp(-r / λ) of the way along the geodesic to a sample. Samples have the shape
    ``(n, *manifold.point_shape)``, or are flattened to rows.

    Parameters
    ----------
    manifold : Manifold, optional
        Where the samples lie. Default: flat rows of any width, which may be sparse.
    n_prototypes : int, default=8
        The number of prototypes, K.
    lr_init : float, optional
        The first learning rate. Default: 0.5 online, and 1 in batch.
    lr_final : float, optional
        The last, to which it decays geometrically. Default: 0.01 online, and `lr_init` in batch.
    lambda_init : float, optional
        The first range λ, in ranks. Default: ``n_prototypes / 2``.
    lambda_final : float, default=0.01
        The last. Near 1 it draws the prototypes towards each other.
    algorithm : {"online", "batch"}, default="online"
        Whether prototypes move after each sample, or once per epoch. Batch uses all threads.
    init : "random" or array-like of shape (K,) + point_shape, default="random"
        Seeded samples, or the prototypes to start from.
    relocate : bool, default=True
        Once λ is at most 0.2, move prototypes from where they do little to where the error is high.
        False is the textbook's rule.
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
    prototypes_ : ndarray of shape (K,) + point_shape
        The prototypes.
    labels_ : ndarray of shape (n,)
        The prototype of each training row. After a fit on Dask it is lazy, and copies leave it out.
    edges_ : ndarray of shape (m, 2)
        Links the two nearest prototypes of each sample.
    loss_history_ : ndarray of shape (epochs,)
        The mean of Σ h · d² that each epoch met. The last is measured on the final model.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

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
        max_iter: int = 100,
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

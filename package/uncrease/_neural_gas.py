"""Neural Gas, in flat space and on manifolds."""

from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import Backend
from uncrease._inputs import as_choice, as_integer, as_optional_real, as_real
from uncrease._memory import require_memory
from uncrease._metrics import manifold_space
from uncrease._prototypes import Callback, PrototypeModel
from uncrease.manifolds import Manifold
from uncrease_ref.numeric.arrays import Floats, Indices, Samples
from uncrease_ref.spaces.manifolds import point_shape


class NeuralGas(PrototypeModel):
    """Cover data with prototypes that each sample attracts by their rank.

    For a sample x, the prototype of rank r moves by lr · exp(-r / λ) · (x - w) (Martinetz et al.,
    1993), or in batch towards the mean under those weights (Cottrell et al., 2006).

    Parameters
    ----------
    n_prototypes : int, default=8
    lr_init, lr_final : float, optional
        The learning rate decays geometrically between them: by default from 0.5 to 0.01 online,
        and it stays 1 in batch.
    lambda_init : float, optional
        Default: ``n_prototypes / 2``.
    lambda_final : float, default=0.01
    algorithm : {"online", "batch"}
    init : "random" or array-like of shape (n_prototypes, p)
        "random" starts from seeded sample rows.
    max_iter : int, default=100
        Epochs.
    random_seed : int, default=42
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, counted from 0. ``True`` stops.
    backend : {"auto", "native", "reference"}
    n_threads : int, optional
        Neither this nor the backend changes a bit of any result.
    verbose : bool, default=False
        Show a progress bar while fitting.

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_prototypes, p)
    labels_ : ndarray of shape (n,)
    edges_ : ndarray of shape (m, 2)
        Links each sample's two nearest prototypes.
    loss_history_ : ndarray of shape (n_iter_,)
        The mean of Σ h · d² that each epoch met. The last is measured on the final prototypes.
    loss_ : float
    n_iter_ : int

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
    algorithm: str
    init: str | ArrayLike
    edges_: Indices
    _masses_: Floats

    def __init__(
        self,
        n_prototypes: int = 8,
        *,
        lr_init: float | None = None,
        lr_final: float | None = None,
        lambda_init: float | None = None,
        lambda_final: float = 0.01,
        algorithm: str = "online",
        init: str | ArrayLike = "random",
        max_iter: int = 100,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _train(self, samples: Samples, resume: bool) -> None:
        space, count = self._space(), as_integer("n_prototypes", self.n_prototypes)
        options = ref.GasOptions(
            count,
            as_optional_real("lr_init", self.lr_init),
            as_optional_real("lr_final", self.lr_final),
            as_optional_real("lambda_init", self.lambda_init),
            as_real("lambda_final", self.lambda_final),
            as_choice("algorithm", self.algorithm, ("online", "batch")),
            space,
            self._random_or_given(self.init),
            self._training(),
        )
        per_prototype = 6 * samples.shape[1] + 2 * min(len(samples), 256)
        require_memory(count * per_prototype, f"n_prototypes={count}")
        run = self._runner(training=True)
        if resume:
            previous = ref.GasModel(
                self._flat_prototypes(),
                self.labels_,
                self.edges_,
                self.loss_history_,
                self._masses_,
            )
            model = run(ref.neural_gas_resume, previous, samples, options)
        else:
            model = run(ref.neural_gas_fit, samples, options)
        self.prototypes_, self.labels_, self.edges_, self.loss_history_, self._masses_ = model
        if space.is_manifold:
            self.prototypes_ = self.prototypes_.reshape(count, *point_shape(space))


class RiemannianNeuralGas(NeuralGas):
    """Neural Gas on a manifold: ranks go by geodesic distance, and steps follow geodesics.

    Samples have the shape ``(n, *manifold.point_shape)``, or are flattened to rows.
    ``prototypes_`` has the shape ``(n_prototypes, *manifold.point_shape)``, and ``transform``
    gives geodesic distances.

    Parameters
    ----------
    manifold : uncrease.manifolds.Manifold
        The other parameters and the attributes are those of :class:`NeuralGas`.

    Examples
    --------
    >>> from uncrease.manifolds import SO
    >>> RiemannianNeuralGas(SO(3), 4).fit(SO(3).random_points(50, 0)).prototypes_.shape
    (4, 3, 3)
    """

    manifold: Manifold

    def __init__(
        self,
        manifold: Manifold,
        n_prototypes: int = 8,
        *,
        lr_init: float | None = None,
        lr_final: float | None = None,
        lambda_init: float | None = None,
        lambda_final: float = 0.01,
        algorithm: str = "online",
        init: str | ArrayLike = "random",
        max_iter: int = 100,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _space(self) -> ref.Space:
        return manifold_space(self.manifold)

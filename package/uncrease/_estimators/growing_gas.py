"""Growing Neural Gas."""

from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Backend, Missing, RandomInit
from uncrease._estimators.epochs import Callback
from uncrease._estimators.measured import Scale
from uncrease._estimators.prototypes import PrototypeModel
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import Metric
from uncrease._io.values import as_integer, as_real
from uncrease_ref import Floats, Indices, Samples


class GrowingNeuralGas(PrototypeModel):
    """Grow a graph of prototypes that follows the shape of the data (Fritzke, 1995).

    It starts with two nodes, links each sample's two nearest, inserts where the error is highest,
    and drops old edges, nodes without edges, and nodes that the data has left.

    Parameters
    ----------
    max_nodes : int, default=100
        The most nodes, K. Growth also stops at one node per five rows seen: with fewer, the graph
        falls apart.
    lr_winner : float, default=0.1
        The share of the way to a sample that its nearest node moves.
    lr_neighbor : float, default=0.01
        The same for that node's neighbours in the graph.
    max_age : int, default=50
        An edge goes once its ends have won more often than this without renewing it.
    insert_interval : int, default=100
        The samples between two insertions.
    error_decay : float, default=0.995
        Multiplies all errors after each sample.
    init : "random" or array-like of shape (k, p), default="random"
        Two seeded sample rows, or these nodes, linked in a chain.
    metric : {"euclidean", "cosine", "manhattan"} or Manifold, default="euclidean"
        Cosine prototypes have unit length. Manhattan picks the winners, which move as usual.
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor per column inside the distance, so ``prototypes_`` keep the data's units. Pass
        "std" for columns in different units. A dict or a Series goes by the columns' names.
    missing : {"error", "ignore"}, default="error"
        With "ignore", a distance sums over the cells that are not NaN, times p over their count.
    max_iter : int, default=100
        The number of epochs.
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
        The nodes.
    labels_ : ndarray of shape (n,)
        The nearest node of each training row. ``node_clusters_[labels_]`` is its cluster.
    edges_ : ndarray of shape (m, 2)
        The pairs of linked nodes.
    node_clusters_ : ndarray of shape (K,)
        The cluster of each node, as `cluster_prototypes` gives it for the training rows.
    loss_history_ : ndarray of shape (epochs,)
        The mean squared distance to the nearest node that each epoch met. The last is measured on
        the final model.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, _ = make_blobs(300, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)
    >>> GrowingNeuralGas(20).fit(X).n_clusters_
    3
    """

    max_nodes: int
    lr_winner: float
    lr_neighbor: float
    max_age: int
    insert_interval: int
    error_decay: float
    init: RandomInit | ArrayLike
    edges_: Indices
    node_clusters_: Indices
    _ages_: Indices
    _errors_: Floats
    _idle_steps_: Indices
    _steps_: int
    _rows_seen_: int
    _scale_: float

    def __init__(
        self,
        max_nodes: int = 100,
        *,
        lr_winner: float = 0.1,
        lr_neighbor: float = 0.01,
        max_age: int = 50,
        insert_interval: int = 100,
        error_decay: float = 0.995,
        init: RandomInit | ArrayLike = "random",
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

    @property
    def n_clusters_(self) -> int:
        """The number of clusters."""
        return int(self.node_clusters_.max()) + 1

    def _options(self) -> ref.GrowingOptions:
        return ref.GrowingOptions(
            max_nodes=as_integer("max_nodes", self.max_nodes),
            lr_winner=as_real("lr_winner", self.lr_winner),
            lr_neighbor=as_real("lr_neighbor", self.lr_neighbor),
            max_age=as_integer("max_age", self.max_age),
            insert_interval=as_integer("insert_interval", self.insert_interval),
            error_decay=as_real("error_decay", self.error_decay),
            init=self._random_or_given(self.init),
            training=self._training(),
            space=self._space(),
        )

    def _check_state(self) -> None:
        super()._check_state()
        count = len(self.prototypes_)
        check_shape("edges_", self.edges_, None, 2, below=count)
        check_shape("_ages_", self._ages_, len(self.edges_))
        check_shape("node_clusters_", self.node_clusters_, count, below=count)
        check_shape("_errors_", self._errors_, count)
        check_shape("_idle_steps_", self._idle_steps_, count, below=self._steps_ + 1)
        for name in ("_steps_", "_rows_seen_"):  # which must have room to count on
            ref.check_range(name, getattr(self, name), 0, 2**62)
        ref.check_positive("_scale_", self._scale_)

    def _train(self, samples: Samples, resume: bool) -> None:
        options = self._options()
        nodes = min(options.max_nodes, samples.shape[0] // 5 + 32)
        require_memory(4 * nodes * samples.shape[1], f"max_nodes={options.max_nodes}")
        run = self._runner(training=True)
        if resume:
            previous = self._record(ref.GrowingModel)
            self._adopt(run(ref.growing_gas_resume, previous, samples, options))
        else:
            self._adopt(run(ref.growing_gas_fit, samples, options))

"""Growing Neural Gas."""

from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Backend, Missing, RandomInit
from uncrease._estimators.epochs import Callback
from uncrease._estimators.measured import Scale
from uncrease._estimators.prototypes import PrototypeModel
from uncrease._estimators.searching import require_memory_for_clusters
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import Metric
from uncrease._io.values import as_integer, as_real
from uncrease_ref import Floats, Indices, Samples


class GrowingNeuralGas(PrototypeModel):
    """Grow a graph of prototypes that follows the shape of the data (Fritzke, 1995).

    Training starts with two nodes and links the two nearest nodes of each sample. It inserts new
    nodes where the accumulated error is highest, and removes old edges, nodes without edges, and
    nodes that no longer have data near them.

    Parameters
    ----------
    max_nodes : int, default=100
        The maximum number of nodes, K. Growth also stops at one node per five rows seen, because
        the graph becomes disconnected with fewer rows per node.
    lr_winner : float, default=0.1
        The learning rate of the best-matching unit: the fraction of the way that a sample's nearest
        node moves towards it.
    lr_neighbor : float, default=0.01
        The learning rate of that node's neighbours in the graph.
    max_age : int, default=50
        Edges older than this are removed. An edge ages by one whenever either end is the
        best-matching unit, and its age is reset when its ends are a sample's two nearest nodes.
    insert_interval : int, default=100
        The number of samples between two node insertions.
    error_decay : float, default=0.995
        The factor by which every node's accumulated error is multiplied after each sample.
    init : "random" or array-like of shape (k, p), default="random"
        The initial nodes. "random" picks two rows of X. Given nodes are linked in a chain.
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
        The number of epochs. By default, up to 2,000 rows get 100, and more rows get fewer: 15 for
        100,000 rows. The default also allows for the time that the graph needs to grow.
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
        The nodes.
    labels_ : ndarray of shape (n,)
        The index of each training row's nearest node. ``node_clusters_[labels_]`` gives the cluster
        of each row.
    edges_ : ndarray of shape (m, 2)
        The pairs of linked nodes.
    node_clusters_ : ndarray of shape (K,)
        The cluster of each node, as computed by `cluster_prototypes` on the training rows.
    loss_history_ : ndarray of shape (epochs,)
        The mean squared distance to the nearest node during each epoch. The last entry is computed
        on the final model.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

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
        max_iter: int | None = None,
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
        check_shape("_ages_", self._ages_, len(self.edges_), below=2**62)
        check_shape("node_clusters_", self.node_clusters_, count, below=count)
        check_shape("_errors_", self._errors_, count)
        if not ((self._errors_ >= 0) & (self._errors_ < float("inf"))).all():
            raise ValueError("_errors_ must be finite, and not negative")
        check_shape("_idle_steps_", self._idle_steps_, count, below=self._steps_ + 1)
        for name in ("_steps_", "_rows_seen_"):  # leave room to count further without overflow
            ref.check_range(name, getattr(self, name), 0, 2**62)
        ref.check_positive("_scale_", self._scale_)

    def _train(self, samples: Samples, resume: bool) -> None:
        options = self._options()
        nodes = min(options.max_nodes, samples.shape[0] // 5 + 32)
        require_memory(4 * nodes * samples.shape[1], f"max_nodes={options.max_nodes}")
        require_memory_for_clusters(samples.shape[0])
        run = self._runner(training=True)
        if resume:
            previous = self._record(ref.GrowingModel)
            self._set_fitted(run(ref.growing_gas_resume, previous, samples, options))
        else:
            self._set_fitted(run(ref.growing_gas_fit, samples, options))

"""explore, which writes the page that shows any rows' picture, clusters and shape."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from uncrease._choices import Backend
from uncrease._functions.metrics import GraphMetric
from uncrease._io.extras import with_extra
from uncrease._io.values import as_flag


def explore(
    X: Any,
    data: Any = None,
    path: str | PathLike[str] | None = None,
    *,
    text: Any = None,
    title: str = "Explorer",
    rows: bool = True,
    label: Any = None,
    ignore: Sequence[str] = (),
    names: Sequence[str] | Mapping[int, str] | None = None,
    metric: GraphMetric = "euclidean",
    backend: Backend = "auto",
    n_threads: int | None = None,
    verbose: bool = False,
    **options: Any,
) -> Any:
    """Make one HTML page in which to look through the rows, their clusters and their shape.

    The page works offline, and holds the rows' cells unless `rows` is False. It needs the
    ``report`` extra.

    Parameters
    ----------
    X : array-like, sparse matrix, DataFrame, AnnData or NeighborGraph
        The rows. An array or a column of vectors is used as it is. A table is used through its
        column of vectors if it has one, and otherwise as :class:`TableEncoder` encodes it.
    data : DataFrame, dict of columns or array-like of shape (n,), optional
        Further columns, in the order of the rows. They are shown, and do not shape the picture.
    path : str or path-like, optional
        The file to write.
    text : str or array-like of shape (n,), optional
        The texts whose words name the clusters, or the name of their column. By default it is the
        column with the longest sentences, if there is one.
    title : str, default="Explorer"
        The heading of the page.
    rows : bool, default=True
        If False, the page holds no cell, and no word, level or figure of fewer than five rows.
    label : str or array-like of shape (n,), optional
        Known classes or values, or the name of their column. The page opens with their colours, and
        they do not shape the picture.
    ignore : sequence of str, default=()
        Columns that are neither learnt nor put into the page.
    names : sequence of str, or dict of int to str, optional
        Names for the clusters that the page opens with, in place of those that it would choose. A
        list with another number of names asks for that many clusters.
    metric : str or Manifold, default="euclidean"
        The distance between rows. For other choices, pass a fitted :class:`NeighborGraph`.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process.
    verbose : bool, default=False
        Whether to show progress bars.
    **options : dict
        If X is a table, parameters of :class:`TableEncoder`. A column that `columns` leaves out is
        not in the page.

    Returns
    -------
    object or None
        Without a path, an object that notebooks display. Its ``html`` is the page.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from uncrease import explore
    >>> X, digit = load_digits(return_X_y=True)
    >>> page = explore(X, {"digit": digit}, title="Digits")
    >>> "1,797 rows" in page.html
    True
    """
    if isinstance(data, str | PathLike):
        raise TypeError(f"data={data!r} must be columns; pass a file to write as path=")
    if path is not None and not Path(path).parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: its folder does not exist")
    module = with_extra("uncrease._pages.explorer.page", "report")
    run = {"backend": backend, "n_threads": n_threads, "verbose": verbose}
    choices = module.Choices(text, label, options | {"ignore": ignore}, metric, run)
    page = module.make_page(X, data, choices, title, as_flag("rows", rows), names)
    return page if path is None else page.save(Path(path))

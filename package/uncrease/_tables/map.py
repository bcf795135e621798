"""TableMap, a self-organising map of a raw table."""

import sys
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.metadata_routing import UNUSED  # type: ignore[attr-defined]
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._choices import Backend, Lattice
from uncrease._estimators.base import Estimator
from uncrease._estimators.som import KohonenSOM
from uncrease._estimators.state import check_shape
from uncrease._io.extras import with_extra
from uncrease._io.values import as_classes, as_seed
from uncrease._tables.cells import Cells
from uncrease._tables.coded import Coded, starts_of
from uncrease._tables.encoder import PARAMETERS, Compress, Decimal, TableEncoder, as_saved
from uncrease._tables.filling import filled
from uncrease._tables.frames import as_labels, as_table, distinct_name, new_frame
from uncrease._tables.levels import Levels, read_levels
from uncrease._tables.numbers import declared_by
from uncrease._tables.placing import Placed, find_units, place, random_distance, unit_cells
from uncrease._tables.schema import describe
from uncrease_ref import Indices

if TYPE_CHECKING:
    from typing_extensions import Self

# The most rows to train on. They give about 1,100 units, which is as many as a screen can show.
MOST_ROWS = 50_000
# In a long table each combination of categories is a cluster of its own, and there may be hundreds.
MOST_CLUSTERS = 20
# A row is an outlier if its distance from its best-matching unit is more than this many times the
# 90th percentile of the fitted rows' distances.
OUTLIER_FACTOR = 2
# The threshold has this floor, however closely a map fits its rows. So three standard deviations in
# one column, or a new combination of two categories, do not make a row an outlier.
OUTLIER_FLOOR = 3.0


class TableMap(Estimator):
    """Map a pandas, polars or Arrow frame as it is: with missing values, categories and units.

    Each number and each category weighs the same. Ids, free text and dates are carried along. The
    order of the rows and of the columns changes nothing.

    Parameters
    ----------
    grid_height : int, optional
        The rows of the grid. By default the map has about 5√n units for n distinct rows, in the
        aspect ratio of the data.
    grid_width : int, optional
        Its columns. Give one side, both or neither.
    columns : sequence of str, optional
        The columns to learn from, even if they look like ids or dates. By default, all numbers and
        categories.
    ignore : sequence of str, default=()
        Columns not to learn from. None of their cells is kept in the model, or shown in a report.
    categories : sequence of str, default=()
        Columns to learn from as words, exactly as they are spelt: numeric codes, or levels like NA.
    weights : dict of str to float, optional
        A factor for the features of each named column. The others have 1, and 0 leaves one out.
    na_values : sequence of str or float, default=()
        Further marks of a missing value, in any column.
    compress : "auto", bool or sequence of str, default="auto"
        The numbers whose heavy tails are compressed by asinh: those that are strongly skewed, all,
        none, or the named ones.
    decimal : {".", ","}, optional
        The decimal mark of numbers that are written as text. By default, the cells decide.
    sentinels : bool, default=True
        Take a code such as -999, repeated far outside a column's other values, as a missing value.
    n_clusters : int, optional
        The number of clusters. By default it is chosen from the data.
    lattice : {"hexagonal", "rectangular"}, default="hexagonal"
        The shape of the units.
    random_seed : int, default=42
        Draws the 50,000 rows that a longer table's map is trained on.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.
    verbose : bool, default=False
        Print how each column is taken, and show a progress bar.

    Attributes
    ----------
    columns_ : dict of str to str
        How each column was taken: as a "number" or a "category", or carried as the "label", an
        "id", "text", a "date", "constant", "empty" or "ignored".
    encoder_ : TableEncoder
        Turns rows into features. Its ``notes_`` say what it did that may be unexpected.
    som_ : KohonenSOM
        The map of those features.
    hits_ : ndarray of shape (units,)
        Each unit's count of fitted rows.
    unit_clusters_ : ndarray of shape (units,)
        Each unit's cluster.
    unit_labels_ : ndarray of shape (units,) or None
        Each unit's commonest label, if `y` was given.
    outlier_distance_ : float
        A row farther than this from its best-matching unit is an outlier.
    n_features_in_ : int
        The number of columns, carried ones included.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from uncrease import TableMap
    >>> wines = load_wine(as_frame=True).frame
    >>> table = TableMap().fit(wines, "target")
    >>> list(table.annotate(wines))
    ['unit', 'row', 'column', 'cluster', 'distance', 'outlier', 'label']
    """

    grid_height: int | None
    grid_width: int | None
    columns: Sequence[str] | None
    ignore: Sequence[str]
    categories: Sequence[str]
    weights: Mapping[str, float] | None
    na_values: Sequence[str | float]
    compress: Compress
    decimal: Decimal | None
    sentinels: bool
    n_clusters: int | None
    lattice: Lattice
    random_seed: int
    columns_: dict[str, str]
    encoder_: TableEncoder
    som_: KohonenSOM
    hits_: Indices
    unit_clusters_: Indices
    unit_labels_: NDArray[Any] | None
    outlier_distance_: float
    # Tell scikit-learn that `frame` is the data, and not metadata for a Pipeline to route.
    __metadata_request__fit = __metadata_request__predict = {"frame": UNUSED}  # noqa: RUF012

    def __init__(
        self,
        grid_height: int | None = None,
        grid_width: int | None = None,
        *,
        columns: Sequence[str] | None = None,
        ignore: Sequence[str] = (),
        categories: Sequence[str] = (),
        weights: Mapping[str, float] | None = None,
        na_values: Sequence[str | float] = (),
        compress: Compress = "auto",
        decimal: Decimal | None = None,
        sentinels: bool = True,
        n_clusters: int | None = None,
        lattice: Lattice = "hexagonal",
        random_seed: int = 42,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def __setattr__(self, name: str, value: Any) -> None:
        """Forward changes of `backend`, `n_threads` and `verbose` to the fitted map."""
        super().__setattr__(name, value)
        if name in ("backend", "n_threads", "verbose") and hasattr(self, "som_"):
            setattr(self.som_, name, value)

    def fit(self, frame: Any, y: Any = None) -> "Self":
        """Train the map, group its units, and label them.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            The table, as it is.
        y : str or array-like of shape (n,), optional
            Labels, or the name of their column. They name the units, and don't shape the map.

        Returns
        -------
        self
            The fitted model.
        """
        table, seed = as_table(frame), as_seed("random_seed", self.random_seed)
        labels = None if y is None else as_labels(y, table)
        own = [
            name
            for name, cells in table.columns.items()
            if labels is not None and is_label(cells, labels)
        ]
        parameters = {name: getattr(self, name) for name in PARAMETERS}
        parameters["ignore"] = [*table.named("ignore", self.ignore), *own]
        with self._all_or_nothing():
            self._runner()  # refuses a bad backend before any work
            self.encoder_ = TableEncoder(**parameters).fit(table)
            self.columns_ = self.encoder_.columns_ | dict.fromkeys(own, "label")
            self.n_features_in_ = len(self.columns_)
            if self.verbose:
                print(describe(self.columns_), *self.encoder_.notes_, sep="\n", file=sys.stderr)
            coded = self.encoder_.cells(table)
            rows = coded.in_order_of_content()
            count = min(len(rows), MOST_ROWS)
            self._train(coded, rows[np.sort(ref.random_sample(seed, 0, len(rows), count))])
            classes = (
                None if labels is None else read_levels(labels, declared_by(self.encoder_), False)
            )
            self._summarise(place(coded, self.som_), classes)
        return self

    def _train(self, coded: Coded, rows: Indices) -> None:
        self.som_ = KohonenSOM(
            self.grid_height,
            self.grid_width,
            lattice=self.lattice,
            missing="ignore",
            backend=self.backend,
            n_threads=self.n_threads,
            verbose=self.verbose,
        ).fit(features := coded.compact_features(rows))
        # Impute first, since a neighbour search with missing values would compare all pairs.
        features = self.som_.impute(features)
        clusters = self.som_.cluster_prototypes(features, self.n_clusters)
        has_categories = "category" in self.columns_.values()
        if self.n_clusters is None and has_categories and clusters.max() >= MOST_CLUSTERS:
            clusters = self.som_.cluster_prototypes(features, MOST_CLUSTERS)
        self.unit_clusters_ = clusters

    def _summarise(self, placed: Placed, labels: Levels | None) -> None:
        prototypes, units = self.som_.prototypes_, placed.units
        self.hits_ = np.bincount(units[units >= 0], minlength=len(prototypes))
        distances = np.sort(placed.distances[units >= 0])
        usual = float(distances[9 * (len(distances) - 1) // 10])
        floor = min(OUTLIER_FLOOR, random_distance(self.encoder_.learnt_))
        self.outlier_distance_ = max(OUTLIER_FACTOR * usual, floor)
        self.unit_labels_ = None
        if labels is not None:
            classes, places = as_classes("y", labels.values, len(labels.values))
            known = (units >= 0) & (labels.codes >= 0)
            if not known.any():
                raise ValueError("no row has both a label and a usable cell")
            votes = units[known], places[labels.codes[known]]
            majority = self._runner()(ref.label_prototypes, prototypes, *votes, ref.Space())
            self.unit_labels_ = classes[majority]

    def _coded(self, frame: Any) -> Coded:
        check_is_fitted(self)
        return self.encoder_.cells(frame)

    def _places(self, units: Indices) -> dict[str, Indices]:
        rows, columns = np.divmod(units, self.som_.grid_shape_[1])
        places = {
            "unit": units,
            "row": rows,
            "column": columns,
            "cluster": self.unit_clusters_[units],
        }
        return {name: np.where(units < 0, -1, values) for name, values in places.items()}

    def predict(self, frame: Any) -> Indices:
        """Return each row's best-matching unit, or -1 if all its learnt cells are missing.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            With the columns that were learnt from, in any order.

        Returns
        -------
        ndarray of shape (n,)
            Units, which are numbered row by row.
        """
        return find_units(self._coded(frame), self.som_)

    def annotate(self, frame: Any) -> Any:
        """Return each row's unit, row, column, cluster, distance, outlier, and any label.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            With the columns that were learnt from, in any order.

        Returns
        -------
        DataFrame
            Of the same library, and with the same index. A row with no usable cell has -1 for its
            unit, row, column and cluster, and no distance or label.
        """
        table = as_table(frame)
        units, distances, _ = place(self._coded(table), self.som_)
        result: dict[str, Any] = self._places(units)
        result["distance"], result["outlier"] = distances, distances > self.outlier_distance_
        if self.unit_labels_ is not None:
            labels = self.unit_labels_[units]
            result["label"] = (
                np.where(units < 0, np.array(None), labels) if (units < 0).any() else labels
            )
        return table.with_only(result)

    def impute(self, frame: Any) -> Any:
        """Return a copy with the missing values filled from each row's best-matching unit.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            With the columns that were learnt from, in any order.

        Returns
        -------
        DataFrame
            A row with no usable cell, and a category that the map has not seen, stay as they are.
            Filled columns of whole numbers, or of numbers written as text, become floats.
            Sentinels are filled too.
        """
        table = as_table(frame)
        coded, unseen = self._coded(table), self.encoder_.unseen(table)
        units, new = find_units(coded, self.som_), unit_cells(self.encoder_.learnt_, self.som_)
        columns = []
        for column, cells in zip(*coded, strict=True):
            name = column.name
            rows = np.flatnonzero(np.isnan(cells) & (units >= 0) & ~unseen.get(name, np.False_))
            if len(rows):
                columns.append(
                    filled(table.columns[name], column, cells, rows, new[name][units[rows]])
                )
        return table.frame.clone().with_columns(*columns).to_native()

    def units(self) -> Any:
        """Return each unit's position, cluster, hits, label, and its value in each learnt column.

        Returns
        -------
        pandas.DataFrame
            Numbers are in the table's own units, and a category is the unit's commonest. A column
            of the table whose name is taken gets underscores added.
        """
        check_is_fitted(self)
        result: dict[str, Any] = self._places(np.arange(len(self.hits_))) | {"hits": self.hits_}
        if self.unit_labels_ is not None:
            result["label"] = self.unit_labels_
        columns = {column.name: column for column in self.encoder_.learnt_}
        cells = unit_cells(self.encoder_.learnt_, self.som_)
        for name in filter(columns.__contains__, self.columns_):
            own = distinct_name(name, {*result, *columns}) if name in result else name
            result[own] = columns[name].values(cells[name])
        with_extra("pandas", "report")
        return new_frame(result, "pandas")

    def report(self, frame: Any, path: str | PathLike[str], *, title: str = "Table map") -> None:
        """Write one HTML file to explore the map in, which works offline.

        It needs the ``report`` extra, and holds some of the frame's rows, without ignored columns.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            The rows to show on the map: the fitted ones, or new ones.
        path : str or path-like
            The file to write.
        title : str, default="Table map"
            The heading of the page.
        """
        check_is_fitted(self)
        page = with_extra("uncrease._tables.report.page", "report")
        page.write_report(self, as_table(frame), Path(path), title)

    def _saved_parameters(self) -> dict[str, Any]:
        return as_saved(super()._saved_parameters())

    def _saved_state(self) -> dict[str, Any]:
        parts = {"encoder_": self._packed(self.encoder_), "som_": self._packed(self.som_)}
        return super()._saved_state() | parts

    def _check_state(self) -> None:
        super()._check_state()
        count = len(self.som_.prototypes_)
        check_shape("hits_", self.hits_, count)
        check_shape("unit_clusters_", self.unit_clusters_, count, below=count)
        if self.unit_labels_ is not None:
            check_shape("unit_labels_", self.unit_labels_, count)
        kinds = {n: "ignored" if kind == "label" else kind for n, kind in self.columns_.items()}
        if (
            kinds != self.encoder_.columns_
            or starts_of(self.encoder_.learnt_)[-1] != self.som_.n_features_in_
        ):
            raise ValueError("the map's features are not those of the learnt columns")

    def _restore_state(self, state: dict[str, Any]) -> None:
        som = self._unpacked(
            KohonenSOM, state["som_"], backend=self.backend, n_threads=self.n_threads
        )
        encoder = self._unpacked(TableEncoder, state["encoder_"])
        super()._restore_state(state | {"som_": som, "encoder_": encoder})


def is_label(cells: Cells, labels: Cells) -> bool:
    """Return whether a column has the same name or the same values as the labels."""
    if cells.name == labels.name:
        return True
    rows = range(0, len(cells), 1 + len(cells) // 20)  # a sample rules out most columns
    alike = all(cells.word(row) == labels.word(row) for row in rows)
    return alike and cells.text.to_list() == labels.text.to_list()

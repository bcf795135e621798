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
from uncrease._estimators.labels import mean_labels
from uncrease._estimators.som import KohonenSOM
from uncrease._estimators.state import check_shape
from uncrease._io.extras import with_extra
from uncrease._io.values import as_classes, as_flag, as_optional_integer, as_seed
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.encoder.estimator import Compress, Decimal, TableEncoder
from uncrease._tables.encoder.features import Coded, starts_of
from uncrease._tables.encoder.parameters import PARAMETERS, as_saved
from uncrease._tables.map.baseline import Baseline, count_unseen, fit_baseline
from uncrease._tables.map.compared_groups import read_groups
from uncrease._tables.map.imputation import filled_frame
from uncrease._tables.map.outliers import Outliers
from uncrease._tables.map.placing import find_units, place_table, random_distance, unit_cells
from uncrease._tables.map.predictions import completed_cells, fit_residuals, optimism
from uncrease._tables.map.profile import Profiles
from uncrease._tables.map.profiled_columns import (
    DESCRIBING,
    described,
    names_in_table_order,
    names_of_kind,
    read_extra,
)
from uncrease._tables.map.refits import Refits
from uncrease._tables.map.residuals import Residuals
from uncrease._tables.map.segments import (
    COUNTS,
    Cut,
    Segments,
    check_cut,
    fit_segments,
    named,
    segments_of,
)
from uncrease._tables.schema.cells import Cells
from uncrease._tables.schema.declared import declared_by
from uncrease._tables.schema.frames import Table, as_labels, as_table, distinct_name, new_frame
from uncrease._tables.schema.notes import describe
from uncrease_ref import Floats, Indices

if TYPE_CHECKING:
    from typing_extensions import Self

# The most rows to train on. They give about 1,100 units, which is as many as a screen can show.
MOST_TRAINING_ROWS = 50_000
# A row is an outlier if its distance from its best-matching unit is more than this many times the
# 90th percentile of the distances that are expected of new rows.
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
        Columns not to learn from. None of their cells is kept in the model, and a report shows
        one only if it is told to compare it.
    categories : sequence of str, default=()
        Columns to learn from as words, exactly as they are spelt: numeric codes, or levels like NA.
    weights : dict of str to float, optional
        A factor for the features of each named column. The others have 1, and 0 leaves one out. A
        column with a weight is learnt from even if it looks like an id or a date.
    na_values : sequence of str or float, default=()
        Further marks of a missing value, in any column.
    compress : "auto", bool or sequence of str, default="auto"
        The numbers whose heavy tails are compressed by asinh: those that are strongly skewed, all,
        none, or the named ones.
    decimal : {".", ","}, optional
        The decimal mark of numbers that are written as text. By default, the cells decide.
    sentinels : bool, default=True
        Take a number far outside a column's other values as a missing value, if it is all nines, as
        -999 is, or if several columns share it.
    n_clusters : int, optional
        The number of clusters. By default they are the table's clear groups, or else five segments.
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
        How each column was taken: as a "number", a "category" or a "vector", or carried as the
        "label", an "id", "text", a "date", "constant", "empty", "ignored", or "carried" beside a
        vector.
    encoder_ : TableEncoder
        Turns rows into features. Its ``notes_`` list each guess, with the option to reverse it.
    som_ : KohonenSOM
        The map of those features.
    hits_ : ndarray of shape (units,)
        Each unit's count of fitted rows.
    unit_clusters_ : ndarray of shape (units,)
        The commonest cluster of each unit's rows. `annotate` gives each row's own cluster.
    cluster_names_ : tuple of str or None
        The names that `set_clusters` gave.
    unit_labels_ : ndarray of shape (units,) or None
        Each unit's commonest label, or its mean if the labels are measurements, if `y` was given.
    residuals_ : named tuple or None
        The model of each cell given the rest of its row. Its ``limit`` is the number of standard
        deviations beyond which a cell is odd. A model from release 0.2 has none.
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
    ['unit', 'row', 'column', 'cluster', 'distance', 'outlier', 'label', 'reason']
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
    cluster_names_: tuple[str, ...] | None
    residuals_: Residuals | None
    _segments_: Segments
    _merged_: Indices  # the cluster of each segment of the present cut, since names may merge some
    _baseline_: Baseline | None  # A model from release 0.3 or earlier has none.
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
        """Train the map, divide the rows into clusters, and label the units.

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
            count = min(len(rows), MOST_TRAINING_ROWS)
            self._train(
                coded, rows[np.sort(ref.random_sample(seed, 0, len(rows), count))], labels, table
            )
        return self

    def _train(self, coded: Coded, rows: Indices, labels: Cells | None, table: Table) -> None:
        self.som_ = KohonenSOM(
            self.grid_height,
            self.grid_width,
            lattice=self.lattice,
            missing="ignore",
            backend=self.backend,
            n_threads=self.n_threads,
            verbose=self.verbose,
        ).fit(coded.compact_features(rows))
        units, distances, _ = place_table(self, table, coded)[1]
        self.hits_ = np.bincount(units[units >= 0], minlength=len(self.som_.prototypes_))
        floor = min(OUTLIER_FLOOR, random_distance(self.encoder_.learnt_))
        usual = optimism(self.hits_) * ref.typical_distance(distances[units >= 0])
        self.outlier_distance_ = max(OUTLIER_FACTOR * usual, floor)
        self.residuals_ = fit_residuals(coded, rows, self.som_, units, self.hits_)
        wanted = as_optional_integer("n_clusters", self.n_clusters)
        self._segments_ = fit_segments(self.som_, coded, units, rows, [*COUNTS, wanted or 0])
        self.set_clusters(wanted)
        self.unit_labels_, label = None, None
        if labels is not None:
            label = read_extra(table, labels, declared_by(self.encoder_), is_label=True)
            self.unit_labels_ = self._labels_of_units(units, *label)
        self._baseline_ = fit_baseline(coded, count_unseen(self.encoder_, table), label)

    def _labels_of_units(self, units: Indices, column: Column, cells: Floats) -> NDArray[Any]:
        prototypes, run = self.som_.prototypes_, self._runner()
        known = (units >= 0) & ~np.isnan(cells)
        if isinstance(column, CategoryColumn):
            classes, places = as_classes("y", list(column.levels), len(column.levels))
        if not known.any():
            raise ValueError("no row has both a label and a usable cell")
        if not isinstance(column, CategoryColumn):
            return column.values(
                mean_labels(prototypes, units[known], cells[known], ref.Space(), run)
            )
        votes = units[known], places[cells[known].astype(np.int64)]
        return np.asarray(classes[run(ref.label_prototypes, prototypes, *votes, ref.Space())])

    def set_clusters(
        self, n_clusters: int | None = None, names: Sequence[str] | Mapping[int, str] | None = None
    ) -> "Self":
        """Choose another number of clusters, or name them. It needs neither rows nor a new fit.

        Parameters
        ----------
        n_clusters : int, optional
            The number of clusters. By default they are the table's clear groups, or else five
            segments, unless `names` is given: then the present clusters are named.
        names : sequence of str, or dict of int to str, optional
            A name for each cluster, or for some by their numbers. Clusters with one name merge.

        Returns
        -------
        self
            The model.
        """
        check_is_fitted(self)
        count = as_optional_integer("n_clusters", n_clusters)
        if count is None and names is not None:
            cut, merged = self._cut(), self._merged_
        else:
            cut = self._cut(self._segments_.usual if count is None else count)
            merged = np.arange(cut.size)
        if names is not None:
            numbers, names = named(int(merged.max()) + 1, names)
            merged = numbers[merged]
        self._segments_, self._merged_ = self._segments_.including(cut), merged
        self.unit_clusters_, self.cluster_names_ = merged[cut.units], names
        return self

    def _cut(self, count: int | None = None) -> Cut:
        """Return the cut into this many segments, or the present one."""
        count = len(self._merged_) if count is None else count
        return self._segments_.cut(count, self.som_, self.hits_, self.encoder_.learnt_)

    def _clusters(self, coded: Coded, units: Indices) -> Indices:
        """Return the number of each row's cluster, or -1 if it has no unit."""
        [segments] = segments_of([self._cut()], coded, units, self._runner())
        return np.where(units < 0, -1, self._merged_[segments])

    def _cluster_values(self) -> NDArray[Any]:
        """Return each cluster's name, or its number if they have no names."""
        numbers = np.arange(self._merged_.max() + 1)
        return numbers if self.cluster_names_ is None else np.array(self.cluster_names_, object)

    def _refits(self, frame: Any, count: int | None) -> tuple[Indices, int, Refits]:
        """Give `cluster_stability` some rows' clusters, their number, and a way to refit them."""
        coded = self._coded(frame)
        refits, units = Refits(self, coded), find_units(coded, self.som_)
        if count is None:
            return self._clusters(coded, units)[refits.rows], len(self._cluster_values()), refits
        [segments] = segments_of([self._cut(count)], coded, units, self._runner())
        return segments[refits.rows], count, refits

    def _coded(self, frame: Any) -> Coded:
        check_is_fitted(self)
        return self.encoder_.cells(frame)

    def _places(self, units: Indices, clusters: Indices) -> dict[str, NDArray[Any]]:
        rows, columns = np.divmod(units, self.som_.grid_shape_[1])
        places = {"unit": units, "row": rows, "column": columns}
        places = {name: np.where(units < 0, -1, values) for name, values in places.items()}
        nothing = np.array(-1 if self.cluster_names_ is None else None)
        return places | {"cluster": np.where(units < 0, nothing, self._cluster_values()[clusters])}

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
        """Return each row's unit, row, column, cluster, distance, outlier, any label, and reason.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            With the columns that were learnt from, in any order.

        Returns
        -------
        DataFrame
            Of the same library, and with the same index. A row with no usable cell has -1 for its
            unit, row, column and cluster, and no distance or label. For an outlier, ``reason``
            names the cell at fault and says what was expected.
        """
        table = as_table(frame)
        check_is_fitted(self)
        coded, placed = place_table(self, table)
        units, outliers = placed.units, Outliers(self, table, coded, placed)
        result = self._places(units, self._clusters(coded, units))
        result |= {"distance": placed.distances, "outlier": outliers.flagged}
        if self.unit_labels_ is not None:
            labels = self.unit_labels_[units]
            result["label"] = (
                np.where(units < 0, np.array(None), labels) if (units < 0).any() else labels
            )
        return table.with_only(result | {"reason": outliers.reasons()})

    def impute(self, frame: Any) -> Any:
        """Return a copy in which each missing value is what the other cells of its row suggest.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            With the columns that were learnt from, in any order.

        Returns
        -------
        DataFrame
            Cells that were empty, or marks or codes of a missing value, are filled in the column's
            own type. All other cells stay as they are, and so does a row with no usable cell.
        """
        table = as_table(frame)
        coded = self._coded(table)
        if self.residuals_ is None:
            units, own = find_units(coded, self.som_), unit_cells(coded.columns, self.som_)
            new = [np.where(units < 0, np.nan, own[c.name][units]) for c in coded.columns]
        else:
            new = completed_cells(self.residuals_, coded, self.som_, self.hits_, self._runner())
        return filled_frame(table, self.encoder_, coded, new)

    def units(self) -> Any:
        """Return each unit's position, cluster, hits, label, and its value in each learnt column.

        Returns
        -------
        pandas.DataFrame
            Numbers are in the table's own units, and a category is the unit's commonest. A column
            of the table whose name is taken gets underscores added.
        """
        check_is_fitted(self)
        result: dict[str, Any] = self._places(np.arange(len(self.hits_)), self.unit_clusters_)
        result["hits"] = self.hits_
        if self.unit_labels_ is not None:
            result["label"] = self.unit_labels_
        columns = {column.name: column for column in self.encoder_.learnt_}
        cells = unit_cells(self.encoder_.learnt_, self.som_)
        for name in names_in_table_order(self):
            own = distinct_name(name, {*result, *columns}) if name in result else name
            result[own] = columns[name].values(cells[name])
        with_extra("pandas", "report")
        return new_frame(result, "pandas")

    def profile(self, frame: Any, by: Any = None) -> Any:
        """Describe each cluster by the true cells of its rows.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            The fitted rows, or new ones.
        by : str or array-like of shape (n,), optional
            A column, or a value for each row. The rows of each of its groups are counted too.
            Measurements and dates are split at their median.

        Returns
        -------
        DataFrame
            Of the same library, with a row per cluster: its ``rows`` and their ``share``, the mean
            and the median of each number, and the shares of each category's five commonest levels.
            The label is described first. A column with missing values also gets a ``count``, the
            number of the cluster's rows that its figures rest on.
        """
        table = as_table(frame)
        profiles = self._profiles(table)
        groups = None if by is None else read_groups("by", by, table, declared_by(self.encoder_))
        return new_frame(profiles.as_columns(self._cluster_values(), groups), table.library)

    def _profiles(self, table: Table) -> Profiles:
        coded = self._coded(table)
        clusters = self._clusters(coded, find_units(coded, self.som_))
        names = names_of_kind(self, "label") + names_of_kind(self, *DESCRIBING)
        return Profiles(described(self, table, coded, names), clusters, len(self._cluster_values()))

    def report(
        self,
        frame: Any,
        path: str | PathLike[str] | None = None,
        *,
        title: str = "Table map",
        compare: Any = None,
        rows: bool = True,
    ) -> Any:
        """Make one HTML page with the findings, the segments and the map, which works offline.

        It needs the ``report`` extra. It holds some of the frame's rows, without ignored columns.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            The rows to show on the map. New rows are compared with the fitted ones.
        path : str or path-like, optional
            The file to write.
        title : str, default="Table map"
            The heading of the page.
        compare : str or array-like of shape (n,), optional
            A column, or a value for each row, with up to eight groups to compare. Measurements and
            dates are split at their median.
        rows : bool, default=True
            If False, the page holds no row, and no figure of fewer than five rows but their count.
            Such a figure may still follow from those of larger groups.

        Returns
        -------
        object or None
            Without a path, an object that notebooks display. Its ``html`` is the page.
        """
        check_is_fitted(self)
        module = with_extra("uncrease._pages.report.page", "report")
        page = module.make_page(self, as_table(frame), title, compare, as_flag("rows", rows))
        return page if path is None else page.save(Path(path))

    def _saved_parameters(self) -> dict[str, Any]:
        return as_saved(super()._saved_parameters())

    def _saved_state(self) -> dict[str, Any]:
        parts: dict[str, Any] = {
            "encoder_": self._packed(self.encoder_),
            "som_": self._packed(self.som_),
        }
        parts["residuals_"] = self.residuals_ and tuple(self.residuals_)
        return super()._saved_state() | parts

    def _check_state(self) -> None:
        super()._check_state()
        count = len(self.som_.prototypes_)
        check_shape("hits_", self.hits_, count)
        check_shape("unit_clusters_", self.unit_clusters_, count, below=count)
        if self.unit_labels_ is not None:
            check_shape("unit_labels_", self.unit_labels_, count)
        for cut in self._segments_.cuts:
            check_cut(cut, self.som_)
        check_shape("_merged_", self._merged_, None, below=len(self._merged_))
        if not {len(self._merged_), self._segments_.usual} <= {
            c.size for c in self._segments_.cuts
        }:
            raise ValueError("the present or the default segments are missing")
        if self._baseline_ is not None:
            self._baseline_.check(self.encoder_.learnt_)
        if self.hits_.min() < 0 or not self.hits_.any():
            raise ValueError("hits_ must count the fitted rows")
        if self.cluster_names_ is not None and len(self.cluster_names_) <= self._merged_.max():
            raise ValueError("cluster_names_ lacks a name")
        if self.residuals_ is not None:
            self.residuals_.check(self.encoder_.learnt_)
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
        residuals = state["residuals_"] and Residuals(*state["residuals_"])
        cuts, *others = state["_segments_"]
        parts = {
            "som_": som,
            "encoder_": encoder,
            "residuals_": residuals,
            "_segments_": Segments(tuple(Cut(*cut) for cut in cuts), *others),
            "_baseline_": state["_baseline_"] and Baseline(*state["_baseline_"]),
        }
        super()._restore_state(state | parts)


def is_label(cells: Cells, labels: Cells) -> bool:
    """Return whether a column has the same name or the same values as the labels."""
    if cells.name == labels.name:
        return True
    rows = range(0, len(cells), 1 + len(cells) // 20)  # a sample rules out most columns
    alike = all(cells.word(row) == labels.word(row) for row in rows)
    return alike and cells.text.to_list() == labels.text.to_list()

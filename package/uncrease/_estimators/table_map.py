"""A map of a raw table."""

import math
import sys
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.metadata_routing import UNUSED  # type: ignore[attr-defined]
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Backend, Lattice
from uncrease._estimators.base import Estimator
from uncrease._estimators.som import KohonenSOM
from uncrease._estimators.state import check_shape, check_type
from uncrease._io.extras import with_extra
from uncrease._io.values import as_classes, as_seed
from uncrease._tables import frames
from uncrease._tables.columns import Column, category_column, number_column
from uncrease._tables.kinds import LEARNT, describe, is_id, kind_of
from uncrease._tables.placing import Coded, Placed, by_column, place
from uncrease._tables.regions import find_clusters
from uncrease_ref import Indices

if TYPE_CHECKING:
    from typing_extensions import Self

# To train on. They give about 1,100 units of 45 rows, and a screen shows no more.
MOST_ROWS = 50_000
# An outlier lies twice as far from its unit as nine rows in ten. However closely a map fits its own
# rows, three standard deviations in one column, or a new mix of two categories, are not yet odd.
OUTLYING = 2
NEAR = 3.0


class TableMap(Estimator):
    """Map a pandas or polars frame as it is: with gaps, categories and mixed units.

    Each number and each category weighs the same. Ids, free text and dates are carried along.

    Parameters
    ----------
    grid_height : int, optional
        The rows of the grid. By default the map has about 5√n units for n distinct rows, in the
        aspect ratio of the data.
    grid_width : int, optional
        Its columns. Give one side, both or neither.
    columns : sequence of str, optional
        The columns to learn from. By default, all numbers and categories.
    ignore : sequence of str, default=()
        Columns not to learn from.
    n_clusters : int, optional
        By default, as many as gaps in the data part.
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
    som_ : KohonenSOM
        The map, with one feature per number and per level of a category.
    hits_ : ndarray of shape (units,)
        Each unit's count of fitted rows.
    unit_clusters_ : ndarray of shape (units,)
        Each unit's cluster.
    unit_labels_ : ndarray of shape (units,) or None
        Each unit's commonest label, if `y` was given.
    outlier_distance_ : float
        A row farther than this from its unit is an outlier.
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
    n_clusters: int | None
    lattice: Lattice
    random_seed: int
    columns_: dict[str, str]
    som_: KohonenSOM
    hits_: Indices
    unit_clusters_: Indices
    unit_labels_: NDArray[Any] | None
    outlier_distance_: float
    _learnt_: list[Column]
    # The frame is the data, and no metadata for a Pipeline to route.
    __metadata_request__fit = __metadata_request__predict = {"frame": UNUSED}  # noqa: RUF012

    def __init__(
        self,
        grid_height: int | None = None,
        grid_width: int | None = None,
        *,
        columns: Sequence[str] | None = None,
        ignore: Sequence[str] = (),
        n_clusters: int | None = None,
        lattice: Lattice = "hexagonal",
        random_seed: int = 42,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def __setattr__(self, name: str, value: Any) -> None:
        """Pass a change of how calls run on to the fitted map, which does their work."""
        super().__setattr__(name, value)
        if name in ("backend", "n_threads", "verbose") and hasattr(self, "som_"):
            setattr(self.som_, name, value)

    def fit(self, frame: Any, y: Any = None) -> "Self":
        """Train the map, group its units, and label them.

        Parameters
        ----------
        frame : pandas.DataFrame or polars.DataFrame
            The table, as it is.
        y : str or array-like of shape (n,), optional
            Labels, or the name of their column. They name the units, and don't shape the map.

        Returns
        -------
        self
            The fitted model.
        """
        frame, run = frames.as_frame(frame), self._runner()
        labels = None if y is None else self._labels(y, frame)
        seed, count = as_seed("random_seed", self.random_seed), min(len(frame), MOST_ROWS)
        rows = np.sort(ref.random_sample(seed, 0, len(frame), count))
        sample = frame.iloc[rows]
        with self._all_or_nothing():
            self.columns_ = self._kinds(frame, sample, labels)
            self.n_features_in_ = frame.shape[1]
            self._learnt_ = [
                number_column(sample[name], run)
                if kind == "number"
                else category_column(sample[name])
                for name, kind in self.columns_.items()
                if kind in LEARNT
            ]
            coded = Coded.of(self._learnt_, frame)
            self._train(coded, rows[coded.observed()[rows] > 0])
            self._summarise(place(coded, self.som_), labels)
        return self

    @staticmethod
    def _named(parameter: str, names: Sequence[str], frame: pd.DataFrame) -> list[str]:
        listed = [names] if isinstance(names, str) else list(map(str, names))
        if absent := [name for name in listed if name not in frame]:
            raise ValueError(
                f"{parameter} names {absent[:20]}, but the frame has {list(frame)[:20]}"
            )
        return listed

    def _labels(self, y: Any, frame: pd.DataFrame) -> pd.Series:
        if isinstance(y, str | int):
            return frame[self._named("y", str(y), frame)[0]]
        labels = frames.as_series(y)
        if len(labels) != len(frame):
            raise ValueError(f"y has {len(labels)} labels, but the frame has {len(frame)} rows")
        index = frame.index
        if (
            hasattr(y, "iloc")
            and not y.index.equals(index)
            and y.index.isin(index).all()
            and not y.index.equals(pd.RangeIndex(len(y)))
        ):
            raise ValueError("y has the frame's index in another order; pass y.loc[frame.index]")
        return labels

    def _kinds(self, frame: pd.DataFrame, sample: pd.DataFrame, labels: Any) -> dict[str, str]:
        chosen = self.columns is not None
        wanted = set(frame if self.columns is None else self._named("columns", self.columns, frame))
        wanted -= set(self._named("ignore", self.ignore, frame))

        def is_label(name: str) -> bool:
            own = frame[name]
            return str(labels.name) == name or all(
                frames.as_objects(own.iloc[part]).equals(frames.as_objects(labels.iloc[part]))
                for part in (slice(100), slice(None))  # the head settles it for most columns
            )

        def kind(name: str) -> str:
            if labels is not None and is_label(name):
                return "label"
            if name not in wanted:
                return "ignored"
            return "id" if not chosen and is_id(frame[name]) else kind_of(sample[name], chosen)

        kinds = {name: kind(name) for name in frame}
        if not set(LEARNT) & set(kinds.values()):
            raise ValueError(
                f"none of the columns of these {len(frame):,} rows is a number or a category that"
                f" varies; {describe(kinds) or 'there are none'}"
            )
        if self.verbose:
            print(describe(kinds), file=sys.stderr)
        return kinds

    def _train(self, coded: Coded, rows: Indices) -> None:
        divisors = [column.divisor for column in coded.columns for _ in column.feature_names]
        require_memory(3 * len(rows) * len(divisors), f"a map of {len(divisors):,} features")
        features = coded.features(rows)
        self.som_ = KohonenSOM(
            self.grid_height,
            self.grid_width,
            lattice=self.lattice,
            scale=np.array(divisors),
            missing="ignore",
            backend=self.backend,
            n_threads=self.n_threads,
            verbose=self.verbose,
        ).fit(features)
        if self.n_clusters is None:
            self.unit_clusters_ = find_clusters(self.som_, features, coded.columns)
        else:
            self.unit_clusters_ = self.som_.cluster_prototypes(features, self.n_clusters)

    def _summarise(self, placed: Placed, labels: Any) -> None:
        som, units = self.som_, placed.units
        self.hits_ = np.bincount(units[units >= 0], minlength=len(som.prototypes_))
        distances = np.sort(placed.distances[units >= 0])
        usual = float(distances[9 * (len(distances) - 1) // 10])
        strangers = math.sqrt(2 * len(self._learnt_))  # the distance of two rows drawn at random
        self.outlier_distance_ = max(OUTLYING * usual, min(NEAR, strangers))
        self.unit_labels_ = None
        if labels is not None:
            values, codes = frames.distinct_values(labels)
            classes, places = as_classes("y", values, len(values))
            known = (units >= 0) & (codes >= 0)
            if not known.any():
                raise ValueError("no row has both a label and a usable cell")
            votes = units[known], places[codes[known]]
            won = self._runner()(ref.label_prototypes, som.prototypes_, *votes, som._space())
            self.unit_labels_ = classes[won]

    def _coded(self, frame: Any) -> Coded:
        check_is_fitted(self)
        return Coded.of(self._learnt_, frames.as_frame(frame))

    def _profiles(self) -> dict[str, NDArray[Any]]:
        parts = by_column(self._learnt_, self.som_)
        return {c.name: c.values(part) for c, part in zip(self._learnt_, parts, strict=True)}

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
        """Give each row's unit, or -1 if it has no usable cell.

        Parameters
        ----------
        frame : pandas.DataFrame or polars.DataFrame
            With the columns that were learnt from, in any order.

        Returns
        -------
        ndarray of shape (n,)
            Units, which are numbered row by row.
        """
        return place(self._coded(frame), self.som_).units

    def annotate(self, frame: Any) -> Any:
        """Give each row's unit, row, column, cluster, distance, outlier, and any label.

        Parameters
        ----------
        frame : pandas.DataFrame or polars.DataFrame
            With the columns that were learnt from, in any order.

        Returns
        -------
        DataFrame
            Of the same library, and with the same index. A row with no usable cell has -1 for its
            place and cluster, and no distance or label.
        """
        units, distances, _ = place(self._coded(frame), self.som_)
        result = pd.DataFrame(self._places(units), getattr(frame, "index", None))
        result["distance"], result["outlier"] = distances, distances > self.outlier_distance_
        if self.unit_labels_ is not None:
            labels = self.unit_labels_[units]
            result["label"] = (
                np.where(units < 0, np.array(None), labels) if (units < 0).any() else labels
            )
        return frames.of_kind(frame, result)

    def impute(self, frame: Any) -> Any:
        """Give a copy whose gaps in numbers and categories are filled from each row's unit.

        Parameters
        ----------
        frame : pandas.DataFrame or polars.DataFrame
            With the columns that were learnt from, in any order.

        Returns
        -------
        DataFrame
            A row with no usable cell, and a category that the map has not seen, stay as they are.
            Filled columns of whole numbers, or of numbers written as text, become floats.
        """
        own, coded = frames.as_frame(frame), self._coded(frame)
        units, profiles = place(coded, self.som_).units, self._profiles()
        result = frame.clone() if frames.polars_of(frame) else frame.copy()
        for column, cells in zip(*coded, strict=True):
            values, at = profiles[column.name][units], own.columns.get_loc(column.name)
            gaps = column.words(own[column.name])[1] < 0 if column.levels else np.isnan(cells)
            rows = np.flatnonzero(gaps & (units >= 0))
            if not column.levels and len(rows):  # all cells, since they may have been text
                values, rows = np.where(gaps & (units >= 0), values, cells), np.arange(len(cells))
            if len(rows):
                filled = frames.with_cells(frame, at, rows, values[rows].tolist())
                (result.replace_column if frames.polars_of(frame) else result.isetitem)(at, filled)
        return result

    def units(self) -> pd.DataFrame:
        """Give each unit's place, cluster, hits, label, and its value in each learnt column.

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
        for name, values in self._profiles().items():
            while name in result:
                name += "_"
            result[name] = values
        return pd.DataFrame(result)

    def report(self, frame: Any, path: str | PathLike[str], *, title: str = "Table map") -> None:
        """Write one HTML file to explore the map in, which works offline.

        It needs the ``report`` extra, and holds some of the frame's rows, carried columns included.

        Parameters
        ----------
        frame : pandas.DataFrame or polars.DataFrame
            The rows to show on the map: the fitted ones, or new ones.
        path : str or path-like
            The file to write.
        title : str, default="Table map"
            The heading of the page.
        """
        check_is_fitted(self)
        page = with_extra("uncrease._report.page", "report")
        page.write_report(self, frames.as_frame(frame), Path(path), title)

    def _saved_parameters(self) -> dict[str, Any]:
        lists = {"columns": self.columns, "ignore": self.ignore}
        return super()._saved_parameters() | {
            name: tuple(map(str, names))
            for name, names in lists.items()
            if not isinstance(names, str | None)
        }

    def _saved_state(self) -> dict[str, Any]:
        return super()._saved_state() | {
            "som_": (self.som_._saved_parameters(), self.som_._saved_state()),
            "_learnt_": tuple(self._learnt_),
        }

    def _check_state(self) -> None:
        super()._check_state()
        self.som_._check_state()
        count = len(self.som_.prototypes_)
        check_shape("hits_", self.hits_, count)
        check_shape("unit_clusters_", self.unit_clusters_, count, below=count)
        if self.unit_labels_ is not None:
            check_shape("unit_labels_", self.unit_labels_, count)
        for column in self._learnt_:
            check_type("a learnt column", column, Column)
            ref.check_positive("a column's divisor", column.divisor)
        learnt = [name for name, kind in self.columns_.items() if kind in LEARNT]
        features = [name for column in self._learnt_ for name in column.feature_names]
        if [c.name for c in self._learnt_] != learnt or features != list(
            getattr(self.som_, "feature_names_in_", ())
        ):
            raise ValueError("the map's features are not those of the learnt columns")

    def _restore_state(self, state: dict[str, Any]) -> None:
        parameters, fitted = state["som_"]
        som = KohonenSOM(**parameters, backend=self.backend, n_threads=self.n_threads)
        som._restore_state(fitted)
        learnt = [Column(*fields) for fields in state["_learnt_"]]
        super()._restore_state(state | {"som_": som, "_learnt_": learnt})

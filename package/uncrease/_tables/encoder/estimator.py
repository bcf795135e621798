"""TableEncoder, which turns a raw table into rows of numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._estimators.base import Estimator
from uncrease._estimators.state import check_type
from uncrease._io.values import as_matrix
from uncrease._tables.encoder.columns import CategoryColumn, Column, NumberColumn
from uncrease._tables.encoder.features import Coded, by_column, starts_of
from uncrease._tables.encoder.fitting import MOST_LEVELS, fit_column, fit_vector
from uncrease._tables.encoder.parameters import WEIGHTS, as_saved, checked_weights, column_options
from uncrease._tables.encoder.scaling import Scaling
from uncrease._tables.schema.cells import Value
from uncrease._tables.schema.declared import Declared, declared_by
from uncrease._tables.schema.frames import Library, Table, as_table, distinct_name, new_frame
from uncrease._tables.schema.kinds import LEARNT, Reading, read_schema
from uncrease._tables.schema.levels import UNSEEN, match_levels
from uncrease._tables.schema.notes import Note, describe, notes_on
from uncrease._tables.schema.numbers import decimal_of_table
from uncrease._tables.schema.units import Notation
from uncrease_ref import Floats

if TYPE_CHECKING:
    from typing_extensions import Self

Compress = Literal["auto"] | bool | Sequence[str]
Decimal = Literal[".", ","]


class TableEncoder(TransformerMixin, Estimator):
    """Turn a pandas, polars or Arrow frame into rows of numbers, with NaN for missing values.

    A number is standardised, and a category gets one feature per level, so that each column weighs
    the same. Ids, free text and dates are left out. A table with a column of vectors is learnt from
    that alone. The fit decides how each column is read, so a row has the same features alone as in
    any frame, and the order of the frame's rows and columns changes nothing.

    Parameters
    ----------
    columns : sequence of str, optional
        The columns to learn from, even if they look like ids or dates. By default, all numbers and
        categories.
    ignore : sequence of str, default=()
        Columns to leave out. None of their cells is kept in the model.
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

    Attributes
    ----------
    columns_ : dict of str to str
        How each column was taken: as a "number", a "category" or a "vector", or left out as an
        "id", "text", a "date", "constant", "empty", "ignored", or "carried" beside a vector.
    notes_ : tuple of str
        Each guess that the fit made, such as leaving a column out, with the option to reverse it.
    learnt_ : list
        For each number and category, in the order of the features, a record of how it is encoded.
        A vector has one for each of its numbers.
    n_features_in_ : int
        The number of columns, those left out included.
    feature_names_in_ : ndarray of shape (columns,)
        Their names.

    Examples
    --------
    >>> import pandas as pd
    >>> from uncrease import TableEncoder
    >>> frame = pd.DataFrame({"price": ["$1.50", "$3.50", None, "$2.50"], "size": [*"SLLS"]})
    >>> encoder = TableEncoder().fit(frame)
    >>> encoder.get_feature_names_out().tolist()
    ['price', 'size = L', 'size = S']
    >>> encoder.inverse_transform(encoder.transform(frame))["price"].tolist()
    [1.5, 3.5, nan, 2.5]
    """

    columns: Sequence[str] | None
    ignore: Sequence[str]
    categories: Sequence[str]
    weights: Mapping[str, float] | None
    na_values: Sequence[str | float]
    compress: Compress
    decimal: Decimal | None
    sentinels: bool
    columns_: dict[str, str]
    notes_: tuple[str, ...]
    learnt_: list[Column]
    _notes_without_cells_: tuple[str, ...]  # the same notes, for a report that must quote no cell
    _na_values_: tuple[Value, ...]
    _library_: Library

    def __init__(
        self,
        columns: Sequence[str] | None = None,
        ignore: Sequence[str] = (),
        *,
        categories: Sequence[str] = (),
        weights: Mapping[str, float] | None = None,
        na_values: Sequence[str | float] = (),
        compress: Compress = "auto",
        decimal: Decimal | None = None,
        sentinels: bool = True,
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: Any = None) -> "Self":
        """Find what each column is, and how to scale it.

        Parameters
        ----------
        X : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            The table, as it is.
        y : None
            Not used. It is there for pipelines.

        Returns
        -------
        self
            The fitted encoder.
        """
        table = as_table(X)
        if len(table) < 2:
            raise ValueError(f"a fit needs at least 2 rows, but the table has {len(table)}")
        weights, compressed = checked_weights(table, self.weights), self._compressed(table)
        declared = declared_by(self)
        options = column_options(table, self.get_params())  # type: ignore[no-untyped-call]
        readings = read_schema(table, declared, options)
        kinds = {name: reading.kind for name, reading in readings.items()}
        names = sorted((n for n in kinds if kinds[n] in LEARNT), key=lambda n: (n.casefold(), n))
        if not names:
            raise ValueError(
                f"none of the columns of these {len(table):,} rows is a number or a category that"
                f" varies; {describe(kinds) or 'the table has no columns'}"
            )
        for name in sorted(name for name in weights if kinds[name] not in (*LEARNT, "ignored"))[:1]:
            raise ValueError(
                f"the column {name!r} has a weight, but is not learnt from:"
                f" it is taken as {kinds[name]!r}"
            )
        learnt: list[Column] = []
        for name in names:
            reading, weight = readings[name], weights.get(name, 1.0)
            if reading.kind == "vector":
                learnt += fit_vector(name, reading, weight)
                continue
            if reading.kind == "number" and not reading.notation.decimal:
                # Later rows may need a decimal mark where these do not, and the table's holds.
                notation = reading.notation._replace(decimal=decimal_of_table(table, declared))
                reading = reading._replace(notation=notation)
            learnt.append(fit_column(name, reading, weight, compressed[name]))
        if repeated := [n for n, count in Counter(c.name for c in learnt).items() if count > 1]:
            raise ValueError(f"{repeated[0]!r} names both a column and a number of a vector")

        notes = notes_on(table, readings, declared) + self._notes_on_features(
            table, readings, learnt
        )
        self.columns_, self.learnt_ = kinds, learnt
        self.notes_ = tuple(note.sentence() for note in notes)
        self._notes_without_cells_ = tuple(note.sentence(with_cells=False) for note in notes)
        self._na_values_ = declared.na_values
        self.n_features_in_, self.feature_names_in_ = len(kinds), np.array(list(kinds), object)
        self._library_ = table.library
        return self

    def _notes_on_features(
        self, table: Table, readings: dict[str, Reading], learnt: list[Column]
    ) -> list[Note]:
        skewed = [c.name for c in learnt if isinstance(c, NumberColumn) and c.scaling.knee]
        is_guess = isinstance(self.compress, str)
        advice = f"pass {table.option('compress', False)} to keep them" * is_guess
        cut = [
            column.name
            for column in learnt
            if (levels := readings[column.source].levels) and len(levels.values) > MOST_LEVELS
        ]
        notes = [
            Note("heavy tails are compressed by asinh in {}", skewed, advice),
            Note(f"levels beyond the {MOST_LEVELS:,} commonest are missing values in {{}}", cut),
        ]
        return [note for note in notes if note.names]

    def _compressed(self, table: Table) -> dict[str, bool | None]:
        """Return for each column whether to compress it, or None to decide by skewness."""
        if isinstance(self.compress, bool | np.bool_ | None):
            return dict.fromkeys(table.columns, bool(self.compress))
        if isinstance(self.compress, str):
            if self.compress != "auto":
                raise ValueError(
                    f"compress={self.compress!r} must be 'auto', True, False or a list of columns"
                )
            return dict.fromkeys(table.columns)
        named = set(table.named("compress", self.compress))
        return {name: name in named for name in table.columns}

    def _declared(self, table: Table) -> Declared:
        return Declared(tuple(dict.fromkeys((*self._na_values_, *table.na_values))), table.decimal)

    def cells(self, X: Any) -> Coded:
        """Parse the learnt columns, without scaling them.

        Parameters
        ----------
        X : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            With the columns that were learnt from, in any order.

        Returns
        -------
        named tuple
            ``columns`` is ``learnt_``. ``cells`` has an array for each: its numbers in the table's
            own units, or each row's index into its levels, with NaN for a missing value.
        """
        check_is_fitted(self)
        table = as_table(X)
        return Coded.of(self.learnt_, table, self._declared(table))

    def unseen(self, X: Any) -> dict[str, NDArray[np.bool_]]:
        """Find the cells with a level that the fit did not see, which count as missing values.

        Parameters
        ----------
        X : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            With the columns that were learnt from, in any order.

        Returns
        -------
        dict of str to ndarray of shape (n,)
            For each column that has such cells, whether each row has one.
        """
        check_is_fitted(self)
        table, found = as_table(X), {}
        for column in self.learnt_:
            levels = column.levels if isinstance(column, CategoryColumn) else column.order
            if levels and column.name in table.columns:
                cells, declared = table.columns[column.name], self._declared(table)
                found[column.name] = (
                    match_levels(cells, levels, declared, column.sentinels) == UNSEEN
                )
        return {name: rows for name, rows in found.items() if rows.any()}

    def transform(self, X: Any) -> Floats:
        """Return each row's features.

        Parameters
        ----------
        X : pandas.DataFrame, polars.DataFrame or pyarrow.Table
            With the columns that were learnt from, in any order.

        Returns
        -------
        ndarray of shape (n, features)
            A missing value, or a level that the fit did not see, is NaN in all its features.
        """
        coded = self.cells(X)
        return coded.features(np.arange(len(coded.cells[0])))

    def inverse_transform(self, X: ArrayLike) -> Any:
        """Return the learnt columns that these features stand for, in the table's own units.

        Parameters
        ----------
        X : array-like of shape (n, features)
            Features, such as the centres of clusters. A category gets its largest feature's level.

        Returns
        -------
        DataFrame
            Of the fitted frame's library, with the columns in its order.
        """
        check_is_fitted(self)
        features, width = as_matrix("X", X), starts_of(self.learnt_)[-1]
        if features.shape[1] != width:
            raise ValueError(f"X has {features.shape[1]} features, but the encoder gives {width}")
        parts = zip(self.learnt_, by_column(self.learnt_, features), strict=True)
        values = {column.name: column.values(column.decode(part)) for column, part in parts}
        for name in (name for name, kind in self.columns_.items() if kind == "vector"):
            numbers = [values[column.name] for column in self.learnt_ if column.source == name]
            values[name] = np.fromiter(np.column_stack(numbers).tolist(), object)
        values = {n: values[n] for n, kind in self.columns_.items() if kind in LEARNT}
        if isinstance(given := nw.from_native(X, pass_through=True), nw.DataFrame):
            return Table(given).with_only(values)
        return new_frame(values, self._library_)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Name the features: a number by its column, and a level as ``column = level``.

        Parameters
        ----------
        input_features : array-like of str, optional
            Not used. It is there for pipelines.

        Returns
        -------
        ndarray of shape (features,)
            A level's name that is taken gets underscores added.
        """
        check_is_fitted(self)
        taken, names = {c.name for c in self.learnt_ if isinstance(c, NumberColumn)}, []
        for column in self.learnt_:
            for name in column.feature_names:
                names.append(
                    distinct_name(name, taken) if isinstance(column, CategoryColumn) else name
                )
                taken.add(names[-1])
        return np.array(names, object)

    def _saved_parameters(self) -> dict[str, Any]:
        return as_saved(super()._saved_parameters())

    def _saved_state(self) -> dict[str, Any]:
        return super()._saved_state() | {"learnt_": tuple(c._asdict() for c in self.learnt_)}

    def _restore_state(self, state: dict[str, Any]) -> None:
        def column(fields: dict[str, Any]) -> Column:
            if "levels" in fields:
                return CategoryColumn(**fields)._replace(height=float(fields["height"]))
            parts: dict[str, Any] = {
                "scaling": Scaling(*map(float, fields["scaling"])),
                "notation": Notation(*fields["notation"]),
            }
            return NumberColumn(**fields | parts)

        super()._restore_state(state | {"learnt_": list(map(column, state["learnt_"]))})

    def _check_state(self) -> None:
        super()._check_state()
        learnt = sorted(name for name, kind in self.columns_.items() if kind in LEARNT)
        for column in self.learnt_:
            check_type("a learnt column", column, type(column))
            size = column.height if isinstance(column, CategoryColumn) else column.scaling.divisor
            ref.check_positive("a column's scale", size)
            if not 0 < column.weight <= WEIGHTS[1]:  # the numbers of a vector share its weight
                raise ValueError(f"the weight of {column.name!r} is {column.weight}")
            if vector := getattr(column, "vector", None):
                ref.check_range("a place in a vector", vector[1], 0, vector[2] - 1)
        names = {column.name for column in self.learnt_}
        sources = sorted({column.source for column in self.learnt_})
        if not learnt or sources != learnt or len(names) < len(self.learnt_):
            raise ValueError("the encoder's features are not those of the learnt columns")

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        inputs = tags.input_tags
        inputs.allow_nan = inputs.categorical = inputs.string = True
        return tags

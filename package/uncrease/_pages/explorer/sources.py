"""Turns what a user passes into a neighbour graph, and the tables and genes that describe it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from sklearn.utils.validation import check_is_fitted

from uncrease._estimators.neighbor_graph import NeighborGraph
from uncrease._functions.filling import filled_rows
from uncrease._io.containers import as_arrow_table
from uncrease._io.extras import with_extra
from uncrease._tables.encoder.estimator import TableEncoder
from uncrease._tables.encoder.features import Coded
from uncrease._tables.encoder.parameters import column_options
from uncrease._tables.schema.declared import Declared, declared_by
from uncrease._tables.schema.frames import Table, as_names, as_table, distinct_name
from uncrease._tables.schema.vectors import chosen_vectors, read_vectors
from uncrease_ref import FLAT_METRICS, Indices

FEW_COLUMNS = 16  # An array of so many is shown as a table, if nothing else describes its rows.


class Choices(NamedTuple):
    text: Any
    label: Any
    encoder: dict[str, Any]  # parameters of TableEncoder
    metric: Any
    run: dict[str, Any]  # the backend, the threads, and whether to show progress


class Matrix(NamedTuple):
    """Many named measurements, such as genes. Only those that mark a cluster are shown."""

    values: Any
    names: list[str]


class Source(NamedTuple):
    graph: NeighborGraph
    used: Indices  # the rows of the input that are in the graph
    tables: list[Table]  # with a row for each of the input's
    hidden: list[str]  # columns that must not be shown
    declared: Declared
    learnt: Coded
    genes: Matrix | None
    notes: list[str]  # on how the rows were taken
    notes_without_cells: list[str]
    text: str | None = None  # the names of these two columns
    label: str | None = None


def is_anndata(X: Any) -> bool:
    return hasattr(X, "obsm") and hasattr(X, "obs")


def is_table(X: Any) -> bool:
    own = X if isinstance(X, Table) else nw.from_native(as_arrow_table(X), pass_through=True)
    return isinstance(own, Table | nw.DataFrame | nw.LazyFrame)


def table_of(name: str, columns: Any) -> Table:
    """Take a table, a dict of columns, or one column."""
    if is_table(columns):
        return as_table(columns)
    pandas = with_extra("pandas", "report")
    if not isinstance(columns, Mapping):
        title = getattr(columns, "name", None)
        columns = {name if title in (None, "") else title: columns}
    indexes = [own.index for own in columns.values() if isinstance(own, pandas.Series)]
    if not all(own.equals(indexes[0]) for own in indexes):  # pandas would reorder the cells
        columns = {key: getattr(own, "array", own) for key, own in columns.items()}
    try:
        return as_table(pandas.DataFrame(dict(columns)))
    except ValueError as error:
        raise ValueError(f"{name} must be a table, or one value for each row: {error}") from error


def check_aligned(tables: list[Table], count: int) -> None:
    for table in tables:
        if len(table) != count:
            raise ValueError(f"X has {count:,} rows, but data, text or label has {len(table):,}")
    first, *others = [nw.maybe_get_index(table.frame) for table in tables] or [None]
    for index in others if first is not None else []:
        is_plain = index is None or np.array_equal(index, np.arange(count))
        if not is_plain and not index.equals(first) and index.isin(first).all():  # type: ignore[union-attr]
            raise ValueError("data has the index of X in another order; pass data.loc[X.index]")


def fitted_graph(rows: Any, choices: Choices, **options: Any) -> NeighborGraph:
    return NeighborGraph(**{"metric": choices.metric} | choices.run | options).fit(rows)


def of_graph(graph: NeighborGraph, *notes: str) -> Source:
    used, nothing = np.arange(graph.n_samples_fit_), Coded([], [])
    return Source(graph, used, [], [], Declared(), nothing, None, [*notes], [*notes])


def of_cells(adata: Any, choices: Choices) -> Source:
    """Use the stored neighbours, or else the components. Genes come from `raw` if it is set."""
    slots = with_extra("uncrease._cells.slots", "anndata")
    distances = slots.stored_distances(adata, "neighbors")
    if distances is not None and choices.metric == "euclidean":
        graph = fitted_graph(distances, choices, metric="precomputed")
        note = "the neighbours are those that the AnnData held"
    else:
        source = slots.Source(None, None, None)
        graph = fitted_graph(source.rows(adata), choices)
        note = f"the neighbours were searched in {source.key(adata)}"
    owner = adata if adata.raw is None else adata.raw
    genes = None if owner.X is None else Matrix(owner.X[:], list(map(str, owner.var_names)))
    return of_graph(graph, note)._replace(genes=genes)


def of_table(table: Table, choices: Choices, hidden: list[str]) -> Source:
    ignore = [name for name in (*hidden, choices.text, choices.label) if name in table.columns]
    parameters: dict[str, Any] = choices.encoder | {"ignore": ignore}
    encoder = TableEncoder(**parameters)
    learnt, told = Coded([], []), []
    if vectors := chosen_vectors(table, column_options(table, vars(encoder)))[:1]:
        rows = read_vectors(table, table.columns[vectors[0]])
        used = np.flatnonzero(~np.isnan(rows).all(1))
        rows = rows if len(used) == len(rows) else rows[used]
        notes = bare = [f"the picture rests on the column {vectors[0]!r} alone"]
    elif choices.metric not in list(FLAT_METRICS):
        raise ValueError(
            f"a table is encoded, which does not suit metric={choices.metric!r}; pass an array"
        )
    else:
        learnt = encoder.fit(table).cells(table)
        rows = learnt.features(used := learnt.usable())
        told = ["the picture rests on the numbers and categories, and each column weighs the same"]
        notes, bare = [*encoder.notes_], [*encoder._notes_without_cells_]
    if np.isnan(rows).any():
        rows = filled_rows(rows, **choices.run)
        told.append("for the picture alone, missing values were filled from similar rows")
    if unused := len(table) - len(used):
        told.append(f"rows without a usable cell are not shown: {unused:,}")
    graph, declared = fitted_graph(rows, choices), declared_by(encoder)
    return Source(graph, used, [], [], declared, learnt, None, [*told, *notes], [*told, *bare])


def as_column(parameter: str, given: Any, tables: list[Table]) -> str | None:
    """Give the name of the column that a parameter names or holds. Values join the `tables`."""
    present = [name for table in tables for name in table.columns]
    if given is None or np.isscalar(given):
        if given is not None and str(given) not in present:
            raise ValueError(f"{parameter}={given!r} is none of the columns {present[:20]}")
        return None if given is None else str(given)
    [cells] = table_of(parameter, {parameter: given}).columns.values()
    for own in (own for table in tables for own in table.columns.values()):
        if own.storage != "vector" and own.text.to_list() == cells.text.to_list():
            return own.name
    name = distinct_name(str(getattr(given, "name", None) or parameter), present)
    tables.append(table_of(parameter, {name: given}))
    return name


def source_of(X: Any, data: Any, choices: Choices) -> Source:
    """Check all that is quick to check before the neighbours are searched."""
    if isinstance(X, NeighborGraph):
        check_is_fitted(X)
    elif isinstance(X, Mapping):
        X = table_of("X", X)
    elif isinstance(X, str) or not (np.iterable(X) or hasattr(X, "shape") or is_table(X)):
        raise TypeError(
            f"X must hold rows, and is a {type(X).__name__}; `uncrease explore` reads files"
        )
    own = [as_table(X.obs)] if is_anndata(X) else [as_table(X)] if is_table(X) else []
    tables = own + ([] if data is None else [table_of("data", data)])
    text, label = (as_column(name, getattr(choices, name), tables) for name in ("text", "label"))
    choices = choices._replace(text=text, label=label)
    sizes = [X.n_samples_fit_] if isinstance(X, NeighborGraph) else getattr(X, "shape", None)
    check_aligned(tables, sizes[0] if sizes else len(X))
    hidden = [
        str(as_column("ignore", name, tables)) for name in as_names(choices.encoder["ignore"])
    ]
    if (chosen := as_names(choices.encoder.get("columns"))) and own:
        hidden += [name for name in own[0].columns if name not in chosen]
    hidden = [name for name in hidden if name not in (text, label)]
    if not is_table(X) and (others := choices.encoder.keys() - {"ignore"}):
        raise TypeError(f"{sorted(others)} apply only if X is a table")

    if is_anndata(X):
        source = of_cells(X, choices)
    elif own:
        source = of_table(own[0], choices, hidden)
    else:
        source = of_graph(X if isinstance(X, NeighborGraph) else fitted_graph(X, choices))
        is_narrow = isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] <= FEW_COLUMNS
        if is_narrow and not tables and choices.metric != "precomputed":
            tables = [table_of("X", {f"column {at}": own for at, own in enumerate(X.T)})]
    return source._replace(tables=tables, hidden=hidden, text=text, label=label)

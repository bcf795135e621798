"""``uncrease explore``: reads vectors, a table or an AnnData, and writes the explorer."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from uncrease._io.extras import with_extra
from uncrease._pages.explorer.page import Choices, make_page
from uncrease.cli import files
from uncrease.cli.data import say
from uncrease.cli.names_file import read_names
from uncrease.cli.table_file import FileTable, opened
from uncrease.cli.table_rows import checked_schema, encoder_options


def read_table(path: Path, arguments: Namespace) -> FileTable:
    with opened(Namespace(**vars(arguments) | {"input": path})) as table:
        return table


def column_named(name: str | None, tables: list[FileTable]) -> str | None:
    """Find a column in any letter case, or by its position. An unknown name is refused later."""
    for table in tables if name else []:
        try:
            return table.find_all([str(name)])[0]
        except ValueError:  # noqa: PERF203
            continue
    return name


def read_rows(arguments: Namespace) -> Any:
    path, suffix = arguments.input, arguments.input.suffix.lower()
    if suffix not in (".npy", ".h5ad"):
        return read_table(path, arguments)
    if arguments.columns or arguments.category or arguments.weight:
        raise ValueError(f"--columns, --category and --weight need a table, not a {suffix} file")
    if suffix == ".npy":
        return files.mapped_array(path)
    return with_extra("anndata", "anndata").read_h5ad(path)


def explore(arguments: Namespace, metric: Any) -> None:
    names = read_names(arguments.names) if arguments.names else None
    X, data = read_rows(arguments), arguments.data and read_table(arguments.data, arguments)
    tables = [own for own in (X, data) if isinstance(own, FileTable)]
    text, label = (column_named(name, tables) for name in (arguments.text, arguments.label))
    ignore = [column_named(name, tables) for own in arguments.id for name in own.split(",")]
    options: dict[str, Any] = {}
    if isinstance(X, FileTable):
        options = encoder_options(X, Namespace(**vars(arguments) | {"id": []}), [])
        options["ignore"] = [name for name in (*ignore, text, label) if name in X.columns]
        checked_schema(X, arguments, options)
    choices = Choices(
        text, label, options | {"ignore": ignore}, metric, files.run_options(arguments)
    )
    title = arguments.title or ("Explorer" if arguments.input.name == "-" else arguments.input.name)
    page = make_page(X, data, choices, title, not arguments.no_rows, names, say)
    page.save(files.as_file(arguments.output))

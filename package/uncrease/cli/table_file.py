"""A Table that is read from a file. Its messages name line numbers and command-line options."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import narwhals.stable.v2 as nw
import pyarrow as pa
from numpy.typing import NDArray

from uncrease._tables.read import File, ReadOptions, read_file
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.frames import Library, Table, distinct_name
from uncrease._tables.schema.kinds import Reading
from uncrease._tables.schema.numbers import decimal_of_table, text_of
from uncrease._tables.schema.refusals import OtherDecimalMark
from uncrease._tables.schema.totals import refuse_totals
from uncrease.cli.data import say
from uncrease_ref import Indices

T = TypeVar("T")
FLAGS = {
    "categories": "--category",
    "columns": "--columns",
    "decimal": "--decimal",
    "ignore": "--id",
    "na_values": "--na",
}
SWITCHES = {"compress": "--compress no", "sentinels": "--keep-sentinels"}


def with_value(flag: str, value: str) -> str:
    """Write an option so that it can be pasted into a shell."""
    quoted = value.replace("'", "'\\''") + " " * (value == "--")  # argparse drops a bare --
    return f"{flag}{'=' if value.startswith('-') else ' '}'{quoted}'"


def find(names: list[str], name: str, by_position: bool = True) -> int:
    """Find a column by its name, by that name in any case, or by its position from 1."""
    for fold in (str, lambda own: own.strip().casefold()):
        found = [at for at, own in enumerate(names) if fold(own) == fold(name)]
        if len(found) > 1:
            raise ValueError(f"{len(found)} columns are named {name!r}")
        if found:
            return found[0]
    if by_position and name.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise ValueError(f"there is no column {name!r}; there are {[*filter(None, names)][:20]}")


def row_names_of(file: File) -> list[int]:
    """List the columns that name the rows. pandas and R write them first, without a name."""
    unnamed = any(file.names) and not file.names[file.used[0]]
    return file.row_names + file.used[:1] * unnamed


def distinct_names(file: File, fitted: Sequence[str], all_fitted: Sequence[str]) -> dict[int, str]:
    """Name each column that is used, by position. A model's columns get the model's spelling."""
    if not any(file.names) and len(all_fitted) == len(file.used):
        return dict(zip(file.used, all_fitted, strict=True))
    ids, names = row_names_of(file), [""] * len(file.names)
    index = "index" if "id" in file.names else "id"
    for at in file.used:
        names[at] = file.names[at] or (index if at in ids else f"column {at + 1}")
    found = {find(names, name, by_position=False): name for name in fitted}
    taken = {*fitted}
    for at in file.used:
        if at not in found:
            taken.add(found.setdefault(at, distinct_name(names[at], taken)))
    return dict(sorted(found.items()))


class FileTable(Table):
    how_to_change_decimal_mark = "Correct it, or pass --decimal"

    def __init__(self, file: File, names: dict[int, str], arguments: Namespace) -> None:
        frame = pa.table({name: file.columns[at] for at, name in names.items()})
        super().__init__(nw.from_native(frame), (names[at] for at in row_names_of(file)))
        self.file, self.names = file, names
        self.points_are_ambiguous = file.separator == ";"  # semicolons suggest decimal commas
        self.na_values, self.decimal = tuple(arguments.na_values), arguments.decimal
        self.takes_weights = arguments.takes_weights

    @property
    def library(self) -> Library:
        return "pandas"  # that the file was read with pyarrow is of no concern to a saved model

    def names_of_rows(self, rows: Indices) -> tuple[str, list[Any]]:
        return "line", self.file.lines[rows].tolist()

    def place(self, row: int, name: str | None = None) -> str:
        column = "" if name is None else f", column {name.removeprefix('column ')!r}"
        return f"line {self.file.lines[row]}{column}"

    def option(self, parameter: str, value: Any) -> str:
        if parameter in SWITCHES:
            return SWITCHES[parameter]
        words = [value] if isinstance(value, str) else value
        if parameter != "na_values" and not any("," in word for word in words):
            words = [",".join(words)]
        return " ".join(with_value(FLAGS[parameter], word) for word in words)

    def option_name(self, parameter: str) -> str:
        return FLAGS[parameter]

    def how_to_learn_from(self, name: str) -> str:
        weight = f", or pass {with_value('--weight', f'{name}=1')}" * self.takes_weights
        return f"to learn from one, name it in --columns{weight}"

    def find_all(self, lists: Sequence[str]) -> list[str]:
        """Resolve option values to columns. Each value is a name or a comma-separated list."""
        own = [name or self.names.get(at, "") for at, name in enumerate(self.file.names)]
        found = [
            find(own, n) for given in lists for n in ([given] if given in own else given.split(","))
        ]
        if empty := sorted({*found} - self.names.keys()):
            raise ValueError(f"column {empty[0] + 1} is empty")
        return [self.names[at] for at in found]

    def refuse_repeated_names(self, among: Sequence[str]) -> None:
        chosen = {*among}
        own = [self.file.names[at] for at, name in self.names.items() if name in chosen]
        if len({*filter(None, own)}) < sum(map(bool, own)):
            name = next(name for name in own if name and own.count(name) > 1)
            raise ValueError(
                f"{own.count(name)} columns are named {name!r}; choose among them by"
                " position, with --id or --columns"
            )

    def refuse_totals(self, readings: dict[str, Reading]) -> None:
        numbers = [r.numbers for r in readings.values() if r.numbers is not None and r.kind != "id"]
        others = [
            self.columns[name]
            for name, r in readings.items()
            if r.numbers is None and r.kind != "carried"
        ]
        texts = (text_of(self, own, Declared()) for own in others if own.storage == "text")
        labels = [text.cells for text in texts if text.as_stored is None]
        refuse_totals(self, labels, numbers, self.file.rows_from)

    def in_either_notation(self, read: Callable[[], T]) -> T:
        """Read with a fit's decimal marks, or with the file's own if its cells rule those out."""
        try:
            return read()
        except OtherDecimalMark:
            if self.decimal or not (mark := decimal_of_table(self, Declared(self.na_values))):
                raise
        self.decimal = mark
        result = read()
        say(f"the file has the decimal mark {mark!r}, unlike the fitted table; --decimal sets it")
        return result

    def words(self, name: str) -> NDArray[Any]:
        """Return a column's cells as text, without parsing them."""
        words: NDArray[Any] = self.columns[name].text.to_numpy()
        return words


@contextmanager
def opened(
    arguments: Namespace, fitted: Sequence[str] = (), all_fitted: Sequence[str] = ()
) -> Iterator[FileTable]:
    """Read the input, and name it in every error of the block.

    `fitted` are the columns that a model needs, and `all_fitted` those of the table that it was
    fitted on, by which a file without names is understood.
    """
    given = {name: getattr(arguments, name) for name in ReadOptions._fields if name != "known"}
    try:
        file = read_file(arguments.input, ReadOptions(**given, known=fitted))
        for note in file.notes:
            say(note)
        needed = fitted if any(file.names) or all_fitted else ()
        yield FileTable(file, distinct_names(file, needed, all_fitted), arguments)
    except (ValueError, pa.ArrowException) as error:
        raise ValueError(f"{arguments.input}: {str(error).strip()}") from error

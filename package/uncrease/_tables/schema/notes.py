"""Tells the user of every guess about a table, and of the option that reverses it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from uncrease._io.text import shortened
from uncrease._tables.patterns import UNUSUAL_MISSING_MARKS
from uncrease._tables.schema.cells import as_word, has_fractions
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.kinds import LEARNT, Reading
from uncrease._tables.schema.levels import BLANK
from uncrease._tables.schema.numbers import text_of
from uncrease._tables.schema.refusals import MOST_NAMES

SUFFIXES = {
    "magnitudes": "the suffixes K, M and B are read as thousands, millions and billions",
    "latitudes": "S is read as a minus sign",
    "longitudes": "W is read as a minus sign",
}
LEFT_OUT = {"id": "as ids", "text": "as free text", "date": "as dates"}


class Note(NamedTuple):
    """What was guessed, for which columns, and how to reverse it."""

    guess: str  # a clause, in which {} stands for the columns
    names: Sequence[str]
    advice: str = ""
    cells: Sequence[str] = ()  # examples, which a report without rows does not show

    def sentence(self, with_cells: bool = True) -> str:
        examples = f" ({listed(self.cells, 3)})" if self.cells and with_cells else ""
        text = self.guess.replace("{}", listed(self.names, MOST_NAMES), 1) + examples
        return f"{text}; {self.advice}" if self.advice else text


def describe(kinds: dict[str, str]) -> str:
    """Say in one line how each column was taken."""
    names = defaultdict(list)
    for name, kind in kinds.items():
        names[kind if kind in (*LEARNT, "label", "carried") else f"carried ({kind})"].append(name)
    return "; ".join(f"{kind}: {listed(own)}" for kind, own in names.items())


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(" ".join(name.split()) for name in names[:most])
    return shown + f" and {len(names) - most:,} more" * (len(names) > most)


def quoted(words: Sequence[str]) -> list[str]:
    return [repr(shortened(word)) for word in words]


def note_on_spellings(name: str, merged: list[tuple[str, str]]) -> Note:
    examples = [" as ".join(quoted(pair)) for pair in merged]
    return Note("in {}, spellings are merged", [name], cells=examples)


def notes_on_marks(name: str, marks: Collection[str], declared: Declared) -> Iterator[Note]:
    """Report those of a column's marks of a missing value that could mean something else."""
    for mark in sorted(UNUSUAL_MISSING_MARKS.intersection(marks) - declared.missing_words):
        yield Note(f"{mark!r} is taken as a missing value in {{}}", [name])


def notes_on_left_out(table: Table, readings: dict[str, Reading]) -> Iterator[Note]:
    names = defaultdict[str, list[str]](list)
    for name, reading in readings.items():
        names[reading.kind] += [name] * (not reading.odd_words)  # those have a note of their own
    if vectors := names["vector"]:
        yield Note("the rows are learnt from the vectors in {}", vectors)
    if carried := names["carried"]:
        advice = f"to learn from others, name them in {table.option_name('columns')}"
        yield Note("carried beside the vectors: {}", carried, advice)
    for kind, reason in LEFT_OUT.items():
        if own := names[kind]:
            advice = table.how_to_learn_from(own[0]) + ", with the year written first" * (
                kind == "date"
            )
            yield Note(f"left out {reason}: {{}}", own, advice)
    for kind in ("constant", "empty"):
        if own := names[kind]:
            yield Note(f"left out as {kind}: {{}}", own)


def notes_on_sentinels(table: Table, readings: dict[str, Reading]) -> Iterator[Note]:
    taken, kept = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for name, reading in readings.items():
        for values, names in ((reading.sentinels, taken), (reading.doubtful, kept)):
            for value in values:
                names[as_word(value)].append(name)
    for word, own in taken.items():
        advice = f"pass {table.option('sentinels', False)} if it is a true one"
        yield Note(f"{word} is taken as a missing value in {{}}", own, advice)
    for word, own in kept.items():
        advice = f"name it in {table.option_name('na_values')} if it is a code for no value"
        yield Note("in {}, one number far outside the others is kept", own, advice, [word])


def guesses_about_numbers(
    table: Table, name: str, reading: Reading, declared: Declared
) -> Iterator[Note]:
    """Yield the guesses that reading the column as words would reverse."""
    text, notation = text_of(table, table.columns[name], declared), reading.notation
    if notation.suffixes:
        yield Note(f"in {{}}, {SUFFIXES[notation.suffixes]}", [name])
    if notation.other_units:
        guess = f"in {{}}, the few cells that are not in {notation.unit} are not learnt from"
        yield Note(guess, [name], cells=[f"in {unit}" for unit in notation.other_units])
    if text.has_trailing_minus.any():
        yield Note("in {}, a final - is read as a minus sign", [name])
    if not text.known.all():
        blanks = text.where(~text.known).str.to_lowercase().unique().to_list()
        yield from notes_on_marks(name, blanks, declared)


def guesses_about_levels(name: str, reading: Reading, declared: Declared) -> Iterator[Note]:
    """Yield the guesses that keeping every spelling would reverse."""
    assert reading.levels is not None
    if merged := reading.levels.merged:
        yield note_on_spellings(name, merged)
    yield from notes_on_marks(name, reading.levels.marks, declared)


def notes_on_cells(
    table: Table, readings: dict[str, Reading], declared: Declared
) -> Iterator[Note]:
    """Columns about which the same was guessed share a note."""
    names: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for name, reading in readings.items():
        guesses: list[Note] = []
        if reading.kind in LEARNT and reading.numbers is None and reading.levels:
            guesses += guesses_about_levels(name, reading, declared)
        elif (
            reading.kind in LEARNT
            and reading.form == "plain"
            and table.columns[name].storage == "text"
        ):
            guesses += guesses_about_numbers(table, name, reading, declared)
        for note in guesses:
            names[note.guess, tuple(note.cells)].append(name)
    for (guess, cells), own in names.items():
        option = table.option("categories", own[:MOST_NAMES])
        yield Note(guess, own, f"pass {option} to take the cells as they are spelt", cells)


def notes_on_categories(table: Table, readings: dict[str, Reading]) -> Iterator[Note]:
    for name, reading in readings.items():
        if reading.odd_words:
            advice = f"name them in {table.option_name('na_values')} if they mark missing values"
            if reading.kind not in LEARNT:
                advice += (
                    f", or pass {table.option('categories', [name])} to learn from it as words"
                )
            taken = "taken as a category" if reading.kind in LEARNT else "left out"
            guess = f"{{}} is {taken}, since some of its cells are not plain numbers"
            yield Note(guess, [name], advice, quoted(reading.odd_words))
    if own := [n for n, r in readings.items() if r.levels and BLANK in r.levels.values]:
        advice = f"pass {table.option('ignore', own[:MOST_NAMES])} if it tells nothing"
        yield Note("in {}, there is one value, so a blank cell is a level too", own, advice)


def notes_on_commas(
    table: Table, readings: dict[str, Reading], declared: Declared
) -> Iterator[Note]:
    """Report the decimal marks that a column's own cells leave in doubt."""
    plain = {n: r for n, r in readings.items() if r.kind == "number" and r.form == "plain"}
    commas = [name for name, reading in plain.items() if reading.notation.decimal == ","]
    others = (r.numbers for name, r in plain.items() if name not in commas)
    if (
        commas
        and not declared.decimal
        and any(own is not None and has_fractions(own) for own in others)
    ):
        guess = (
            "the comma is taken as a decimal mark in {}, although other columns have decimal points"
        )
        yield Note(
            guess, commas, f"pass {table.option('categories', commas)} if it separates a list"
        )
    for mark, other in ((".", ","), (",", ".")):
        names = [
            name
            for name, reading in plain.items()
            if reading.notation.decimal == mark
            and not declared.decimal
            and text_of(table, table.columns[name], declared).marks == ".,"
        ]
        if names:
            guess = f"{mark!r} is taken as the decimal mark in {{}}, whose cells allow either"
            yield Note(guess, names, f"pass {table.option('decimal', other)} if that is wrong")


def notes_on(table: Table, readings: dict[str, Reading], declared: Declared) -> list[Note]:
    """Describe each guess about the table's columns and cells."""
    return [
        *notes_on_left_out(table, readings),
        *notes_on_categories(table, readings),
        *notes_on_commas(table, readings, declared),
        *notes_on_cells(table, readings, declared),
        *notes_on_sentinels(table, readings),
    ]

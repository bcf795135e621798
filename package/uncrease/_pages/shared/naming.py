"""Names clusters by their traits."""

from collections import Counter
from collections.abc import Sequence

from uncrease._io.text import told_apart
from uncrease._pages.shared.traits import Contrast
from uncrease._tables.encoder.columns import CategoryColumn
from uncrease._tables.schema.cells import as_word
from uncrease._tables.schema.levels import TRUTHS, loosely

JOINT = ", "
PARTS = 2  # of a name
LONGEST_PART = 30
MOSTLY = 0.5  # A level names a cluster only if most of the cluster's rows have it.
# A level names a cluster all alone if it has this share there, and is this rare elsewhere.
ALONE, RARE_ELSEWHERE = 0.8, 0.05


def phrases_of(found: Sequence[Contrast], group: int, titles: dict[str, str]) -> list[str]:
    """Put a cluster's traits into a few words each, such as "low tenure" or "no Partner"."""
    phrases: list[str] = []
    for column, _, places, means, _ in found:
        title, (inside, outside) = titles[column.name], means[:, group, places[group]]
        if not isinstance(column, CategoryColumn):
            sides = ("late", "early") if column.form == "date" else ("high", "low")
            phrases.append(f"{sides[int(inside < outside)]} {title}")
            continue
        word = as_word(column.levels[places[group]])
        truths = {TRUTHS.get(loosely(as_word(level))) for level in column.levels}
        if (inside > MOSTLY) != (inside > outside):
            continue
        if truths >= {True, False} and (truth := TRUTHS.get(loosely(word))) is not None:
            phrases.append(title if truth == (inside > outside) else f"no {title}")
        elif inside > outside:
            is_clear = sum(map(str.isalpha, word)) >= 3 and word[0] != "("
            levels = told_apart(list(map(as_word, column.levels)), LONGEST_PART)
            phrases.append(levels[places[group]] if is_clear else f"{title}: {word or '(blank)'}")
            if len(phrases) == 1 and inside >= ALONE and outside <= RARE_ELSEWHERE:
                break
    return list(dict.fromkeys(phrases))


def distinct_names(parts: Sequence[Sequence[str]], noun: str) -> list[str]:
    """Join the first parts of each name. Names that would be equal end in a part that differs."""
    alike: dict[tuple[str, ...], Counter[str]] = {}
    for own in parts:
        alike.setdefault(tuple(own[:PARTS]), Counter()).update(own)

    def name(own: Sequence[str]) -> str:
        uses = alike[tuple(own[:PARTS])]
        if len(own) <= PARTS or uses[own[0]] == 1:
            return JOINT.join(own[:PARTS])
        return JOINT.join([*own[: PARTS - 1], min(own[PARTS:], key=uses.__getitem__)])

    names = list(map(name, parts))
    counts = Counter(names)
    return [
        f"{noun} {at}" if not name else f"{name} ({at})" if counts[name] > 1 else name
        for at, name in enumerate(names)
    ]


def parts_by_traits(found: Sequence[Sequence[Contrast]]) -> list[list[str]]:
    columns = list({own.column.name: None for traits in found for own in traits})
    titles = dict(zip(columns, told_apart(columns, LONGEST_PART), strict=True))
    return [phrases_of(own, at, titles) for at, own in enumerate(found)]


def with_given_names(automatic: list[str], given: Sequence[str]) -> list[str]:
    """Put the user's names in place of ours. A cluster's own number counts as no name."""
    pairs = enumerate(zip(given, automatic, strict=False))
    return [ours if name == str(at) else name for at, (name, ours) in pairs]

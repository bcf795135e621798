"""The words and phrases that are typical of each cluster's texts."""

import re
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import xlogy

from uncrease_ref import Indices

MOST_TEXTS = 60_000  # that the words are counted in
LONGEST_TEXT = 1000  # characters; the start of a document says what it is about
SIGNS = "\u3040-\u30ff\u4e00-\u9fff"  # Chinese and Japanese, which have no spaces
# Python and JavaScript read this pattern alike. A word is whatever spaces and punctuation enclose.
LETTER = f"[^\\s\x00-/:-@\\[-`{{-\xbf\u2000-\u206f\u3000-\u303f\uff00-\uff0f\uff1a-\uff20{SIGNS}]"
WORD = f"[{SIGNS}]|{LETTER}+(?:['’]{LETTER}+)*"
# English words that say nothing of a topic. In other languages they are seldom typical of one.
COMMON_WORDS = """
a about after all also am an and any are as at be because been before being but by can could did do
does for from had has have having he her here him his how i i'd i'll i'm i've if in into is it it's
its just me my of on one or our please said says she should so some than that the their them then
there these they this those to too us very want was we were what what's when where which who will
with would you your need know like get got tell help
""".split()  # noqa: SIM905
CANDIDATES = 24  # terms of a cluster, among which its name is chosen
PHRASE_BONUS = 1.6  # a phrase tells a reader more than its better word, which is never rarer
WEAKEST = 0.1  # of the score of the best term; a weaker one would be noise in a name
LONGEST_RUN = 6  # of signs in a name
STEM = 4  # Words that share so many first letters are taken for forms of one.


def terms_of(text: str, common: frozenset[str] = frozenset(COMMON_WORDS)) -> set[str]:
    """Give the words, and the pairs of adjacent words. marks.js does the same."""
    words = re.findall(WORD, text[:LONGEST_TEXT].lower().replace("’", "'"))
    words = ["" if word in common or word.isdecimal() else word for word in words]
    pairs = (f"{a} {b}" for a, b in pairwise(words) if a and b)
    return {*pairs, *(word for word in words if len(word) > 1)}


def stems_of(term: str) -> set[str]:
    return {word.removesuffix("s").removesuffix("'")[:STEM] for word in term.split()}


def with_adjacent_signs(term: str, terms: dict[str, float]) -> str:
    """Lengthen a pair of signs by the pairs that overlap it, since a word may be longer."""
    signs = term.split()
    pairs = [
        own.split()
        for own in terms
        if re.fullmatch(f"[{SIGNS}] [{SIGNS}]", own) and 2 * terms[own] > terms[term]
    ]
    for first, second in pairs * LONGEST_RUN:
        if len(signs) < LONGEST_RUN and first == signs[-1] and second not in signs:
            signs.append(second)
        elif len(signs) < LONGEST_RUN and second == signs[0] and first not in signs:
            signs.insert(0, first)
    return " ".join(signs)


def without_repeats(terms: dict[str, float]) -> list[str]:
    """Keep one form of each word, and join two words that mostly come as a phrase."""
    chosen, stems = list[str](), set[str]()
    for term in terms:
        if not stems & stems_of(term):
            chosen.append(with_adjacent_signs(term, terms))
            stems |= stems_of(chosen[-1])
    for first, second in (term.split() for term in terms if " " in term):
        if (
            first != second
            and {first, second} <= {*chosen[:3]}
            and 2 * terms[f"{first} {second}"] > min(terms[first], terms[second])
        ):
            earlier, later = sorted(map(chosen.index, (first, second)))
            chosen[earlier] = f"{first} {second}"
            del chosen[later]
    return [re.sub(f"(?<=[{SIGNS}]) (?=[{SIGNS}])", "", term) for term in chosen]


class Words:
    """Which terms are in the texts of some rows."""

    def __init__(self, texts: list[str], rows: Indices) -> None:
        numbers = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        places, entries, ends = dict[str, int](), list[int](), [0]
        for text in numbers:
            entries += [places.setdefault(term, len(places)) for term in sorted(terms_of(text))]
            ends.append(len(entries))
        distinct = csr_matrix((np.ones(len(entries)), entries, ends), (len(numbers), len(places)))
        self.rows, self.terms, self.table = (
            rows,
            list(places),
            distinct[[numbers[t] for t in texts]],
        )
        self.totals = np.bincount(self.table.indices, minlength=len(places))
        self.n_texts = np.bincount(distinct.indices, minlength=len(places))
        self.weights = np.array([PHRASE_BONUS if " " in term else 1 for term in self.terms])

    def typical(self, labels: Indices, count: int, least: int) -> list[list[str]]:
        """List each cluster's terms, by how much of it has them and how few of the other texts."""
        own, total = labels[self.rows], len(self.rows)
        members = csr_matrix((np.ones(total), (own, np.arange(total))), (count, total))
        counts, sizes = (members @ self.table).tocoo(), np.bincount(own, minlength=count)
        inside = counts.data / sizes[counts.row]
        outside = (self.totals[counts.col] - counts.data + 1) / (total - sizes[counts.row] + 2)
        scores = xlogy(inside, inside / outside) * self.weights[counts.col]
        # The words of one text are that text, however many rows repeat it.
        is_common = (counts.data >= max(least, 2)) & (self.n_texts[counts.col] >= least)
        kept = np.flatnonzero(is_common & (scores > 0))
        kept = kept[np.lexsort((counts.col[kept], -scores[kept], counts.row[kept]))]
        starts = np.searchsorted(counts.row[kept], np.arange(1, count))
        found = []
        for own in (own[:CANDIDATES] for own in np.split(kept, starts)):
            strong = own[scores[own] >= WEAKEST * scores[own].max(initial=0)]
            terms = (self.terms[at] for at in counts.col[strong].tolist())
            found.append(without_repeats(dict(zip(terms, counts.data[strong], strict=True))))
        return found

"""The sentences that the report opens with."""

from typing import Any, NamedTuple

from uncrease._functions.stability import UNSTABLE
from uncrease._pages.report.outcomes import Driver, Explanation
from uncrease._pages.shared.page import counted

NAMED_DRIVERS = 3


class Segment(NamedTuple):
    """Stands for a segment's name, which the reader may change."""

    number: int


Sentence = list[str | Segment]


def of_segments(cut: dict[str, Any], origin: str) -> Sentence:
    if len(cut["names"]) == 1:
        return [origin]
    largest = max(cut["clusters"], key=lambda own: own["size"])
    start = f"{origin} The largest segment is "
    sentence: Sentence = [
        start,
        Segment(largest["number"]),
        f", with {largest['share']} of the rows.",
    ]
    if unstable := sum(float(own["stability"] or 1) < UNSTABLE for own in cut["clusters"]):
        sentence.append(
            f" Other rows would probably draw {counted(unstable, 'segment')} differently."
        )
    return sentence


def contrast(driver: Driver, is_one_figure: bool) -> str:
    """Give the highest and the lowest level. A clear one is preferred to one of a few rows."""
    clear = [level for level in driver.levels if level.side]
    high = max([own for own in clear if own.side > 0] or driver.levels, key=lambda own: own.value)
    if not is_one_figure:
        kind, _, share = high.text.rpartition(": ")
        return f"Where it is {high.label}, {share} of the rows are {kind}."
    others = [level for level in driver.levels if level is not high] or [high]
    low = min([own for own in others if own.side < 0] or others, key=lambda own: own.value)
    first, second = (f"{own.text} where it is {own.label}" for own in (high, low))
    return f"The figure is {first}, and {second}."


def of_outcome(found: Explanation) -> list[Sentence]:
    outcome, sentences = found.outcome, list[Sentence]()
    is_one = outcome.is_one_figure
    subject = f"The {'rate' if outcome.width else 'mean'} of {outcome.name}"
    if overall := outcome.overall():
        sentences.append([f"{subject} is {overall}."])
    if found.segments and is_one and len(found.segments.levels) > 1:
        low, *_, high = sorted(found.segments.levels, key=lambda level: level.value)
        sentences[-1] += [f" It runs from {low.text} in ", Segment(low.place)]
        sentences[-1] += [f" to {high.text} in ", Segment(high.place), "."]
    for rank, driver in enumerate(found.drivers[:NAMED_DRIVERS]):
        start = (f"The column that goes most with {outcome.name} is", "Next is", "Third is")[rank]
        sentences.append([f"{start} {driver.name}. {contrast(driver, is_one)}"])
    if not found.drivers:
        tested = counted(found.n_tested, "column")
        sentences.append([f"Of {tested}, none goes with {outcome.name} by more than chance."])
    sentences += [
        [
            f"{name} gives {outcome.name} away almost completely. Check whether it was recorded"
            " afterwards, or computed from it."
        ]
        for name in found.giveaways
    ]
    return sentences

"""The sentences that the report opens with."""

from typing import Any, NamedTuple

from uncrease._functions.stability import UNSTABLE
from uncrease._pages.report.outcomes import Driver, Explanation, Level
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


def extremes(driver: Driver, is_one_figure: bool) -> tuple[Level, Level]:
    """Give the highest and the lowest level. A clear one is preferred to one of a few rows."""
    clear = [level for level in driver.levels if level.side]
    highs = [level for level in clear if level.side > 0] or driver.levels
    high = max(highs, key=lambda level: level.value)
    others = [level for level in driver.levels if level is not high] or [high]
    if not is_one_figure:
        return high, max(others, key=lambda level: (level.side, level.rows))
    lows = [level for level in clear if level.side < 0 and level is not high] or others
    return high, min(lows, key=lambda level: level.value)


def of_outcome(found: Explanation) -> list[Sentence]:
    outcome, sentences = found.outcome, list[Sentence]()
    is_one = outcome.is_one_figure
    subject = f"The {'rate' if outcome.width else 'mean'} of {outcome.name}"
    if overall := outcome.overall():
        sentences.append([f"{subject} is {overall}."])
    if found.segments and is_one:
        high, low = extremes(found.segments, is_one)
        sentences[-1] += [f" It runs from {low.text} in ", Segment(low.place)]
        sentences[-1] += [f" to {high.text} in ", Segment(high.place), "."]
    for rank, driver in enumerate(found.drivers[:NAMED_DRIVERS]):
        start = (f"The column that goes most with {outcome.name} is", "Next is", "Third is")[rank]
        first, second = (f"{own.text} for {own.label}" for own in extremes(driver, is_one))
        figures = f"{first}, {'against' if is_one else 'and'} {second}"
        sentences.append([f"{start} {driver.name}: {figures}."])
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

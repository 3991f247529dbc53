"""What the terminal and the pages show alike: times, figures, lists and copies."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from operator import mul
from typing import NamedTuple, TypeVar

from hotterms.model.findings import Cooled, Copies, Group, RankingData, Reading, Row, Segment, Span, Story
from hotterms.model.messages import Message

Grouped = TypeVar("Grouped", Row, Cooled, Segment, Story)

_ALIKE = 0.9
"""February is as good as any month, but six days are no week."""


def moment(when: datetime) -> str:
    return when.isoformat(" ", "minutes")


def span(span: Span, to: str = " to ") -> str:
    """Whole days are named by the first and the last, as people name them; other spans by their ends."""
    start, end = span
    if start.time() == end.time() == time.min:
        first, last = start.date(), (end - timedelta(days=1)).date()
        return str(first) if first == last else f"{first}{to}{last}"
    return moment(start) + to + (f"{end:%H:%M}" if start.date() == end.date() else moment(end))


def start(when: datetime | None, windows: Sequence[Span]) -> str:
    """The start of one of these windows: a bare date, where all begin at midnight."""
    if when is None:
        return "-"
    return str(when.date()) if all(window.start.time() == time.min for window in windows[:2]) else moment(when)


def day_or_moment(when: datetime | None) -> str:
    """Rows that have only dates are read as midnight."""
    return moment(when).removesuffix(" 00:00") if when else "-"


def percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else f"{share:.2%}" if share >= 0.0001 else "<0.01%" if share else "0%"


def half_life(days: float | None) -> Message:
    """In the unit that suits it."""
    if days is None:
        return Message("terminal.no_half_life")
    if days >= 1:
        return Message("terminal.days", number=days)
    return (
        Message("terminal.hours", number=24 * days)
        if days >= 1 / 24
        else Message("terminal.minutes", number=1440 * days)
    )


def amount(value: float) -> str:
    """A count, or an expected count with as much precision as it deserves."""
    return f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.1f}"


def score(value: float, method: str) -> str:
    return f"{value:,.1f}" if method == "lift" else f"{value:.6f}"


def excerpt(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most].rstrip() + "..."


def columns(reading: Reading) -> str:
    return ", ".join(
        f"{role}={names if isinstance(names, str) else '+'.join(names)}" for role, names in reading.columns.items()
    )


def heading(when: Message, ranking: RankingData) -> Message:
    reading, method = ranking.reading, ranking.settings.method
    return Message("terminal.heading", when=when, zone=_zone(reading), method=method, columns=columns(reading))


def plain_heading(when: Message, reading: Reading) -> Message:
    """For a result that has no choice of method."""
    return Message("terminal.plain_heading", when=when, zone=_zone(reading), columns=columns(reading))


def _zone(reading: Reading) -> Message:
    return Message("terminal.zone", zone=reading.zone) if reading.zone else Message("terminal.no_zone")


def lists(ranking: RankingData) -> dict[str | None, list[Row]]:
    """The rows of each group, and none for a quiet one; without groups, one list under None."""
    return by_group(ranking.rows, ranking.groups)


def by_group(findings: Iterable[Grouped], groups: Iterable[str] = ()) -> dict[Group, list[Grouped]]:
    """Each of `groups` has a list, even if it is empty."""
    found: dict[Group, list[Grouped]] = {group: [] for group in groups}
    for each in findings:
        found.setdefault(each.group, []).append(each)
    return found or {None: []}


def largest_copies(groups: Iterable[Copies]) -> list[Copies]:
    """Each group once, largest first. The windows of a timeline share history, and so share groups."""
    return sorted(dict.fromkeys(groups), key=lambda group: -group.rows)


class Trend(NamedTuple):
    """A row's figures in the periods that are drawn, which begin with the ranking's `first`."""

    first: int
    counts: Sequence[float]
    usual: Sequence[float]
    scaled: bool


def trend(row: Row, ranking: RankingData) -> Trend:
    """Periods that can be compared by eye.

    Where the data begins within the oldest period, that leftover is not drawn: a day beside weeks would show a rise.
    Periods that are all of another length than the window, as days are before an hour, are scaled to its voices.
    """
    *history, window = (end - start for start, end in ranking.periods)
    first = int(len(history) > 1 and history[0] < _ALIKE * history[1])
    counts, usual = row.counts[first:], row.usual[first:]
    if all(_ALIKE <= length / window <= 1 / _ALIKE for length in history[first:]):
        return Trend(first, counts, usual, False)
    factors = [ranking.voices[-1] / max(1, voices) for voices in ranking.voices[first:]]
    return Trend(first, list(map(mul, counts, factors)), list(map(mul, usual, factors)), True)

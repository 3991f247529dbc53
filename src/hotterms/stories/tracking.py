"""Follows stories from window to window, while their names change."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain
from typing import NamedTuple

from hotterms.model.findings import Group, Kind, Row, Span
from hotterms.stories.names import NameIndex, holds, same_story

_NAMES_KEPT = 20
_MINOR = 1 / 5
"""A name that had less than this share of a story's rise was not what the story was about."""
_LINKED, _MOSTLY = 0.1, 0.5
"""Of the voices of the rarer of two names, so many have both."""

Count = Callable[[Row, Sequence[Span]], Sequence[int]]
"""How often a row's term occurs in each span, in the row's group."""
Shared = Callable[[Row, str, Sequence[Span]], float]
"""Of the row's term and another: the part of the rarer one's voices that have both, in these spans."""


@dataclass
class Track:
    """What is remembered of a story."""

    id: int
    group: Group
    until: datetime
    """The end of the last window that had it."""
    terms: list[str] = field(default_factory=list)
    """The names that its rows have had, the latest first."""
    related: list[str] = field(default_factory=list)
    began: datetime | None = None
    """The end of its first window, where that is known."""
    rise: float | None = None
    """How far its count was then above the expected."""

    def extend(self, row: Row, end: datetime) -> None:
        self.terms, self.related = _latest([row.term, *self.terms]), _latest([*row.related, *self.related])
        self.until = max(self.until, end)


class Match(NamedTuple):
    story: int
    new: bool


class Tracker:
    """A story ends once `patience` lies between the last window that had it and the start of the current one.

    Without patience, it goes on only from one window to the very next. An ended story is kept for `lateness`
    more, for callers that come back to earlier windows. For `absence`, it is still taken up by a row that is not
    `new` by its status: such a story had only dropped off the list. With `shared`, two unlike names are one
    story only if they share documents; and then also where the new name was never used before.
    """

    def __init__(
        self,
        kind: Kind,
        patience: timedelta = timedelta.resolution,
        tracks: Iterable[Track] = (),
        *,
        lateness: timedelta = timedelta(0),
        absence: timedelta = timedelta(0),
        shared: Shared | None = None,
    ) -> None:
        self._absence, self._shared = absence, shared
        self._kind, self._patience, self._lateness, self.tracks = kind, patience, lateness, list(tracks)
        self._last_id = max((track.id for track in self.tracks), default=0)

    def follow(self, rows: Sequence[Row], window: Span, count: Count | None = None) -> list[Match]:
        """The story of each of a window's rows. Rows are matched with earlier windows, not with each other.

        Names alone can't tell a story's new name from a new event on the same subject. With `count`, the data does.
        """
        ended = window.start - self._patience
        self.tracks = [track for track in self.tracks if track.until > ended - max(self._lateness, self._absence)]
        going = [track for track in self.tracks if track.until > ended]
        near = self._index(going)
        by_term = {(track.group, term): track for track in reversed(going) for term in track.terms}
        absent = (track for track in self.tracks if ended - self._absence < track.until <= ended)
        resting = {(track.group, term): track for track in absent for term in track.terms}
        earlier = [
            by_term.get((row.group, row.term))
            or (resting.get((row.group, row.term)) if row.status != "new" else None)
            or self._renamed(row, near(row), window, count)
            for row in rows
        ]
        tracks = [track or self._begin(row, window) for row, track in zip(rows, earlier, strict=True)]
        for row, track in zip(reversed(rows), reversed(tracks), strict=True):
            track.extend(row, window.end)
        return [Match(track.id, known is None) for track, known in zip(tracks, earlier, strict=True)]

    def _index(self, tracks: list[Track]) -> Callable[[Row], list[Track]]:
        """The terms of a log are what they are; those of a text grow and swap places with their related terms."""
        by_group: dict[Group, list[Track]] = {}
        for track in tracks if self._kind == "text" else ():
            by_group.setdefault(track.group, []).append(track)
        names = {group: NameIndex((each.terms, each.related) for each in own) for group, own in by_group.items()}

        def near(row: Row) -> list[Track]:
            places = names[row.group].near(row.term, row.related) if row.group in names else []
            return [by_group[row.group][at] for at in places]

        return near

    def _renamed(self, row: Row, tracks: list[Track], window: Span, count: Count | None) -> Track | None:
        names = [row.term, *row.related]
        alike = (each for each in tracks if any(same_story(names, [term, *each.related]) for term in each.terms))
        in_use = (each for each in alike if count is None or _was_in_use(row, each, window, count))
        if (shared := self._shared) is None:
            return next(in_use, None)
        linked = (each for each in in_use if _is_linked(row, each, window, shared))
        return next(chain(linked, (each for each in tracks if _has_turned(row, each, window, shared))), None)

    def _begin(self, row: Row, window: Span) -> Track:
        self._last_id += 1
        self.tracks.append(Track(self._last_id, row.group, window.end, began=window.end, rise=row.count - row.expected))
        return self.tracks[-1]


def _was_in_use(row: Row, track: Track, window: Span, count: Count) -> bool:
    """Whether the row's name was already up when the story began, or in the window before this one.

    The latest window that had the story would prove nothing, since it may overlap this one almost wholly.
    """
    length, rise = window.end - window.start, row.count - row.expected
    spans = [Span(end - length, end) for end in {track.began or track.until, window.start}]
    return max(count(row, spans)) - row.expected >= _MINOR * min(rise, track.rise or rise)


def _is_linked(row: Row, track: Track, window: Span, shared: Shared) -> bool:
    """One wrong related term would otherwise chain two stories together for good."""
    if any(same_story([row.term], [term]) for term in track.terms):
        return True
    last = Span(track.until - (window.end - window.start), track.until)
    return shared(row, track.terms[0], [last, window]) >= _LINKED


def _has_turned(row: Row, track: Track, window: Span, shared: Shared) -> bool:
    """A name that merely holds the old one proves nothing: 小程序闪退 is no turn in a story of 小程序."""
    name = track.terms[0]
    return name in row.related and not holds(row.term, name) and shared(row, name, [window]) >= _MOSTLY


def _latest(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))[:_NAMES_KEPT]
